/* Answers each line "KIND WIDTH ABS REL ULP ALLOWED GOT EXPECTED", in hex bits, with the verdict of
 * the harness, the fork server and a property. Python works out ALLOWED for the fork server. */
#include <inttypes.h>
#include <stdio.h>

#include "gg_rule.h"

int main(void)
{
    gg_type type;
    uint64_t raw[4], got, expected;
    while (scanf(" %c %x %" SCNx64 " %" SCNx64 " %" SCNx64 " %" SCNx64 " %" SCNx64 " %" SCNx64,
                 &type.kind, &type.width, &raw[0], &raw[1], &raw[2], &raw[3], &got, &expected) == 8) {
        const double allowed =
            allowed_gap(type, expected, as_real(raw[0], 8), as_real(raw[1], 8), as_real(raw[2], 8));
        printf("%d %d %d\n", accepts(type, got, expected, allowed),
               excess(type, got, expected, as_real(raw[3], 8)) <= 1,
               agrees(type, got, expected, allowed, 1));
        fflush(stdout);
    }
    return 0;
}
