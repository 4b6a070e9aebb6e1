/* One line of progress on a terminal, Ctrl-C and SIGTERM. */
#include "cli/cli.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;
static bool on_terminal, line_is_shown;
static double next_update;

double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void do_nothing(int number) {
    (void)number;
}

/* Soon after a stop, ticks make a call fail that still waits for a stalled pipe. */
static void start_ticking(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = 3, .it_interval.tv_usec = 100000},
              NULL);
}

/* A second Ctrl-C ends the process. One that follows at once is the first again: timeout(1), for
 * one, signals both the process and its group. */
static void note_interruption(int number) {
    static double first;
    if (!interrupted) {
        first = seconds_now();
        interrupted = 1;
        start_ticking();
    } else if (seconds_now() > first + 0.2) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static bool report(void *context, const lpmap_progress *progress) {
    (void)context;
    if (on_terminal && seconds_now() >= next_update) {
        fprintf(stderr, "\r%s: %.0f s", progress->stage, progress->seconds);
        if (progress->iteration > 0)
            fprintf(stderr, ", %zu done", progress->iteration);
        if (isfinite(progress->bound))
            fprintf(stderr, ", bound %.9g", progress->bound);
        if (isfinite(progress->energy))
            fprintf(stderr, ", energy %.9g", progress->energy);
        fputs("\033[K", stderr);
        line_is_shown = true;
        next_update = seconds_now() + 0.1;
    }
    return !interrupted;
}

lpmap_monitor begin_progress(void) {
    const struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    on_terminal = isatty(STDERR_FILENO);
    next_update = seconds_now() + 0.5;
    return (lpmap_monitor){report, NULL};
}

void end_progress(void) {
    if (line_is_shown)
        fputs("\r\033[K", stderr);
    line_is_shown = false;
}

bool was_interrupted(void) {
    return interrupted;
}
