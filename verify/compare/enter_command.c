/* A command runs once. Its curve comes from its trace, as the judge reads that afterwards. */
#include "verify/compare/entrant.h"

#include "model/model.h"
#include "verify/compare/curve.h"
#include "verify/compare/entry.h"
#include "verify/external/subject_run.h"
#include "verify/judge/requirements.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct timekeeper {
    const lpmap_model *model;
    tape recording;
    lpmap_curve_point now; /* its `seconds` are not used */
    size_t steps, iterations;
    curve by_clock, by_records;

    bool has_records;
    double own_seconds, clock_then; /* the last `time` record, and when it came */
    bool record_is_fresh;           /* it is of this step, and has timed nothing yet */
    bool has_news, awaits_record;   /* in this step; and from a step that has ended */
} timekeeper;

static void mark(curve *line, const timekeeper *keeper, double seconds) {
    lpmap_curve_point point = keeper->now;
    point.seconds = seconds;
    point.iteration = keeper->iterations > 0 ? keeper->iterations : keeper->steps;
    curve_add(line, point);
}

/* A result gets the time of a record in its own step, or else of the next one. */
static void see_time(timekeeper *keeper, double seconds) {
    keeper->has_records = true;
    keeper->own_seconds = seconds;
    keeper->clock_then = keeper->recording.seconds;
    keeper->record_is_fresh = !keeper->awaits_record && seconds > 0;
    if (keeper->awaits_record) {
        mark(&keeper->by_records, keeper, seconds);
        keeper->awaits_record = keeper->has_news = false;
    }
}

/* Until now, steps have stood for iterations. */
static void forget_steps(curve *line) {
    for (size_t k = 0; k < line->count; k++)
        line->points[k].iteration = 0;
}

static void see_step(timekeeper *keeper, bool ends_iteration) {
    keeper->steps++;
    if (ends_iteration && keeper->iterations++ == 0) {
        forget_steps(&keeper->by_clock);
        forget_steps(&keeper->by_records);
    }
    mark(&keeper->by_clock, keeper, keeper->recording.seconds);
    if (keeper->has_news && keeper->record_is_fresh)
        mark(&keeper->by_records, keeper, keeper->own_seconds);
    keeper->awaits_record |= keeper->has_news && !keeper->record_is_fresh;
    keeper->has_news = keeper->record_is_fresh = false;
}

static bool see(void *context, const lpmap_record *record) {
    timekeeper *keeper = context;
    const bool is_bound = record->kind == LPMAP_RECORD_BOUND || record->kind == LPMAP_RECORD_LOWER;
    keeper->has_news |= is_bound || record->kind == LPMAP_RECORD_LABELING;
    if (is_bound)
        keeper->now.bound = fmax(keeper->now.bound, record->value);
    else if (record->kind == LPMAP_RECORD_TIME)
        see_time(keeper, record->value);
    else if (record->kind == LPMAP_RECORD_STEP)
        see_step(keeper, record->ends_iteration);
    else if (record->kind == LPMAP_RECORD_LABELING &&
             check_labeling_range(keeper->model, record->labeling, NULL) == LPMAP_OK)
        keeper->now.energy =
            fmin(keeper->now.energy, lpmap_energy(keeper->model, record->labeling));
    return true;
}

/* What came after the last `time` record is timed from there by the clock. */
static const curve *finish(timekeeper *keeper, const lpmap_verdict *verdict) {
    const double clock = keeper->recording.seconds;
    const bool is_late = keeper->awaits_record || (keeper->has_news && !keeper->record_is_fresh);
    if (keeper->now.bound == -INFINITY) /* it shows phi, and claims nothing */
        keeper->now.bound = fmax(keeper->now.bound, verdict->bound);
    mark(&keeper->by_clock, keeper, clock);
    mark(&keeper->by_records, keeper,
         keeper->own_seconds + (is_late ? clock - keeper->clock_then : 0));
    return keeper->has_records ? &keeper->by_records : &keeper->by_clock;
}

static lpmap_status time_and_judge(const entrant *who, timekeeper *keeper, lpmap_error *error) {
    lpmap_entry *entry = who->entry;
    subject_run run = {who->model,
                       who->truth,
                       who->subject,
                       {.time_limit = who->options->time_limit, .watcher = {see, keeper}},
                       .verdict = &who->verdicts[VERDICT_ON_STEPS],
                       .recording = &keeper->recording};
    TRY(verify_subject(&run, NULL, error));
    TRY(curve_hand_over(finish(keeper, run.verdict), entry, error));
    if (strcmp(run.verdict->name, UNNAMED_COMMAND) != 0)
        snprintf(entry->name, sizeof entry->name, "%s", run.verdict->name);
    snprintf(entry->stop, sizeof entry->stop, "%s",
             lpmap_stop_name(keeper->recording.was_cut ? LPMAP_STOP_TIME : LPMAP_STOP_FINISHED));
    entry->has_own_clock = keeper->has_records;
    entry->checked_iterations = entry->end.iteration;
    if (keeper->recording.was_cut && entry->point_count == 0)
        entry_object(entry, LPMAP_ENTRY_INCONCLUSIVE,
                     "it showed no bound and no labeling within the time limit. To decide, raise "
                     "the limit, or flush its output after each iteration");
    if (keeper->recording.was_cut && requires_anything(&who->subject->required))
        entry_object(
            entry, LPMAP_ENTRY_INCONCLUSIVE,
            "it was stopped, and a requirement is about its end. To decide, raise the time limit");
    return LPMAP_OK;
}

lpmap_status enter_command(const entrant *who, lpmap_error *error) {
    timekeeper *keeper = allocate(1, sizeof *keeper);
    if (!keeper)
        return FAIL_MEMORY(error);
    keeper->model = who->model;
    keeper->now = curve_end(&keeper->by_clock);
    lpmap_status status = tape_open(&keeper->recording, error);
    if (status == LPMAP_OK)
        status = time_and_judge(who, keeper, error);
    tape_close(&keeper->recording);
    free(keeper);
    return status;
}
