/* Checks of the C against itself. Each makes calls of its own, derived from one scene's inputs.
 *
 * Each has a null arm: it also judges a result that is wrong on purpose, which must not pass.
 * A trial reports these records, in the frame of a scene (see gg_report.c):
 *
 *     property NUMBER
 *     beat 0                 it is still at work
 *     broke HOW LENGTH ITEM  a derived call gave nothing to compare
 *     wrong 0 OUTPUT LENGTH ITEM INDEX GOT EXPECTED ALLOWED   the first few values that differ
 *     step IS_BEST STEP DISCREPANCY NOISE                     a row of a gradient's table
 *     tally 0 COMPARED NOTICED VARIES
 */
#ifndef GG_PROPERTIES_H
#define GG_PROPERTIES_H

#include "gg_harness.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GG_NOWHERE ((size_t)-1)

typedef struct {
    gg_type type;
    unsigned rank;
    const long *axes; /* a length; or -1 for the first size or count, -2 for the second, ... */
    int may_be_infinite;
    int is_named; /* by c.call */
    double low, high;
    void *saved; /* room for what an output was in the scene's own call */
} gg_shape;

typedef struct {
    const char *name, *catches;
    void (*check)(void);
    void (*call)(void), (*other)(void);
    const unsigned char *compares; /* a flag for each buffer, and then for each length */
    double absolute, relative, ulp, rms;
    int along; /* the number of a size, or -1 */
    const long *lengths; /* to try, up to a 0. A negative one may be refused */
    unsigned of, is, wrt; /* buffers */
    double *work; /* two for each value of `of` */
    int is_idle; /* it could not fail, whatever the C did */
} gg_property;

typedef struct {
    unsigned long compared, failures;
    int noticed; /* the null arm: a result that is wrong on purpose did not pass */
    int varies; /* a gradient is not 0 */
} gg_tally;

/* The adapter. Lengths are the sizes, and then the counts. */
extern const gg_shape gg_shapes[];
extern const gg_property gg_properties[];
extern const unsigned gg_property_count, gg_input_count, gg_output_count;
extern const unsigned gg_size_count, gg_length_count;
extern size_t gg_whole[], gg_part[]; /* the lengths in the scene's own call, and in the last one */

/* gg_scenes.c, or in the fork server gg_case.c */
uint64_t gg_scene_input(unsigned port, unsigned long index);

/* gg_derive.c */
extern void (*gg_on_heartbeat)(void);
extern const gg_property *gg_tried; /* the property of the trial that is under way */
extern gg_tally gg_trial;
gg_tally gg_try(unsigned property);
void gg_before_derived(void);
void gg_after_derived(int refused, const size_t *counts);
int gg_derive(void (*call)(void), size_t length, size_t item, int may_refuse);
int gg_repeat(void (*adjust)(void));
size_t gg_values_in(unsigned buffer, const size_t *lengths);
size_t gg_place_in_whole(unsigned buffer, size_t index, size_t item);
void gg_wrong(unsigned buffer, size_t index, uint64_t got, uint64_t expected, double allowed);
void gg_add_float(double value);

/* gg_relations.c */
void gg_prefix(void);
void gg_batch(void);
void gg_same_as(void);

/* gg_gradient.c */
void gg_gradient(void);

#ifdef __cplusplus
}
#endif

#endif
