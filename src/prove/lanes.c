#include "prove/lanes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LEAST_LAG = 1 << 23, NANOSECONDS_BETWEEN_REPORTS = 20000000, SECOND = 1000000000 };

typedef struct finding {
    struct finding *next;
    size_t work;
    double bound;
    size_t length; /* 0 if there is no new labeling */
    size_t labels[];
} finding;

typedef struct lane {
    struct road *shared;
    struct lane *partner;
    prover *owner;
    void *context;
    size_t improvements_told;
    double bound_told;

    /* Under the lock. */
    size_t work; /* SIZE_MAX once it has ended */
    finding *unread, **end_of_unread;
} lane;

typedef struct road {
    pthread_mutex_t lock;
    pthread_cond_t has_moved;
    lane_work *run;
    lane lanes[2];
    size_t start, finish; /* the work at which the lanes began, and at which one had a proof */
    bool is_stopped;
} road;

static void tell(lane *self) {
    prover *owner = self->owner;
    const bool has_labeling = owner->improvements > self->improvements_told;
    const size_t length = has_labeling ? owner->model->variable_count : 0;
    self->work = owner->work;
    pthread_cond_signal(&self->shared->has_moved);
    if (!has_labeling && !(owner->clock.progress.bound > self->bound_told))
        return;
    finding *news = prover_allocate(owner, 1, sizeof *news + length * sizeof(size_t));
    if (!news)
        return;
    *news = (finding){NULL, owner->work, owner->clock.progress.bound, length};
    memcpy(news->labels, owner->best, length * sizeof(size_t));
    *self->end_of_unread = news;
    self->end_of_unread = &news->next;
    self->improvements_told = owner->improvements;
    self->bound_told = news->bound;
}

static void hear(lane *self, size_t horizon) {
    lane *partner = self->partner;
    while (partner->unread && partner->unread->work <= horizon) {
        finding *news = partner->unread;
        partner->unread = news->next;
        if (!partner->unread)
            partner->end_of_unread = &partner->unread;
        if (news->length > 0)
            prover_offer_labeling(self->owner, news->labels);
        prover_show_bound(self->owner, news->bound);
        free(news);
    }
}

/* The monitor is called without the lock, since it may take long. */
static void wait_for_partner(lane *self, size_t horizon) {
    road *shared = self->shared;
    while (self->partner->work < horizon && !shared->is_stopped) {
        struct timespec soon;
        clock_gettime(CLOCK_REALTIME, &soon);
        soon.tv_sec += (soon.tv_nsec + NANOSECONDS_BETWEEN_REPORTS) / SECOND;
        soon.tv_nsec = (soon.tv_nsec + NANOSECONDS_BETWEEN_REPORTS) % SECOND;
        pthread_cond_timedwait(&shared->has_moved, &shared->lock, &soon);
        if (self->work == SIZE_MAX && !self->owner->complete)
            hear(self, self->partner->work);
        pthread_mutex_unlock(&shared->lock);
        const bool goes_on = stage_continues(&self->owner->clock);
        pthread_mutex_lock(&shared->lock);
        shared->is_stopped |= !goes_on;
    }
}

static bool has_been_stopped(const prover *owner) {
    return owner->clock.timed_out || owner->clock.interrupted || owner->out_of_memory;
}

static void meet_partner(prover *self) {
    lane *own = self->lane;
    road *shared = own->shared;
    const size_t lag = LEAST_LAG + (self->work - shared->start) / 2;
    const size_t horizon = self->work - min_size(lag, self->work);
    pthread_mutex_lock(&shared->lock);
    shared->is_stopped |= has_been_stopped(self);
    tell(own);
    wait_for_partner(own, horizon);
    hear(own, horizon);
    self->most_work = shared->is_stopped ? 0 : shared->finish;
    pthread_mutex_unlock(&shared->lock);
}

bool has_busy_partner(const prover *self) {
    if (!self->lane)
        return false;
    pthread_mutex_lock(&self->lane->shared->lock);
    const bool is_busy = self->lane->partner->work != SIZE_MAX;
    pthread_mutex_unlock(&self->lane->shared->lock);
    return is_busy;
}

static void *drive(void *context) {
    lane *self = context;
    road *shared = self->shared;
    shared->run(self->owner, self->context);
    pthread_mutex_lock(&shared->lock);
    tell(self);
    shared->is_stopped |= has_been_stopped(self->owner);
    if (self->owner->complete)
        shared->finish = min_size(shared->finish, self->owner->work + 1);
    self->work = SIZE_MAX;
    if (self == shared->lanes)
        wait_for_partner(self, SIZE_MAX);
    pthread_mutex_unlock(&shared->lock);
    return NULL;
}

static void merge(prover *first, prover *second) {
    const bool second_wins = second->complete && (!first->complete || second->work < first->work);
    if (second_wins) {
        first->found = 0;
        first->complete = false;
    }
    if (second->found > 0 && !first->complete)
        prover_offer_labeling(first, second->best);
    const bool ran_out = first->out_of_memory || second->out_of_memory;
    first->out_of_memory = false;
    prover_offer_proof(first, &second->proof, second->proved, second_wins);
    first->out_of_memory |= ran_out;
    first->clock.timed_out |= second->clock.timed_out;
}

bool run_lanes(prover *first, prover *second, lane_work *work, void *contexts[2]) {
    road shared = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, work, .start = first->work,
                   .finish = SIZE_MAX};
    second->work = second->next_report = first->work;
    for (size_t k = 0; k < 2; k++) {
        lane *own = &shared.lanes[k];
        *own = (lane){&shared,
                      &shared.lanes[1 - k],
                      k ? second : first,
                      contexts[k],
                      .bound_told = -INFINITY,
                      .work = shared.start,
                      .end_of_unread = &own->unread};
        own->owner->lane = own;
        own->owner->meet_partner = meet_partner;
    }
    pthread_t thread;
    const bool has_started = pthread_create(&thread, NULL, drive, &shared.lanes[1]) == 0;
    if (has_started) {
        drive(&shared.lanes[0]);
        pthread_join(thread, NULL);
        merge(first, second);
    }
    for (size_t k = 0; k < 2; k++)
        for (finding *news = shared.lanes[k].unread, *next; news; news = next) {
            next = news->next;
            free(news);
        }
    first->lane = second->lane = NULL;
    return has_started;
}
