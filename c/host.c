/* The harness on a computer: harness REPORT_FILE SCENE_INDEX...
 *
 * The report has a file of its own, so that nothing the user's code prints can be taken for it.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "golden_guard.h"

static FILE *report;

void gg_write(const char *text)
{
    fputs(text, report);
    /* A whole line must be on disk before the user's code has a chance to crash. */
    if (strchr(text, '\n')) {
        fflush(report);
    }
}

int main(int argc, char **argv)
{
    int failed = 0;
    int i;
    if (argc < 3 || !(report = fopen(argv[1], "wb"))) {
        return 1;
    }
    setvbuf(stdout, NULL, _IONBF, 0); /* so that what was printed before a crash can be shown */
    gg_begin();
    for (i = 2; i < argc; i++) {
        failed |= gg_run_scene(strtoul(argv[i], NULL, 10));
    }
    return failed;
}
