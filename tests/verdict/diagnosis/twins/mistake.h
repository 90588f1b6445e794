/* One program holds every mistake, and the environment picks one, which spares a compile each. */
#include <stdlib.h>
#include <string.h>

/* A function's parameter of plain char would add a second build. */
#define mistake(name) (getenv("MISTAKE") && !strcmp(getenv("MISTAKE"), name))
