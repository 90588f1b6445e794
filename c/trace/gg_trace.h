/* What the user's C, once traced, tells the recorder. A site is an expression in the source.
 *
 * Each macro evaluates its expression once, and has that expression's type and value.
 */
#ifndef GG_TRACE_H
#define GG_TRACE_H

#ifdef __cplusplus
extern "C" {
#endif

void gg_trace_open(unsigned site);
void gg_trace_close(unsigned site, double value);
void gg_trace_read(const volatile void *address, double value);
void gg_trace_load(unsigned site, const volatile void *address, double value);
void gg_trace_store(unsigned site, const volatile void *address, double value);

#ifdef __cplusplus
}
#endif

#define GG_NO_NUMBER __builtin_nan("")

#ifdef __cplusplus

extern "C++" {
template <class T> inline double gg_number(const T &) { return GG_NO_NUMBER; }
#define GG_IS_NUMBER(type) inline double gg_number(type value) { return (double)value; }
#define GG_IS_INTEGER(type) GG_IS_NUMBER(signed type) GG_IS_NUMBER(unsigned type)
GG_IS_NUMBER(bool) GG_IS_NUMBER(char) GG_IS_NUMBER(float) GG_IS_NUMBER(double)
GG_IS_NUMBER(long double) GG_IS_INTEGER(char) GG_IS_INTEGER(short) GG_IS_INTEGER(int)
GG_IS_INTEGER(long) GG_IS_INTEGER(long long)

/* T is a reference for an lvalue, which so stays one. */
template <class T> inline T gg_closed(unsigned site, T &&value)
{
    gg_trace_close(site, gg_number(value));
    return static_cast<T &&>(value);
}

template <class T> inline T gg_loaded(unsigned site, T &&value)
{
    gg_trace_load(site, __builtin_addressof(value), gg_number(value));
    return static_cast<T &&>(value);
}
}

#define GG_AUTO auto
#define GG_NUMBER(value) gg_number(value)
#define GG_VALUE(site, ...) gg_closed(site, (gg_trace_open(site), __VA_ARGS__))
#define GG_LOAD(site, ...) gg_loaded(site, (gg_trace_open(site), __VA_ARGS__))

#else

#define GG_AUTO __auto_type
/* These classes are integers, characters, enumerations, truth values and floats. */
#define GG_NUMBER(value) \
    __builtin_choose_expr(0x11e >> __builtin_classify_type(value) & 1, value, GG_NO_NUMBER)
#define GG_VALUE(site, ...) (__extension__({ \
    gg_trace_open(site); \
    GG_AUTO gg_##site = ((void)0, __VA_ARGS__); \
    gg_trace_close(site, GG_NUMBER(gg_##site)); \
    gg_##site; }))
#define GG_LOAD(site, ...) (*__extension__({ \
    gg_trace_open(site); \
    GG_AUTO gg_##site = &(__VA_ARGS__); \
    gg_trace_load(site, gg_##site, GG_NUMBER(*gg_##site)); \
    gg_##site; }))

#endif

/* An assignment: what follows the target is its operator and its right side. */
#define GG_STORE(site, is_read, target, ...) (*__extension__({ \
    gg_trace_open(site); \
    GG_AUTO gg_##site = &target; \
    if (is_read) gg_trace_read(gg_##site, GG_NUMBER(*gg_##site)); \
    (*gg_##site) __VA_ARGS__; \
    gg_trace_store(site, gg_##site, GG_NUMBER(*gg_##site)); \
    gg_##site; }))

/* A variable's initial value, as its type holds it. */
#define GG_INITIAL(site, name, ...) (__extension__({ \
    gg_trace_open(site); \
    __typeof__(name) gg_##site = (__VA_ARGS__); \
    gg_trace_store(site, &name, GG_NUMBER(gg_##site)); \
    gg_##site; }))

/* A variable that has its value already, such as a parameter. */
#define GG_NAMED(site, name) (gg_trace_open(site), gg_trace_store(site, &name, GG_NUMBER(name)))

/* A call whose value is not used, and may be void. */
#define GG_EFFECT(site, ...) \
    (gg_trace_open(site), (void)(__VA_ARGS__), gg_trace_close(site, GG_NO_NUMBER))

#endif
