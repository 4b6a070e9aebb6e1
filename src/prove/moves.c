#include "prove/moves.h"

#include <math.h>
#include <stdlib.h>

enum { WORK_PER_MOVE = 48, WORK_PER_NUMBER = 24 };

size_t repeat_offsets(uint32_t *offsets, size_t count, size_t labels, size_t stride) {
    for (size_t k = count; k < count * labels; k++)
        offsets[k] = offsets[k - count] + (uint32_t)stride;
    return count * labels;
}

projection project(const problem *self, scope whole, scope part, uint32_t *room) {
    uint32_t *column_offsets = room, *row_offsets = room + scope_size(self, part);
    projection view = {1, 1, row_offsets, column_offsets};
    row_offsets[0] = column_offsets[0] = 0;
    for (size_t k = whole.arity, unseen = part.arity; k-- > 0;) {
        const size_t labels = self->variables[whole.variables[k]].count;
        const size_t stride = view.rows * view.columns;
        if (unseen > 0 && part.variables[unseen - 1] == whole.variables[k]) {
            view.columns = repeat_offsets(column_offsets, view.columns, labels, stride);
            unseen--;
        } else {
            view.rows = repeat_offsets(row_offsets, view.rows, labels, stride);
        }
    }
    return view;
}

/* Returns scratch for one number a column, beside the view's offsets. */
static limb *prepare(const problem *self, const table *whole, scope part, projection *view) {
    const size_t columns = scope_size(self, part), limbs = columns * problem_width(self);
    const size_t offsets = columns + whole->size / columns;
    limb *numbers = prover_scratch(self->owner, limbs * sizeof(limb) + offsets * sizeof(uint32_t));
    if (numbers)
        *view = project(self, whole->over, part, (uint32_t *)(numbers + limbs));
    self->owner->work += 2 * whole->size + WORK_PER_MOVE;
    return numbers;
}

static void column_minima(size_t width, const limb *costs, projection view, limb *minima) {
    for (size_t c = 0; c < view.columns; c++) {
        const limb *column = costs + view.column_offsets[c] * width, *least = column;
        for (size_t r = 1; r < view.rows; r++) {
            const limb *cost = column + view.row_offsets[r] * width;
            least = fixed_less(width, cost, least) ? cost : least;
        }
        fixed_copy(width, minima + c * width, least);
    }
}

/* Takes a number off each column of `whole`, and adds it to that entry of `part`. */
static void transfer(size_t width, table *whole, table *part, projection view,
                     const limb *numbers) {
    for (size_t r = 0; r < view.rows; r++) {
        limb *row = whole->costs + view.row_offsets[r] * width;
        for (size_t c = 0; c < view.columns; c++)
            fixed_subtract(width, row + view.column_offsets[c] * width, numbers + c * width);
    }
    for (size_t c = 0; c < view.columns; c++)
        fixed_add(width, part->costs + c * width, numbers + c * width);
}

const limb *min_marginal(const problem *self, const table *whole, scope part) {
    projection view;
    limb *minima = prepare(self, whole, part, &view);
    if (minima)
        column_minima(problem_width(self), whole->costs, view, minima);
    return minima;
}

static void record_scope(const problem *self, scope over) {
    script_add(self->proof, over.arity);
    for (size_t k = 0; k < over.arity; k++)
        script_add(self->proof, self->variables[over.variables[k]].name);
}

void record_min_move(const problem *self, scope source, scope target) {
    script_add(self->proof, RECORD_MOVE_MIN);
    record_scope(self, source);
    record_scope(self, target);
}

void record_drop(const problem *self, scope over) {
    script_add(self->proof, RECORD_DROP);
    record_scope(self, over);
}

void move_min(problem *self, table *whole, table *part) {
    projection view;
    limb *minima = prepare(self, whole, part->over, &view);
    if (!minima)
        return;
    record_min_move(self, whole->over, part->over);
    column_minima(problem_width(self), whole->costs, view, minima);
    transfer(problem_width(self), whole, part, view, minima);
    self->owner->work += 2 * whole->size;
    problem_normalize(self, part);
}

void move_all(problem *self, table *source, table *target) {
    const size_t width = problem_width(self);
    const scope shared = source->over.arity < target->over.arity ? source->over : target->over;
    projection view;
    if (prepare(self, target, shared, &view)) {
        record_min_move(self, source->over, target->over);
        for (size_t r = 0; r < view.rows; r++) {
            limb *row = target->costs + view.row_offsets[r] * width;
            for (size_t c = 0; c < view.columns; c++)
                fixed_add(width, row + view.column_offsets[c] * width, source->costs + c * width);
        }
        problem_normalize(self, target);
    }
    free(problem_detach(self, source));
}

void move_numbers(problem *self, table *whole, table *part, const double *numbers) {
    size_t zeros = 0;
    while (zeros < part->size && numbers[zeros] == 0)
        zeros++;
    projection view;
    limb *exact = zeros < part->size ? prepare(self, whole, part->over, &view) : NULL;
    if (!exact)
        return;
    script_add(self->proof, RECORD_MOVE);
    record_scope(self, whole->over);
    record_scope(self, part->over);
    script_add(self->proof, part->size);
    for (size_t c = 0; c < part->size; c++) {
        script_add_number(self->proof, numbers[c]);
        fixed_from_double(&self->owner->scale, numbers[c], exact + c * problem_width(self));
    }
    transfer(problem_width(self), whole, part, view, exact);
    self->owner->work += WORK_PER_NUMBER * part->size;
}

void round_numbers(const problem *self, double *numbers, size_t count, double step) {
    const double grid = ldexp(1, ilogb(fmax(step, self->owner->scale.limb_values[0])));
    for (size_t k = 0; k < count; k++)
        if (fabs(numbers[k]) < 0x1p53 * grid) /* larger ones are multiples already */
            numbers[k] = rint(numbers[k] / grid) * grid;
}

void record_branch(const problem *self, size_t variable, const bool *chosen, bool first) {
    const unknown *split = &self->variables[variable];
    size_t *labels = prover_scratch(self->owner, split->count * sizeof *labels), count = 0;
    for (size_t a = 0; labels && a < split->count; a++)
        if (chosen[a] == first)
            labels[count++] = split->labels[a];
    script_add_branch(self->proof, split->name, labels, count);
    self->owner->branches++;
}

static void keep_entries(problem *self, table *term, size_t variable, const bool *chosen,
                         bool kept) {
    const size_t labels = self->variables[variable].count, width = problem_width(self);
    size_t run = 1; /* of entries with the same label */
    for (size_t k = term->over.arity - 1; term->over.variables[k] != variable; k--)
        run *= self->variables[term->over.variables[k]].count;
    size_t size = 0;
    for (size_t from = 0; from < term->size;)
        for (size_t a = 0; a < labels; a++, from += run)
            for (size_t k = from; chosen[a] == kept && k < from + run; k++)
                fixed_copy(width, term->costs + size++ * width, term->costs + k * width);
    self->owner->work += term->size;
    self->entries -= term->size - size;
    term->size = size;
}

void keep_labels(problem *self, size_t variable, const bool *chosen, bool kept) {
    FOR_EACH_TERM_OF (item, self, variable) {
        keep_entries(self, item->term, variable, chosen, kept);
        problem_normalize(self, item->term);
        problem_enqueue(self, item->term->over);
    }
    unknown *narrowed = &self->variables[variable];
    size_t count = 0;
    for (size_t a = 0; a < narrowed->count; a++)
        if (chosen[a] == kept)
            narrowed->labels[count++] = narrowed->labels[a];
    narrowed->count = count;
}
