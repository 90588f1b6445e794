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

#ifdef __OPTIMIZE__
#define GG_AT(site) (gg_reached[site] = 1, __builtin_expect(gg_site == site, 0))
#else /* The hint would only add instructions. */
#define GG_AT(site) (gg_reached[site] = 1, gg_site == site)
#endif
/* Whether code with these sites must be watched or switched. If not, its plain copy runs. */
#define GG_WITHIN(first, last) (!gg_site || (gg_site >= first && gg_site <= last))
#define GG_TURN if (--gg_loop_limit < 0) gg_hang();
#define GG_TURNS if ((gg_loop_limit -= gg_turns) < 0) gg_hang();

#endif
