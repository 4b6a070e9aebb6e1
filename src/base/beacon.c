#include "base/error.h"

#include <stdatomic.h>
#include <sys/mman.h>

struct lpmap_beacon {
    atomic_bool is_stopped;
    atomic_char stage[LPMAP_STAGE_SIZE];
    atomic_size_t iteration;
    _Atomic double seconds, bound, energy;
};

#define PUT(field, value) atomic_store_explicit(&(field), (value), memory_order_relaxed)

lpmap_status lpmap_beacon_new(lpmap_beacon **beacon, lpmap_error *error) {
    void *shared =
        mmap(NULL, sizeof **beacon, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *beacon = shared == MAP_FAILED ? NULL : shared;
    return *beacon ? LPMAP_OK : FAIL_MEMORY(error);
}

void lpmap_beacon_free(lpmap_beacon *beacon) {
    if (beacon)
        munmap(beacon, sizeof *beacon);
}

static bool keep_report(void *context, const lpmap_progress *progress) {
    lpmap_beacon *beacon = context;
    size_t length = 0;
    for (; progress->stage && progress->stage[length] && length + 1 < LPMAP_STAGE_SIZE; length++)
        PUT(beacon->stage[length], progress->stage[length]);
    PUT(beacon->stage[length], '\0');
    PUT(beacon->iteration, progress->iteration);
    PUT(beacon->seconds, progress->seconds);
    PUT(beacon->bound, progress->bound);
    PUT(beacon->energy, progress->energy);
    return !beacon->is_stopped;
}

lpmap_monitor lpmap_beacon_monitor(lpmap_beacon *beacon) {
    return (lpmap_monitor){keep_report, beacon};
}

void lpmap_beacon_stop(lpmap_beacon *beacon) {
    beacon->is_stopped = true;
}

lpmap_progress lpmap_beacon_read(const lpmap_beacon *beacon, char stage[LPMAP_STAGE_SIZE]) {
    for (size_t k = 0; k < LPMAP_STAGE_SIZE; k++)
        stage[k] = beacon->stage[k];
    return (lpmap_progress){stage, beacon->iteration, beacon->seconds, beacon->bound,
                            beacon->energy};
}
