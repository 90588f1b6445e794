/* The default gg_write(): standard output. A gg_write() of your own takes its place. */
#if defined(__unix__) || defined(__APPLE__)
#define GG_POSIX
#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <string.h>
#include <unistd.h>
#endif

#include <stdio.h>

#include "gg_harness.h"

#ifdef GG_POSIX

/* Has a descriptor of its own, so the user's code may buffer, redirect or close stdout. */
GG_WEAK void gg_write(const char *text)
{
    static int descriptor = -1;
    size_t left = strlen(text);
    if (descriptor < 0) {
        descriptor = dup(STDOUT_FILENO);
        setvbuf(stdout, NULL, _IONBF, 0); /* so that what is printed before a crash shows */
    }
    while (left) {
        const ssize_t written = write(descriptor, text, left);
        if (written >= 0) {
            text += written;
            left -= (size_t)written;
        } else if (errno != EINTR && errno != EAGAIN) {
            return;
        }
    }
}

#else

GG_WEAK void gg_write(const char *text)
{
    fputs(text, stdout);
    fflush(stdout);
}

#endif
