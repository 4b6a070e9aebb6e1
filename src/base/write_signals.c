#include "base/write_signals.h"

#include <errno.h>
#include <time.h>

sigset_t hold_write_signals(void) {
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGPIPE);
    sigaddset(&held, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    if (sigismember(&before, SIGPIPE))
        sigdelset(&held, SIGPIPE);
    if (sigismember(&before, SIGXFSZ))
        sigdelset(&held, SIGXFSZ);
    return held;
}

void release_write_signals(sigset_t held) {
    while (sigtimedwait(&held, NULL, &(struct timespec){0}) > 0 || errno == EINTR)
        continue;
    pthread_sigmask(SIG_UNBLOCK, &held, NULL);
}
