/* What a frame holds: the moves of phi since the last one, and the tables that they changed. */
#include "verify/explain/recorder.h"
#include "verify/explain/tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of a model that is not tiny. */
enum { TERMS_OF_A_STEP = 8, TERMS_OF_A_JUMP = 4, LONGEST_ROW = 128, LONGEST_SIDE = 8 };

/* The keys and names around the numbers, counted as numbers. */
enum { FRAME_COST = 8, ITEM_COST = 4 };

static double *keep_numbers(recorder *tape, size_t count) {
    tape->spent += count;
    return pool_allocate(tape->kept, count, sizeof(double));
}

static void update_bound(recorder *tape) {
    const lpmap_model *model = tape->model;
    for (size_t k = 0; k < tape->ended.moved.count; k++) {
        const lpmap_link *link = link_at(model, tape->ended.moved.items[k]);
        index_set_add(&tape->changed, link->variable);
        index_set_add(&tape->changed, factor_term(model, link->factor));
    }
    for (size_t k = 0; k < tape->changed.count; k++) {
        const size_t term = tape->changed.items[k];
        tape->new_least[term] = lpmap_reparametrize(model, tape->ended.phi, term, NULL);
        sum_add(&tape->bound, -tape->least[term]);
        sum_add(&tape->bound, tape->new_least[term]);
    }
}

static double effect(const recorder *tape, size_t term) {
    const double size = fabs(tape->new_least[term] - tape->least[term]);
    return isnan(size) ? INFINITY : size;
}

static int by_value(const void *a, const void *b) {
    const size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

/* Brings the terms of the greatest effect to the front, in the model's order. */
static void choose_terms(recorder *tape, size_t count) {
    size_t *terms = tape->changed.items;
    for (size_t place = 0; place < count && count < tape->changed.count; place++) {
        size_t best = place;
        for (size_t k = place + 1; k < tape->changed.count; k++)
            if (effect(tape, terms[k]) > effect(tape, terms[best]))
                best = k;
        const size_t chosen = terms[best];
        terms[best] = terms[place];
        terms[place] = chosen;
    }
    qsort(terms, count, sizeof *terms, by_value);
}

static bool is_readable(const lpmap_model *model, size_t term) {
    const size_t size = term_size(model, term), arity = term_arity(model, term);
    const size_t columns = label_count(model, term_variable(model, term, arity - 1));
    return arity == 1 ? size <= LONGEST_ROW : max_size(columns, size / columns) <= LONGEST_SIDE;
}

static lpmap_change describe_change(recorder *tape, size_t term, bool with_tables) {
    const lpmap_model *model = tape->model;
    lpmap_change change = {term, tape->least[term], tape->new_least[term], NULL, NULL};
    tape->spent += ITEM_COST;
    if (!tape->tiny && !(with_tables && is_readable(model, term)))
        return change;
    const size_t size = term_size(model, term);
    double *tables = keep_numbers(tape, 2 * size);
    if (!tables)
        return change;
    if (tape->tiny) /* a page takes the table before from the frames before */
        tape->spent -= size;
    lpmap_reparametrize(model, tape->framed_phi, term, tables);
    lpmap_reparametrize(model, tape->ended.phi, term, tables + size);
    change.before = tables;
    change.after = tables + size;
    return change;
}

static lpmap_move describe_move(recorder *tape, const lpmap_link *link) {
    const size_t labels = label_count(tape->model, link->variable);
    double *amount = keep_numbers(tape, 2 * labels);
    tape->spent += ITEM_COST;
    for (size_t a = 0; amount && a < labels; a++) {
        const double from = tape->framed_phi[link->offset + a];
        const double to = tape->ended.phi[link->offset + a];
        const double magnitude = fabs(from) + fabs(to) + tape->model->fine_cost;
        amount[a] = without_rounding(tape->model, to - from, magnitude);
        amount[labels + a] = without_rounding(tape->model, to, magnitude);
    }
    return (lpmap_move){link, amount, amount ? amount + labels : NULL};
}

static bool is_chosen(const recorder *tape, const lpmap_frame *frame, size_t term) {
    return bsearch(&term, tape->changed.items, frame->change_count, sizeof term, by_value) != NULL;
}

static void keep_moves(recorder *tape, lpmap_frame *frame) {
    const lpmap_model *model = tape->model;
    const index_set *moved = &tape->ended.moved;
    const size_t most = tape->tiny ? moved->count : min_size(moved->count, TERMS_OF_A_STEP);
    lpmap_move *moves = pool_allocate(tape->kept, most, sizeof *moves);
    for (size_t k = 0; moves && k < moved->count && frame->move_count < most; k++) {
        const lpmap_link *link = link_at(model, moved->items[k]);
        if (label_count(model, link->variable) <= LONGEST_ROW &&
            is_chosen(tape, frame, link->variable) &&
            is_chosen(tape, frame, factor_term(model, link->factor)))
            moves[frame->move_count++] = describe_move(tape, link);
    }
    frame->moves = moves;
}

static void keep_details(recorder *tape, lpmap_frame *frame) {
    const bool single = frame->first_step == frame->last_step;
    const size_t most = tape->tiny ? LPMAP_TINY_TERMS : single ? TERMS_OF_A_STEP : TERMS_OF_A_JUMP;
    const size_t count = min_size(tape->changed.count, most);
    lpmap_change *changes = pool_allocate(tape->kept, count, sizeof *changes);
    if (!changes)
        return;
    choose_terms(tape, count);
    for (size_t k = 0; k < count; k++)
        changes[k] = describe_change(tape, tape->changed.items[k], single);
    frame->changes = changes;
    frame->change_count = count;
    if (single || tape->tiny)
        keep_moves(tape, frame);
}

static const size_t *keep_labeling(recorder *tape) {
    const size_t count = tape->model->variable_count;
    size_t *labeling = pool_allocate(tape->kept, count, sizeof *labeling);
    return labeling ? memcpy(labeling, tape->ended.labeling, count * sizeof *labeling) : NULL;
}

static void move_on(recorder *tape) {
    for (size_t k = 0; k < tape->ended.moved.count; k++) {
        const lpmap_link *link = link_at(tape->model, tape->ended.moved.items[k]);
        memcpy(tape->framed_phi + link->offset, tape->ended.phi + link->offset,
               label_count(tape->model, link->variable) * sizeof(double));
    }
    for (size_t k = 0; k < tape->changed.count; k++)
        tape->least[tape->changed.items[k]] = tape->new_least[tape->changed.items[k]];
    index_set_empty(&tape->ended.moved);
    index_set_empty(&tape->changed);
    tape->spent += FRAME_COST;
}

bool close_frame(recorder *tape, const char *note) {
    lpmap_history *history = tape->history;
    if (!RESERVE(history->frames, tape->capacity, history->frame_count + 1))
        return false;
    const size_t index = history->frame_count++;
    lpmap_frame *frame = &history->frames[index];
    update_bound(tape);
    *frame = (lpmap_frame){
        .first_step = index > 0 ? min_size(frame[-1].last_step + 1, tape->steps) : 0,
        .last_step = tape->steps,
        .bound = without_rounding(tape->model, sum_value(tape->bound), tape->model->fine_cost),
        .claim = tape->ended.claim,
        .energy = tape->ended.energy,
        .changed_terms = tape->changed.count};
    if (frame->first_step == frame->last_step)
        snprintf(frame->note, sizeof frame->note, "%s", note);
    if (tape->tiny && index > 0 && frame->energy < frame[-1].energy)
        frame->labeling = keep_labeling(tape);
    keep_details(tape, frame);
    move_on(tape);
    return !tape->kept->failed;
}
