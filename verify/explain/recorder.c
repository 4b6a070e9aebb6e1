/* Follows a run's records, and decides where its frames end. */
#include "verify/explain/recorder.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

enum { STEPS_AHEAD_OF_THE_CHOSEN = 20, MOST_SINGLES_ON_A_PAGE = 1000 };

/* Past the single steps, a frame is longer than all before it by this fraction. A frame of a tiny
 * model holds every table, so there are fewer. */
#define GROWTH 0.05
#define GROWTH_IF_TINY 0.25

static void init_moment(moment *state, const lpmap_model *model, pool *memory) {
    *state = (moment){.claim = NAN, .energy = INFINITY};
    POOL_ARRAY(memory, state->phi, model->phi_size);
    POOL_ARRAY(memory, state->labeling, LPMAP_TINY_TERMS);
    index_set_init(&state->moved, memory, model->link_count);
}

static bool begin(recorder *tape) {
    const lpmap_model *model = tape->model;
    init_moment(&tape->open, model, &tape->memory);
    init_moment(&tape->ended, model, &tape->memory);
    index_set_init(&tape->changed, &tape->memory, term_count(model));
    POOL_ARRAY(&tape->memory, tape->least, term_count(model));
    POOL_ARRAY(&tape->memory, tape->new_least, term_count(model));
    POOL_ARRAY(tape->kept, tape->framed_phi, model->phi_size);
    if (tape->memory.failed || tape->kept->failed)
        return false;
    tape->bound = (wide_sum){model->constant, 0};
    for (size_t term = 0; term < term_count(model); term++) {
        tape->least[term] = lpmap_reparametrize(model, NULL, term, NULL);
        sum_add(&tape->bound, tape->least[term]);
    }
    return close_frame(tape, "");
}

/* phi on a dead label means nothing, and stays 0. */
static void set_phi(const lpmap_model *model, moment *state, const lpmap_link *link,
                    const double *values) {
    const bool *dead = dead_labels(model, link->variable);
    for (size_t a = 0; a < label_count(model, link->variable); a++)
        if (!dead[a] && state->phi[link->offset + a] != values[a]) {
            state->phi[link->offset + a] = values[a];
            index_set_add(&state->moved, (size_t)(link - all_links(model)));
        }
}

static void see_labeling(recorder *tape, const size_t *labeling) {
    const double energy = lpmap_energy(tape->model, labeling);
    if (!(energy < tape->open.energy))
        return;
    tape->open.energy = energy;
    if (tape->tiny)
        memcpy(tape->open.labeling, labeling, tape->model->variable_count * sizeof *labeling);
}

static void commit_open_step(recorder *tape) {
    moment *open = &tape->open, *ended = &tape->ended;
    for (size_t k = 0; k < open->moved.count; k++) {
        const lpmap_link *link = link_at(tape->model, open->moved.items[k]);
        set_phi(tape->model, ended, link, open->phi + link->offset);
    }
    if (!isnan(open->claim) || open->moved.count > 0)
        ended->claim = open->claim;
    if (open->energy < ended->energy)
        memcpy(ended->labeling, open->labeling, LPMAP_TINY_TERMS * sizeof *open->labeling);
    ended->energy = open->energy;
    open->claim = NAN;
    index_set_empty(&open->moved);
}

static size_t unframed_steps(const recorder *tape) {
    return tape->steps - tape->history->frames[tape->history->frame_count - 1].last_step;
}

static bool close_unframed_steps(recorder *tape) {
    return unframed_steps(tape) == 0 || close_frame(tape, "");
}

static bool is_single(const recorder *tape, size_t step) {
    return step == tape->step ||
           (step >= tape->first_single && step - tape->first_single < tape->singles &&
            tape->spent < tape->budget / 2);
}

static bool is_long_enough(const recorder *tape) {
    const double growth = tape->tiny ? GROWTH_IF_TINY : GROWTH;
    const size_t length = unframed_steps(tape);
    return tape->spent < tape->budget && length > 1 &&
           (double)length >= growth * (double)(tape->steps - length);
}

static bool end_step(recorder *tape, const lpmap_record *step) {
    const bool single =
        step->failed_checks > tape->failed_checks || is_single(tape, tape->steps + 1);
    tape->failed_checks = step->failed_checks;
    if (single && !close_unframed_steps(tape))
        return false;
    commit_open_step(tape);
    tape->steps++;
    if (!single)
        return !is_long_enough(tape) || close_frame(tape, "");
    char note[sizeof tape->history->frames->note] = "";
    if (step->note && step->term < term_count(tape->model))
        snprintf(note, sizeof note, "%.64s at %s", step->note,
                 lpmap_name_term(tape->model, step->term).text);
    else if (step->note)
        snprintf(note, sizeof note, "%s", step->note);
    return close_frame(tape, note);
}

static bool follow(recorder *tape, const lpmap_record *record) {
    lpmap_history *history = tape->history;
    if (record->kind == LPMAP_RECORD_CLUSTER_PHI || record->kind == LPMAP_RECORD_PART) {
        history->regions_from = history->regions_from ? history->regions_from : tape->steps + 1;
        for (size_t k = 0; k < tape->open.moved.count; k++) { /* they are half of a step */
            const lpmap_link *link = link_at(tape->model, tape->open.moved.items[k]);
            set_phi(tape->model, &tape->open, link, tape->ended.phi + link->offset);
        }
        index_set_empty(&tape->open.moved);
    } else if (record->kind == LPMAP_RECORD_PHI && !tape->model->infeasible &&
               history->regions_from == 0) {
        set_phi(tape->model, &tape->open, record->link, record->values);
    } else if (record->kind == LPMAP_RECORD_BOUND) {
        tape->open.claim = record->value;
    } else if (record->kind == LPMAP_RECORD_LABELING) {
        see_labeling(tape, record->labeling);
    } else if (record->kind == LPMAP_RECORD_START && tape->history->frame_count == 1 &&
               tape->steps == 0) {
        commit_open_step(tape);
        return close_frame(tape, "a warm start");
    } else if (record->kind == LPMAP_RECORD_STEP) {
        return end_step(tape, record);
    }
    return true;
}

static bool see(void *context, const lpmap_record *record) {
    recorder *tape = context;
    if (!tape->memory.failed && !follow(tape, record))
        tape->memory.failed = true;
    return !tape->memory.failed;
}

/* The judge ends a step that the solver left open. */
static bool finish(recorder *tape, const lpmap_verdict *verdict) {
    const lpmap_record last = {
        .kind = LPMAP_RECORD_STEP, .term = LPMAP_NONE, .failed_checks = verdict->violation_count};
    if (tape->memory.failed || (verdict->steps > tape->steps && !see(tape, &last)) ||
        !close_unframed_steps(tape))
        return false;
    const bool phi_is_broken = isnan(verdict->bound);
    tape->history->bound_is_claimed = isnan(verdict->epsilon) && !phi_is_broken;
    if (!isnan(verdict->epsilon))
        tape->history->ending.phi = tape->framed_phi;
    return true;
}

lpmap_status record_subject(const lpmap_explanation *whole, const lpmap_subject *subject,
                            const lpmap_explain_options *options, size_t budget, pool *kept,
                            lpmap_verdict *verdict, lpmap_history *history, lpmap_error *error) {
    const size_t ahead = options->steps > 0 ? 0 : STEPS_AHEAD_OF_THE_CHOSEN;
    recorder tape = {.model = whole->model,
                     .tiny = lpmap_is_tiny(whole->model),
                     .step = options->step,
                     .first_single = max_size(options->step, ahead + 1) - ahead,
                     .singles = options->steps > 0 ? options->steps : MOST_SINGLES_ON_A_PAGE,
                     .budget = options->steps > 0 ? SIZE_MAX : budget,
                     .history = history,
                     .kept = kept};
    lpmap_solve_options watched = options->solving;
    watched.watcher = (lpmap_watcher){see, &tape};
    lpmap_status status = begin(&tape) ? lpmap_verify_subject(whole->model, whole->truth, subject,
                                                              &watched, NULL, verdict, error)
                                       : FAIL_MEMORY(error);
    if (status == LPMAP_OK && !finish(&tape, verdict))
        status = FAIL_MEMORY(error);
    pool_free(&tape.memory);
    return status;
}
