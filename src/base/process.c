#include "base/process.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio_ext.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t start_child(child_work *work, void *context) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    const pid_t child = fork();
    if (child != 0)
        return child;
    for (size_t k = 0; k < sizeof crashes / sizeof *crashes; k++)
        signal(crashes[k], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    __fpurge(stdout); /* the host's unwritten output */
    _exit(work(context));
}

void close_all_but(int descriptor) {
    for (int other = STDERR_FILENO + 1; other < descriptor; other++)
        close(other);
    closefrom((descriptor > STDERR_FILENO ? descriptor : STDERR_FILENO) + 1);
}

typedef struct thread_job {
    child_work *work;
    void *context;
    int result;
} thread_job;

static void *do_job(void *context) {
    thread_job *job = context;
    job->result = job->work(job->context);
    return NULL;
}

int run_on_fresh_thread(child_work *work, void *context) {
    thread_job job = {work, context, 0};
    pthread_t thread;
    if (pthread_create(&thread, NULL, do_job, &job) != 0)
        return work(context);
    pthread_join(thread, NULL);
    return job.result;
}

bool has_exited(pid_t child) {
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)child, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           ending.si_pid != 0;
}

int reap(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}
