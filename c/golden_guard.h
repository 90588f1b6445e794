/* The golden-guard harness. Portable C99, with no heap, files or printf.
 *
 * Three parts are linked with it: the vectors header, an adapter that is generated from the
 * config, and a platform file such as host.c.
 */
#ifndef GG_HARNESS_H
#define GG_HARNESS_H

#include <stddef.h>
#include <stdint.h>

/* What a count holds until the call assigns it. */
#define GG_UNASSIGNED ((size_t)-1)

#define GG_QUOTE(text) #text
#define GG_TEXT_OF(macro) GG_QUOTE(macro)

/* The platform defines this, and calls the two after it. */
void gg_write(const char *text);
void gg_begin(void);
int gg_run_scene(unsigned long index); /* 0 when the scene passes, else 1 */

/* The adapter defines these. gg_call() makes the user's call once, for the current scene. */
extern const char gg_compiled_contract[];
void gg_call(void);

/* The adapter calls these before the user's call, */
size_t gg_length(unsigned length);
void gg_load(unsigned input, void *values);
void gg_poison(unsigned output, void *values);

/* and these after it, in this order. */
int gg_judge_refusal(int refused); /* non-zero when there are outputs to judge */
void gg_judge_count(unsigned length, size_t count);
void gg_judge(unsigned output, const void *values);

#endif
