/* One program holds every mistake, and the environment picks one, which spares a compile each. */
#include <stdlib.h>
#include <string.h>

static int mistake(const char *name)
{
    const char *chosen = getenv("MISTAKE");
    return chosen && !strcmp(chosen, name);
}
