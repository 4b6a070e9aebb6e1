/* Forks the trials, and answers for a child that dies or never comes back. */
#include "base/error.h"
#include "base/invariant.h"
#include "base/memory.h"
#include "base/process.h"
#include "verify/campaign/trial.h"
#include "verify/external/child.h"
#include "verify/external/subject_run.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { WAIT_MILLISECONDS = 50, STOP_MILLISECONDS = 1000 };

lpmap_status trial_pool_init(trial_pool *trials, size_t size, lpmap_error *error) {
    *trials = (trial_pool){.slots = allocate(size, sizeof *trials->slots)};
    void *shared = trials->slots ? mmap(NULL, size * sizeof *trials->results,
                                        PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)
                                 : MAP_FAILED;
    if (shared == MAP_FAILED) {
        free(trials->slots);
        return FAIL_MEMORY(error);
    }
    trials->results = shared;
    trials->size = size;
    for (size_t k = 0; k < size; k++)
        trials->slots[k] = (trial_slot){.result = &trials->results[k], .done = -1};
    return LPMAP_OK;
}

static int run_slot(void *context) {
    const trial_slot *slot = context;
    trial_run(&slot->job, slot->result);
    return 0;
}

static int run_in_child(void *slot) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0); /* Ctrl-C is the parent's to handle */
    return run_on_fresh_thread(run_slot, slot);
}

lpmap_status trial_pool_start(trial_pool *trials, const trial *job, lpmap_error *error) {
    INVARIANT(trials->busy < trials->size);
    trial_slot *slot = trials->slots;
    while (slot->done >= 0)
        slot++;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL_SYSTEM(error, errno, "the campaign", "cannot make a pipe");
    memset(slot->result, 0, sizeof *slot->result);
    slot->job = *job;
    slot->job.clock = stage_begin("trial", 0, (lpmap_monitor){0});
    slot->process = start_child(run_in_child, slot);
    const int number = errno;
    close(ends[1]);
    if (slot->process < 0) {
        close(ends[0]);
        return FAIL_SYSTEM(error, number, "the campaign", "cannot start a process");
    }
    slot->done = ends[0];
    trials->busy++;
    return LPMAP_OK;
}

/* The pipe tells at once, unless a fork by another thread of the host holds a copy of it. */
static bool is_gone(const trial_slot *slot, int milliseconds) {
    return poll(&(struct pollfd){slot->done, POLLIN, 0}, 1, milliseconds) > 0 ||
           has_exited(slot->process);
}

static void collect(trial_pool *trials, trial_slot *slot) {
    const bool hangs = !is_gone(slot, 0);
    kill(-slot->process, SIGKILL); /* whatever a solver has started there */
    if (hangs)
        kill(slot->process, SIGKILL);
    const int status = reap(slot->process);
    close(slot->done);
    slot->done = -1;
    trials->busy--;
    if (slot->result->finished)
        return;
    char ending[128] = "hangs";
    if (!hangs)
        describe_ending(status, ending, sizeof ending);
    slot->result->error.status = LPMAP_OK;
    if (slot->result->solver_was_called)
        trial_fail(slot->result, hangs, ending);
    else /* out of memory, most likely, and no fault of the solver's */
        (void)FAIL(&slot->result->error, LPMAP_ERROR_SYSTEM,
                   "case %zu: the process that solves its LP %s", slot->job.draw.number, ending);
}

/* Only a solver inside the child needs this; the child stops any other by itself. */
static bool is_overdue(const trial_slot *slot) {
    const double began = slot->result->solver_began;
    return began > 0 && runs_in_caller(&slot->job.options->subject) &&
           stage_seconds(&slot->job.clock) > began + 2 * slot->job.time_limit;
}

const trial_slot *trial_pool_wait(trial_pool *trials, stage *work) {
    struct pollfd watched[LPMAP_MAX_JOBS];
    while (stage_continues(work)) {
        for (size_t k = 0; k < trials->size; k++)
            watched[k] = (struct pollfd){trials->slots[k].done, POLLIN, 0};
        poll(watched, trials->size, WAIT_MILLISECONDS);
        trial_slot *oldest = NULL;
        for (size_t k = 0; k < trials->size; k++) {
            trial_slot *slot = &trials->slots[k];
            if (slot->done >= 0 && (is_gone(slot, 0) || is_overdue(slot)) &&
                (!oldest || slot->job.draw.number < oldest->job.draw.number))
                oldest = slot;
        }
        if (oldest) {
            collect(trials, oldest);
            return oldest;
        }
    }
    return NULL;
}

void trial_pool_free(trial_pool *trials) {
    for (size_t k = 0; k < trials->size; k++)
        trials->results[k].stop = true;
    for (size_t k = 0; k < trials->size; k++)
        if (trials->slots[k].done >= 0) {
            is_gone(&trials->slots[k], STOP_MILLISECONDS);
            collect(trials, &trials->slots[k]);
        }
    munmap(trials->results, trials->size * sizeof *trials->results);
    free(trials->slots);
}
