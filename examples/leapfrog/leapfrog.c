#include "leapfrog.h"

#include <math.h>

#define LOG_PI 1.1447298858494002
#define LOG_2 0.6931471805599453

/* As on a GPU, where these are fast only in single precision. */
static double fast_exp(double x)
{
    return expf((float)x);
}

static double fast_log(double x)
{
    return logf((float)x);
}

static double fast_pow(double x, double y)
{
    return powf((float)x, (float)y);
}

/* The part of one dimension's log-density that does not depend on the position. */
static double offset(family_t family, parameters_t with)
{
    switch (family) {
    case NORMAL:
        return -log(with.scale) - (LOG_2 + LOG_PI) / 2;
    case CAUCHY:
        return -fast_log(with.scale) - LOG_PI;
    case STUDENT_T:
        return lgamma((with.shape + 1) / 2) - lgamma(with.shape / 2) - fast_log(with.scale) -
               (fast_log(with.shape) + LOG_PI) / 2;
    case EXPONENTIAL:
        return -fast_log(with.scale);
    case HALF_NORMAL:
        return -fast_log(with.scale) + (LOG_2 - LOG_PI) / 2;
    default:
        return fast_log(with.shape) - with.shape * fast_log(with.scale);
    }
}

/* The rest of it, and its slope. */
static double term(family_t family, parameters_t with, double q, double *slope)
{
    const double z = (family < EXPONENTIAL ? q : fast_exp(q)) / with.scale;
    double power;

    switch (family) {
    case NORMAL:
        *slope = -z / with.scale;
        return -z * z / 2;
    case CAUCHY:
        *slope = -2 * z / (1 + z * z) / with.scale;
        return -fast_log(1 + z * z);
    case STUDENT_T:
        *slope = -(with.shape + 1) * z / (with.shape + z * z) / with.scale;
        return -(with.shape + 1) / 2 * fast_log(1 + z * z / with.shape);
    case EXPONENTIAL:
        *slope = 1 - z;
        return q - z;
    case HALF_NORMAL:
        *slope = 1 - z * z;
        return q - z * z / 2;
    default:
        power = fast_pow(z, with.shape);
        *slope = with.shape * (1 - power);
        return with.shape * q - power;
    }
}

static int is_allowed(family_t family, size_t d)
{
    return (unsigned)family <= WEIBULL && d >= 1 && d <= LEAPFROG_MAX_DIMENSIONS;
}

int log_density(family_t family, const parameters_t *parameters, size_t instances, size_t d,
                const double *q, double *logp, double *gradient)
{
    if (!is_allowed(family, d)) {
        return -1;
    }
    for (size_t instance = 0; instance < instances; instance++) {
        const parameters_t own = parameters[instance];
        const size_t start = instance * d;
        double sum = 0;

        for (size_t i = 0; i < d; i++) {
            const double part = term(family, own, q[start + i], &gradient[start + i]);
            sum += part;
        }
        logp[instance] = sum + d * offset(family, own);
    }
    return 0;
}

/* Half a kick, a drift, and half a kick. The dimensions are independent of each other. */
static void integrate(family_t family, parameters_t with, double q, double p, double epsilon,
                      size_t steps, double *path, size_t stride)
{
    double slope;

    term(family, with, q, &slope);
    for (size_t step = 0; step < steps; step++) {
        p += epsilon / 2 * slope;
        q += epsilon * p;
        term(family, with, q, &slope);
        p += epsilon / 2 * slope;
        path[step * stride] = q;
    }
}

int leapfrog(family_t family, const parameters_t *parameters, size_t instances, size_t d,
             const double *q, const double *p, double epsilon, size_t steps, double *path)
{
    if (!is_allowed(family, d) || steps == 0) {
        return -1;
    }
    for (size_t instance = 0; instance < instances; instance++) {
        for (size_t i = 0; i < d; i++) {
            const size_t at = instance * d + i;
            integrate(family, parameters[instance], q[at], p[at], epsilon, steps,
                      &path[instance * steps * d + i], d);
        }
    }
    return 0;
}
