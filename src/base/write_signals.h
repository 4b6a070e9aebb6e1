/* A write to a closed pipe, or past "ulimit -f", raises a signal that would end the host program.
 * While the calling thread holds these signals back, such a write just fails. */
#ifndef BASE_WRITE_SIGNALS_H
#define BASE_WRITE_SIGNALS_H

#include <signal.h>

/* Returns those that were not held before. */
sigset_t hold_write_signals(void);

/* Drops any of them that was raised meanwhile. */
void release_write_signals(sigset_t held);

#endif
