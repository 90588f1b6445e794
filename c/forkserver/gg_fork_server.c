/* main() for prove, hunt and calibrate: runs cases that come from a file, in forks of itself.
 *
 *     fork_server CASES REQUESTS RESULTS CPU_MILLISECONDS MILLISECONDS
 */
#define _XOPEN_SOURCE 700
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gg_fork_server.h"

#define TICKS 8 /* of a timer, in a time limit */
#define MARGIN (1l << 16) /* a whole number of pages on any machine */

unsigned long gg_site, gg_mutant;
unsigned char gg_reached[MOST_SITES];
long long gg_loop_limit = INT64_MAX;

static const word *case_file;
static const request *requests;
static result *results;
static size_t count;
static volatile size_t current;

/* Maps a file between pages that cannot be touched, so that a runaway loop dies first. */
static void *mapped(const char *path, int is_written, size_t *size)
{
    const int file = open(path, is_written ? O_RDWR : O_RDONLY);
    struct stat status;
    char *room;
    if (file < 0 || fstat(file, &status)) {
        exit(2);
    }
    *size = (size_t)status.st_size;
    room = (char *)mmap(0, *size + 2 * MARGIN, PROT_NONE, MAP_PRIVATE, file, 0);
    if (room == MAP_FAILED || mmap(room + MARGIN, *size, PROT_READ | (is_written ? PROT_WRITE : 0),
                                   MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED) {
        exit(2);
    }
    close(file);
    return room + MARGIN;
}

void gg_hang(void)
{
    results[current].state = HUNG;
    _exit(0);
}

/* A timer costs nothing for each request: one that it keeps finding has had all its time. */
static void on_timer(int number)
{
    static size_t seen[2], times[2];
    const int timer = number == SIGALRM;
    times[timer] = seen[timer] == current ? times[timer] + 1 : 1;
    seen[timer] = current;
    if (times[timer] > TICKS) {
        gg_hang();
    }
}

static void start_timer(int which, int number, long milliseconds)
{
    const long tick = milliseconds / TICKS + 1;
    struct sigaction action = {0};
    struct itimerval timer;
    action.sa_handler = on_timer;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, 0);
    timer.it_interval.tv_sec = tick / 1000;
    timer.it_interval.tv_usec = tick % 1000 * 1000;
    timer.it_value = timer.it_interval;
    setitimer(which, &timer, 0);
}

/* Returns the first request after this one that is still wanted. */
static size_t next_wanted(size_t number, word *failures)
{
    if (results[number].state > DONE || results[number].excess > 1) {
        ++*failures;
    }
    while (++number < count) {
        if (requests[number].mutant != requests[number - 1].mutant) {
            *failures = 0;
        }
        if (!requests[number].enough || *failures < requests[number].enough) {
            break;
        }
    }
    return number;
}

/* Returns whether the process that ran this request goes on to that one. */
static int goes_on(size_t from, size_t to)
{
    return to == from + 1 && to < count && !requests[to].is_fresh && results[from].state == DONE &&
           !results[from].stray;
}

static void work(size_t first, word failures, char **limits)
{
    size_t next = first;
    start_timer(ITIMER_PROF, SIGPROF, atol(limits[0]));
    start_timer(ITIMER_REAL, SIGALRM, atol(limits[1]));
    do {
        unsigned char *kept = (unsigned char *)results + requests[next].kept;
        current = next;
        gg_run_request(case_file, &requests[next], &results[next], requests[next].kept ? kept : 0);
        next = next_wanted(next, &failures);
    } while (goes_on(current, next));
    _exit(0);
}

int main(int argc, char **argv)
{
    const struct rlimit no_core = {1, 1}; /* 1 stops a dump to a pipe too, which 0 does not */
    size_t size, next = 0, last;
    word failures = 0;
    if (argc != 6) {
        return 2;
    }
    setrlimit(RLIMIT_CORE, &no_core);
    case_file = (const word *)mapped(argv[1], 0, &size);
    results = (result *)mapped(argv[3], 1, &size);
    requests = (const request *)mapped(argv[2], 0, &size);
    count = size / sizeof *requests;
    while (next < count) {
        int status = 0;
        pid_t worker;
        results[next].state = DIED;
        if ((worker = fork()) == 0) {
            work(next, failures, &argv[4]);
        }
        if (worker < 0 || waitpid(worker, &status, 0) < 0) {
            return 2;
        }
        do {
            last = next;
            next = next_wanted(last, &failures);
        } while (goes_on(last, next) && results[next].state != SKIPPED);
        results[last].status = (word)status;
    }
    _exit(0); /* the user's destructors have no part in this */
}
