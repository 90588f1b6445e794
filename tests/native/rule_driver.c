/* Answers each line "KIND WIDTH ABS REL GOT EXPECTED", all in hex bits, with the rule's verdict. */
#include <inttypes.h>
#include <stdio.h>

#include "gg_rule.h"

int main(void)
{
    gg_port port = {0};
    uint64_t absolute, relative, got, expected;
    while (scanf(" %c %x %" SCNx64 " %" SCNx64 " %" SCNx64 " %" SCNx64, &port.kind, &port.width,
                 &absolute, &relative, &got, &expected) == 6) {
        memcpy(&port.abs_tolerance, &absolute, 8);
        memcpy(&port.rel_tolerance, &relative, 8);
        printf("%d\n", accepts(&port, got, expected));
        fflush(stdout);
    }
    return 0;
}
