#include "verify/proof/check_view.h"

/* A variable with several labels left. The stride counts words. */
typedef struct axis {
    const size_t *ranks;
    size_t count, stride;
} axis;

typedef struct view {
    const word *start;
    size_t width, axis_count;
    axis axes[LPMAP_PROOF_MAX_ARITY]; /* the fastest first */
} view;

bool view_is_whole(const check_state *state, const check_term *term) {
    for (size_t k = 0; k < term->arity; k++)
        if (state->gone_until[state->scopes[term->first + k]] > term->table.gone_count)
            return false;
    return true;
}

/* Returns how many of the variable's labels the table has. */
static size_t rank_labels(const check_state *state, size_t variable, const check_table *table) {
    const size_t *first = state->model->first_label + variable;
    const size_t gone_count = min_size(table->gone_count, state->gone_until[variable]);
    ranking *known = &state->rankings[variable];
    if (known->is_known && known->gone_count == gone_count)
        return known->labels;
    *known = (ranking){true, gone_count, 0};
    for (size_t label = first[0], left = first[0]; label < first[1]; label++) {
        if (!state->is_gone[label])
            state->ranks[left++] = known->labels;
        known->labels += !state->is_gone[label] || state->gone_before[label] >= gone_count;
    }
    return known->labels;
}

static void find_view(const check_state *state, const check_term *term, view *found) {
    found->start = term->table.entries;
    found->width = state->format.width;
    found->axis_count = 0;
    for (size_t k = term->arity, stride = found->width; k-- > 0;) {
        const size_t variable = state->scopes[term->first + k];
        const size_t labels = rank_labels(state, variable, &term->table);
        const axis along = {state->ranks + state->model->first_label[variable],
                            state->left_count[variable], stride};
        if (along.count > 1 || (k == 0 && found->axis_count == 0))
            found->axes[found->axis_count++] = along;
        else
            found->start += along.ranks[0] * stride;
        stride *= labels;
    }
}

static word *copy_along(const view *from, const axis *along, const word *start, word *to) {
    for (size_t k = 0; k < along->count; k++) {
        const word *entry = start + along->ranks[k] * along->stride;
        if (along > from->axes) {
            to = copy_along(from, along - 1, entry, to);
        } else {
            exact_copy(to, entry, from->width);
            to += from->width;
        }
    }
    return to;
}

void view_copy(const check_state *state, const check_term *term, word *to) {
    view left;
    find_view(state, term, &left);
    copy_along(&left, &left.axes[left.axis_count - 1], left.start, to);
}

/* Each search returns whether the floor was met. */
static bool search_line(const view *in, const axis *along, const word *start, const word *floor,
                        word *least) {
    for (size_t k = 0; k < along->count; k++) {
        const word *entry = start + along->ranks[k] * along->stride;
        if (!exact_is_less(entry, least, in->width))
            continue;
        exact_copy(least, entry, in->width);
        if (!exact_is_less(floor, least, in->width))
            return true;
    }
    return false;
}

static bool search_along(const view *in, const axis *along, const word *start, const word *floor,
                         word *least) {
    if (along == in->axes)
        return search_line(in, along, start, floor, least);
    for (size_t k = 0; k < along->count; k++)
        if (search_along(in, along - 1, start + along->ranks[k] * along->stride, floor, least))
            return true;
    return false;
}

/* What an elimination leaves has its floor on every line along the eliminated variable. */
static bool search_from_corner(const view *in, const word *floor, word *least) {
    const word *corner = in->start;
    for (size_t k = 0; k < in->axis_count; k++)
        corner += in->axes[k].ranks[0] * in->axes[k].stride;
    for (const axis *along = in->axes; along < in->axes + in->axis_count; along++)
        if (search_line(in, along, corner - along->ranks[0] * along->stride, floor, least))
            return true;
    return false;
}

void view_least(const check_state *state, const check_term *term, const word *floor, word *least) {
    view left;
    find_view(state, term, &left);
    if (left.axis_count == 0) {
        exact_copy(least, left.start, left.width);
        return;
    }
    exact_copy(least, floor, left.width);
    exact_set_infinite(least, left.width);
    if (left.axis_count < 3 || !search_from_corner(&left, floor, least))
        search_along(&left, &left.axes[left.axis_count - 1], left.start, floor, least);
}
