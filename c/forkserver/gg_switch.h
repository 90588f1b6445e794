/* What the user's C, once instrumented, asks the fork server. A site is a place with mutants. */
#ifndef GG_SWITCH_H
#define GG_SWITCH_H

#ifdef __cplusplus
extern "C" {
#endif

extern unsigned long gg_site, gg_mutant; /* 0: the code as it was written */
extern unsigned char gg_reached[];
extern long long gg_loop_limit; /* turns of a loop that are left */
void gg_hang(void);

#ifdef __cplusplus
}
#endif

#define GG_AT(site) (gg_reached[site] = 1, gg_site == site)
#define GG_TURN if (--gg_loop_limit < 0) gg_hang();

#endif
