/* The one way to start a child process, and what such a copy of a host program must do about the
 * rest of that program. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/* Runs in a child, and returns its exit status. */
typedef int child_work(void *context);

/* Negative, with errno set, if there can be no child. A crash in it is its own: it runs no handler
 * of the host, and leaves no core file. */
pid_t start_child(child_work *work, void *context);

/* The child has a copy of every pipe of the host's other threads, which wait for those to close.
 * The standard streams stay. */
void close_all_but(int descriptor);

/* OpenMP ties its workers to the thread that started them, and a fork keeps that thread but none of
 * the workers. A new thread gets new ones. Returns what `work` does. */
int run_on_fresh_thread(child_work *work, void *context);

/* Whether the child has ended. It is not reaped. */
bool has_exited(pid_t child);

/* Waits for the child, and returns its wait status. */
int reap(pid_t child);

#endif
