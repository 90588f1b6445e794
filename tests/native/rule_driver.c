/* Answers each line "KIND WIDTH ABS REL ULP GOT EXPECTED", all in hex bits, with the rule's verdict. */
#include <inttypes.h>
#include <stdio.h>

#include "gg_rule.h"

int main(void)
{
    gg_port port = {0};
    gg_bounds bounds;
    uint64_t raw[3], got, expected;
    while (scanf(" %c %x %" SCNx64 " %" SCNx64 " %" SCNx64 " %" SCNx64 " %" SCNx64, &port.kind,
                 &port.width, &raw[0], &raw[1], &raw[2], &got, &expected) == 7) {
        memcpy(&bounds, raw, sizeof bounds);
        printf("%d\n", accepts(&port, &bounds, got, expected));
        fflush(stdout);
    }
    return 0;
}
