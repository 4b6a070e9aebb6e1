/* Numbered tasks, shared among threads. */
#ifndef LPMAP_BASE_WORKERS_H
#define LPMAP_BASE_WORKERS_H

#include <lpmap/base.h>

#include <pthread.h>

/* Those that this process may run on. */
size_t processor_count(void);

typedef void task_work(void *context, size_t task);

/* Does every task, and begins them in order, so a task may wait for an earlier one. The calling
 * thread does the first, and all if no thread can be started. */
void do_tasks(size_t count, size_t threads, task_work *work, void *context);

/* Lets several threads report to one monitor. */
typedef struct shared_monitor {
    pthread_mutex_t *lock;
    lpmap_monitor monitor;
} shared_monitor;

/* The result uses `shared`. */
lpmap_monitor share_monitor(shared_monitor *shared);

#endif
