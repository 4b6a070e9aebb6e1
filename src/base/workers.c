#include "base/workers.h"

#include "base/memory.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

size_t processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

typedef struct task_list {
    size_t count;
    atomic_size_t next;
    task_work *work;
    void *context;
} task_list;

static void *take_tasks(void *context) {
    task_list *tasks = context;
    for (size_t task; (task = atomic_fetch_add(&tasks->next, 1)) < tasks->count;)
        tasks->work(tasks->context, task);
    return NULL;
}

void do_tasks(size_t count, size_t threads, task_work *work, void *context) {
    enum { MOST_HELPERS = 255 };
    task_list tasks = {count, 1, work, context};
    pthread_t helpers[MOST_HELPERS];
    size_t started = 0;
    while (started + 1 < min_size(threads, count) && started < MOST_HELPERS &&
           pthread_create(&helpers[started], NULL, take_tasks, &tasks) == 0)
        started++;
    if (count > 0)
        work(context, 0);
    take_tasks(&tasks);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

static bool report_alone(void *context, const lpmap_progress *progress) {
    const shared_monitor *shared = context;
    pthread_mutex_lock(shared->lock);
    const bool goes_on = shared->monitor.report(shared->monitor.context, progress);
    pthread_mutex_unlock(shared->lock);
    return goes_on;
}

lpmap_monitor share_monitor(shared_monitor *shared) {
    return (lpmap_monitor){shared->monitor.report ? report_alone : NULL, shared};
}
