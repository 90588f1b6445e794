/* The files through which golden-guard drives the rig. golden_guard/native/forkserver/fork_server.py writes them.
 *
 * The deck holds the cases, in words of 8 bytes. Values are padded to a whole word.
 *
 *     head: INPUTS OUTPUTS LENGTHS SITES, and KIND WIDTH of each output
 *     case: DEMAND, each length, BYTES VALUES of each input, and where values are demanded,
 *           BYTES SCALE NOISE VALUES ALLOWED of each output
 */
#ifndef GG_FORK_SERVER_H
#define GG_FORK_SERVER_H

#include "gg_harness.h"
#include "gg_switch.h"

#define MOST_SITES (1ul << 20)

typedef uint64_t word;

enum { INPUTS, OUTPUTS, LENGTHS, SITES, PORTS };
enum { NOTHING, REFUSAL, VALUES, LIKENESS }; /* LIKENESS: values that may differ, as is noted */
enum { SKIPPED, DONE, DIED, HUNG };

/* One case, given to one mutant. */
typedef struct {
    word site, mutant;
    word start; /* of the case in the deck */
    word is_fresh; /* it begins a new process */
    word filling;
    word with_properties;
    word enough; /* it is skipped after so many failures of this mutant; 0: never */
    word fuel;
    word kept; /* where in the results the sites reached, counts and outputs go; 0: nowhere */
} play;

typedef struct {
    word state;
    word status; /* as wait() gives it */
    double excess; /* the worst error over what is allowed: above 1 it fails */
    double seconds;
    word digest, turns, refused;
    word noticed; /* a bit for each property whose null arm failed */
    word stray, stray_buffer, stray_place; /* as in gg_report.c, by the word's first letter */
} result;

/* gg_case.c. `kept` may be null. */
void gg_perform(const word *deck, const play *it, result *outcome, unsigned char *kept);

#endif
