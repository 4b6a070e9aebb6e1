/* The kinds of model that the theory makes promises about. */
#include "base/sum.h"
#include "model/model.h"

bool model_is_pairwise(const lpmap_model *model) {
    return model->max_arity <= 2;
}

bool model_is_chain(const lpmap_model *model) {
    for (size_t f = 0; f < model->factor_count; f++)
        if (factor_arity(model, f) != 2 ||
            factor_scope(model, f)[1] != factor_scope(model, f)[0] + 1)
            return false;
    return true;
}

/* The finite entries of a row among live columns. */
typedef struct finite_span {
    size_t first, last;
    bool unbroken;
} finite_span;

static finite_span span_of(const double *row, const bool *dead, size_t columns) {
    finite_span span = {LPMAP_NONE, 0, true};
    bool ended = false;
    for (size_t b = 0; b < columns; b++) {
        if (dead[b])
            continue;
        if (isinf(row[b])) {
            ended = span.first != LPMAP_NONE;
        } else {
            span.unbroken &= !ended;
            span.first = min_size(span.first, b);
            span.last = b;
        }
    }
    return span;
}

/* Costs such as w * |a - b| meet the inequality exactly on paper, and only to rounding here. */
static bool squares_are_submodular(const double *upper, const double *lower, const bool *dead,
                                   size_t first, size_t last) {
    for (size_t left = first, right = first + 1; right <= last; right++) {
        if (dead[right])
            continue;
        const double excess = (upper[left] + lower[right]) - (upper[right] + lower[left]);
        const double magnitude =
            fabs(upper[left]) + fabs(lower[right]) + fabs(upper[right]) + fabs(lower[left]);
        if (excess > 2 * ROUNDOFF * magnitude)
            return false;
        left = right;
    }
    return true;
}

/* Neighbouring rows and columns suffice, provided that the finite entries form a band that never
 * moves left: then a rectangle with a finite upper right and lower left is finite throughout. */
static bool edge_is_submodular(const lpmap_model *model, size_t factor) {
    const cost_table *table = factor_table(model, factor);
    const bool *dead_rows = dead_labels(model, factor_scope(model, factor)[0]);
    const bool *dead_columns = dead_labels(model, factor_scope(model, factor)[1]);
    const double *upper = NULL;
    finite_span above = {0, 0, true};
    for (size_t a = 0; a < table->rows; a++) {
        if (dead_rows[a])
            continue;
        const double *lower = table_row(table, a);
        const finite_span span = span_of(lower, dead_columns, table->columns);
        if (!span.unbroken || span.first < above.first || span.last < above.last)
            return false;
        if (upper && !squares_are_submodular(upper, lower, dead_columns, span.first, above.last))
            return false;
        upper = lower;
        above = span;
    }
    return true;
}

/* Recent tables, so that one which many factors share is walked once. A zeroed one is empty. */
enum { RECENT_TABLES = 64 };
typedef struct recent_table {
    const cost_table *table;
    size_t forbidden;
} recent_table;

bool model_is_submodular(const lpmap_model *model) {
    if (model->max_arity > 2 || model->infeasible)
        return false;
    recent_table passed[RECENT_TABLES] = {0};
    for (size_t f = 0; f < model->factor_count; f++) {
        recent_table *recent = &passed[model->factors[f].table % RECENT_TABLES];
        if (recent->table != factor_table(model, f) && !edge_is_submodular(model, f))
            return false;
        if (model->dead_count == 0)
            recent->table = factor_table(model, f);
    }
    return true;
}

static size_t live_label_count(const lpmap_model *model, size_t variable) {
    size_t live = 0;
    for (size_t a = 0; a < label_count(model, variable); a++)
        live += !dead_labels(model, variable)[a];
    return live;
}

double model_labeling_count(const lpmap_model *model) {
    double count = model->infeasible ? 0 : 1;
    for (size_t i = 0; i < model->variable_count; i++)
        count *= (double)live_label_count(model, i);
    return count;
}

size_t model_entry_count(const lpmap_model *model) {
    size_t entries = 0;
    for (size_t term = 0; term < term_count(model); term++)
        entries += term_size(model, term);
    return entries;
}

static size_t count_infinite(const double *costs, size_t count) {
    size_t infinite = 0;
    for (size_t k = 0; k < count; k++)
        infinite += costs[k] == INFINITY;
    return infinite;
}

static size_t count_forbidden(const lpmap_model *model) {
    size_t forbidden = count_infinite(model->unary, total_labels(model));
    recent_table counted[RECENT_TABLES] = {0};
    for (size_t f = 0; f < model->factor_count; f++) {
        const cost_table *table = factor_table(model, f);
        recent_table *recent = &counted[model->factors[f].table % RECENT_TABLES];
        if (recent->table != table) {
            *recent = (recent_table){table, 0};
            const size_t rows = table_has_forbidden(table) ? table->rows : 0;
            for (size_t row = 0; row < rows; row++)
                recent->forbidden += count_infinite(table_row(table, row), table->columns);
        }
        forbidden += recent->forbidden;
    }
    return forbidden;
}

lpmap_summary lpmap_summarize(const lpmap_model *model) {
    lpmap_summary summary = {.variables = model->variable_count,
                             .factors = model->factor_count,
                             .tables = model->table_count,
                             .min_labels = model->max_labels,
                             .max_labels = model->max_labels,
                             .max_arity = model->max_arity,
                             .max_degree = model->max_degree,
                             .entries = model_entry_count(model),
                             .forbidden_entries = count_forbidden(model),
                             .dead_labels = model->dead_count,
                             .typical_cost = model->typical_cost,
                             .infeasible = model->infeasible,
                             .forest = model->forest,
                             .chain = model_is_chain(model),
                             .binary_pairwise = model->max_arity <= 2,
                             .submodular = model_is_submodular(model)};
    for (size_t i = 0; i < model->variable_count; i++) {
        const size_t live = live_label_count(model, i);
        summary.min_labels = min_size(summary.min_labels, label_count(model, i));
        summary.binary_pairwise &= live <= 2;
        summary.log10_labelings += log10((double)live);
    }
    return summary;
}
