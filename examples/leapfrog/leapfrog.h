/* Log-densities with their gradients, and the integrator of Hamiltonian Monte Carlo. */
#ifndef LEAPFROG_H
#define LEAPFROG_H

#include <stddef.h>

#define LEAPFROG_MAX_DIMENSIONS 256

/* The last three are of positive values, and take the logarithm as their coordinate. */
typedef enum { NORMAL, CAUCHY, STUDENT_T, EXPONENTIAL, HALF_NORMAL, WEIBULL } family_t;

/* Every dimension of one instance has the same two. Only STUDENT_T and WEIBULL have a shape. */
typedef struct {
    double scale, shape;
} parameters_t;

/* Arrays hold one instance after another. Both functions return 0, or -1 for what they refuse. */
int log_density(family_t family, const parameters_t *parameters, size_t instances, size_t d,
                const double *q, double *logp, double *gradient);

/* From position q and momentum p. `path` gets the position after each step. */
int leapfrog(family_t family, const parameters_t *parameters, size_t instances, size_t d,
             const double *q, const double *p, double epsilon, size_t steps, double *path);

#endif
