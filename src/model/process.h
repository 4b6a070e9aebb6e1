/* What a forked copy of a host program must do about the rest of that program. */
#ifndef MODEL_PROCESS_H
#define MODEL_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/* A crash is then the child's own: it runs no handler of the host, and leaves no core file. */
void crash_quietly(void);

/* The child has a copy of every pipe of the host's other threads, which wait for those to close.
 * The standard streams stay. */
void close_all_but(int descriptor);

/* OpenMP ties its workers to the thread that started them, and a fork keeps that thread but none of
 * the workers. A new thread gets new ones. Returns what `work` does. */
int run_on_fresh_thread(int (*work)(void *context), void *context);

/* Whether the child has ended. It is not reaped. */
bool has_exited(pid_t child);

/* Waits for the child, and returns its wait status. */
int reap(pid_t child);

#endif
