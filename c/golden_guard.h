/* The golden-guard harness, for a firmware or a test runner to call.
 *
 * Portable C99, with no heap, files or printf.
 */
#ifndef GOLDEN_GUARD_H
#define GOLDEN_GUARD_H

#ifdef __cplusplus
extern "C" {
#endif

/* All output goes through this. Define your own, or link gg_stdout.c. */
void gg_write(const char *text);

/* Runs every scene and property, and prints the verdict. 0 when all pass, else 1. */
int gg_run(void);

/* The same for one scene, counted from 0. */
int gg_run_scene(unsigned long index);

unsigned long gg_scene_count(void);
const char *gg_scene_name(unsigned long index);

#ifdef __cplusplus
}
#endif

#endif
