/* main() for an exported test. Leave it out where a firmware or a test runner calls gg_run().
 *
 * Where there are processes, each scene gets a fresh one. So a crash, an exit() or an endless
 * loop fails that scene, and the rest still run.
 */
#if defined(__unix__) || defined(__APPLE__)

#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gg_harness.h"
#include "gg_setup.h"

typedef void note_function(unsigned long index, gg_outcome outcome);

static void play(const unsigned long *order, unsigned long count, int parent)
{
    unsigned long i;
    for (i = 0; i < count; i++) {
        gg_outcome outcome;
        alarm(GG_TIMEOUT_SECONDS);
        outcome = gg_play(order[i]);
        if (write(parent, &outcome, sizeof outcome) < 0) {
            exit(1);
        }
    }
    exit(0);
}

static gg_outcome cut_short(int status)
{
    gg_outcome outcome = {0, 0, 0, 0};
    if (WIFEXITED(status)) {
        gg_record("exit", (unsigned long)WEXITSTATUS(status));
        outcome.fault = "the C exited in the middle of the scene.";
    } else if (WTERMSIG(status) == SIGALRM) {
        gg_record("hung", 0);
        outcome.fault = "the C did not finish in time.";
    } else {
        gg_record("signal", (unsigned long)WTERMSIG(status));
        outcome.fault = "the C was killed by a signal.";
    }
    return outcome;
}

/* Non-zero when the process ended as it should. */
static int in_a_process(const unsigned long *order, unsigned long count, note_function *note)
{
    gg_outcome outcome;
    unsigned long done = 0;
    int ends[2], status = 0;
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) {
        gg_write("No process could be started, so the run is void.\n");
        exit(1);
    }
    if (child == 0) {
        close(ends[0]);
        play(order, count, ends[1]);
    }
    close(ends[1]);
    while (done < count && read(ends[0], &outcome, sizeof outcome) == (ssize_t)sizeof outcome) {
        note(order[done++], outcome);
    }
    close(ends[0]);
    waitpid(child, &status, 0);
    if (done == count && status == 0) {
        return 1;
    }
    note(order[done < count ? done : count - 1], cut_short(status));
    return 0;
}

int main(void)
{
    static unsigned long order[2 * GG_SCENES];
    const int sound = gg_begin(0);
    unsigned long i, finished = 0;
    for (i = 0; i < GG_SCENES; i++) {
        if (in_a_process(&i, 1, gg_note)) {
            order[finished++] = i;
        }
    }
    for (i = 0; i < finished; i++) {
        order[2 * finished - 1 - i] = order[i];
    }
    if (finished && !GG_STATEFUL) {
        in_a_process(order, 2 * finished, gg_note_again);
    }
    return gg_conclude(sound, 0, GG_SCENES);
}

#else

#include "golden_guard.h"

int main(void)
{
    return gg_run();
}

#endif
