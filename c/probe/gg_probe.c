/* Runs a call whose buffers end at guard pages, and measures how far it reaches into each.
 *
 * usage: probe REQUEST REPLY. native/probe.py writes the one file and reads the other.
 */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_BUFFERS = 150, GUARD_BYTES = 1 << 26, CPU_SECONDS = 3, WALL_SECONDS = 20 };
/* How a run ends. One that touches the guard of buffer N ends with OVERRAN + N. */
enum { RETURNED = 99, OVERRAN = 100, FAILED = -1 };

/* All lengths count values. The pattern is repeated to fill the buffer. */
typedef struct { int64_t width, length, most, is_measured, pattern_length; } request;

void gg_probe_call(void **buffers, const int64_t *sizes, int64_t *told);

static struct { request is; char *pattern, *end; } buffers[MOST_BUFFERS];
static int64_t count, sizes[MOST_BUFFERS];

static void on_fault(int number, siginfo_t *info, void *context)
{
    const char *address = info->si_addr;
    (void)number, (void)context;
    for (int n = 0; n < count; n++)
        if (address >= buffers[n].end && address < buffers[n].end + GUARD_BYTES) _exit(OVERRAN + n);
    _exit(1);
}

static void *filled(int n)
{
    size_t bytes = buffers[n].is.width * buffers[n].is.length;
    size_t period = buffers[n].is.width * buffers[n].is.pattern_length;
    size_t room = (bytes | 0xFFFF) + 1 + 0x10000; /* whole pages, with slack before the start */
    char *area = mmap(0, room + GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (area == MAP_FAILED || mprotect(area, room, PROT_READ | PROT_WRITE)) _exit(1);
    buffers[n].end = area + room;
    for (size_t at = 0; at < bytes; at += period)
        memcpy(buffers[n].end - bytes + at, buffers[n].pattern, bytes - at < period ? bytes - at : period);
    return buffers[n].end - bytes;
}

static void call(FILE *reply)
{
    struct rlimit cpu = {CPU_SECONDS, CPU_SECONDS}, core = {0, 0};
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    void *starts[MOST_BUFFERS];
    int64_t told[2] = {0, 0};
    setrlimit(RLIMIT_CPU, &cpu), setrlimit(RLIMIT_CORE, &core), alarm(WALL_SECONDS);
    for (int n = 0; n < count; n++) starts[n] = filled(n);
    sigaction(SIGSEGV, &action, 0), sigaction(SIGBUS, &action, 0);
    /* A call that runs past a static array of its own may overwrite these. */
    int64_t own_count = count, lengths[MOST_BUFFERS], widths[MOST_BUFFERS];
    for (int n = 0; n < count; n++) lengths[n] = buffers[n].is.length, widths[n] = buffers[n].is.width;
    gg_probe_call(starts, sizes, told);
    if (reply) {
        fwrite(told, sizeof told, 1, reply);
        for (int n = 0; n < own_count; n++) {
            fwrite(&lengths[n], sizeof lengths[n], 1, reply);
            fwrite(starts[n], widths[n], lengths[n], reply);
        }
        fflush(reply);
    }
    _exit(RETURNED);
}

static int run(FILE *reply)
{
    int status;
    pid_t child = fork();
    if (child == 0) call(reply);
    return child > 0 && waitpid(child, &status, 0) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : FAILED;
}

/* Returns the least length of one buffer at which the call stays off its guard. */
static int64_t reach(int n)
{
    int64_t whole = buffers[n].is.length, too_short = -1, enough = whole;
    while (enough - too_short > 1) {
        /* A run that faults ends early, so the search comes from below. */
        int64_t middle = (too_short + enough) / 2, doubled = 2 * too_short + 66;
        buffers[n].is.length = doubled < middle ? doubled : middle;
        *(run(0) == OVERRAN + n ? &too_short : &enough) = buffers[n].is.length;
    }
    buffers[n].is.length = whole;
    return enough;
}

static void take(void *into, size_t bytes, FILE *file)
{
    if (bytes && (!into || fread(into, bytes, 1, file) != 1)) exit(2);
}

int main(int argc, char **argv)
{
    FILE *asked = argc == 3 ? fopen(argv[1], "rb") : 0, *reply = asked ? fopen(argv[2], "wb") : 0;
    int64_t size_count;
    int ending;
    if (!reply) return 2;
    take(&count, sizeof count, asked), take(&size_count, sizeof size_count, asked);
    if (count > MOST_BUFFERS || size_count > MOST_BUFFERS) return 2;
    take(sizes, size_count * sizeof *sizes, asked);
    for (int n = 0; n < count; n++) {
        take(&buffers[n].is, sizeof(request), asked);
        size_t bytes = buffers[n].is.width * buffers[n].is.pattern_length;
        take(buffers[n].pattern = malloc(bytes), bytes, asked);
    }
    while ((ending = run(reply)) >= OVERRAN && ending < OVERRAN + count) {
        request *grown = &buffers[ending - OVERRAN].is;
        if (grown->length >= grown->most) break;
        grown->length = 4 * grown->length + 64;
    }
    if (ending != RETURNED) return 1;
    for (int n = 0; n < count; n++) {
        int64_t reached = buffers[n].is.is_measured ? reach(n) : 0;
        fwrite(&reached, sizeof reached, 1, reply), fflush(reply);
    }
    return 0;
}
