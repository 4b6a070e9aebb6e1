/* Graph matching. Each left point is a variable, whose labels are its assignments in the order of
 * their right points, and last "none". */
#include <lpmap/automata.h>

#include "io/reading.h"

#include <math.h>
#include <stdlib.h>

typedef struct assignment {
    size_t id, left, right, label, line;
    size_t rivals_barred; /* for its right point, by the tables of edges */
    double cost;
} assignment;

typedef struct coupling {
    size_t ends[2]; /* assignments at first, and then their left points, ascending */
    size_t labels[2];
    size_t line;
    double cost;
} coupling;

typedef struct dd_reader {
    scanner *text;
    lpmap_builder *builder;
    size_t lefts, rights, promised_assignments, promised_couplings;
    assignment *assignments;
    coupling *couplings;
    size_t assignment_count, assignment_capacity, coupling_count, coupling_capacity;
    double *costs;
    int64_t *weights;
    size_t *scope;
    size_t cost_capacity, weight_capacity, scope_capacity;
} dd_reader;

/* ---- The lines ---- */

static lpmap_status read_assignment(dd_reader *reader) {
    scanner *text = reader->text;
    assignment next = {.line = text->line};
    TRY(line_index(text, "an assignment", reader->promised_assignments, &next.id));
    TRY(line_index(text, "a left point", reader->lefts, &next.left));
    TRY(line_index(text, "a right point", reader->rights, &next.right));
    TRY(line_cost(text, "a cost", &next.cost));
    if (!RESERVE(reader->assignments, reader->assignment_capacity, reader->assignment_count + 1))
        return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
    reader->assignments[reader->assignment_count++] = next;
    return line_ends(text);
}

static lpmap_status read_coupling(dd_reader *reader) {
    scanner *text = reader->text;
    coupling next = {.line = text->line};
    TRY(line_index(text, "an assignment", reader->promised_assignments, &next.ends[0]));
    TRY(line_index(text, "an assignment", reader->promised_assignments, &next.ends[1]));
    TRY(line_cost(text, "a cost", &next.cost));
    if (!RESERVE(reader->couplings, reader->coupling_capacity, reader->coupling_count + 1))
        return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
    reader->couplings[reader->coupling_count++] = next;
    return line_ends(text);
}

static lpmap_status read_line(dd_reader *reader) {
    static const char *const geometry[] = {"i0", "i1", "n0", "n1", NULL};
    scanner *text = reader->text;
    if (token_is(text, "a") || token_is(text, "e"))
        return token_is(text, "a") ? read_assignment(reader) : read_coupling(reader);
    if (lpmap_find_word(geometry, text->token) < 0)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "a line starts with a, e, i0, i1, n0, n1 or c, not '%s'",
                         token_shown(text).text);
    scan_past(text, '\n');
    return LPMAP_OK;
}

static lpmap_status read_lines(dd_reader *reader) {
    scanner *text = reader->text;
    if (!token_is(text, "p"))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "a matching of two graphs starts with 'p' and four counts, not '%s'",
                         token_shown(text).text);
    TRY(scan_count(text, "the number of left points", LPMAP_MAX_VARIABLES, &reader->lefts));
    TRY(scan_size(text, "the number of right points", &reader->rights));
    TRY(scan_size(text, "the number of assignments", &reader->promised_assignments));
    TRY(scan_size(text, "the number of edges", &reader->promised_couplings));
    TRY(scan_next(text));
    while (text->token[0]) {
        TRY(read_line(reader));
        TRY(scan_next(text));
    }
    if (reader->assignment_count != reader->promised_assignments ||
        reader->coupling_count != reader->promised_couplings)
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT,
            "the header promises %zu assignments and %zu edges, but the file has %zu and %zu",
            reader->promised_assignments, reader->promised_couplings, reader->assignment_count,
            reader->coupling_count);
    return LPMAP_OK;
}

/* ---- The model ---- */

static int compare_triples(const size_t a[3], const size_t b[3]) {
    const size_t k = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return compare_sizes(a + k, b + k);
}

static int by_left(const void *first, const void *second) {
    const assignment *a = first, *b = second;
    return compare_triples((size_t[]){a->left, a->right, a->id},
                           (size_t[]){b->left, b->right, b->id});
}

static int by_right(const void *first, const void *second) {
    const assignment *a = first, *b = second;
    return compare_triples((size_t[]){a->right, a->left, a->id},
                           (size_t[]){b->right, b->left, b->id});
}

static int by_ends(const void *first, const void *second) {
    const coupling *a = first, *b = second;
    return compare_triples((size_t[]){a->ends[0], a->ends[1], a->line},
                           (size_t[]){b->ends[0], b->ends[1], b->line});
}

static void sort_assignments(dd_reader *reader, int (*order)(const void *, const void *)) {
    if (reader->assignment_count > 0)
        qsort(reader->assignments, reader->assignment_count, sizeof *reader->assignments, order);
}

static lpmap_status zero_costs(dd_reader *reader, size_t count, lpmap_error *error) {
    TRY(builder_afford(reader->builder, count, error));
    if (!RESERVE(reader->costs, reader->cost_capacity, count))
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < count; k++)
        reader->costs[k] = 0;
    return LPMAP_OK;
}

static lpmap_status add_left_point(dd_reader *reader, size_t left, size_t *next,
                                   lpmap_error *error) {
    size_t count = 0;
    while (*next + count < reader->assignment_count &&
           reader->assignments[*next + count].left == left)
        count++;
    TRY(lpmap_builder_add_variables(reader->builder, 1, count + 1, error));
    TRY(zero_costs(reader, count + 1, error));
    for (size_t a = 0; a < count; a++) {
        assignment *own = &reader->assignments[(*next)++];
        char name[32];
        snprintf(name, sizeof name, "r%zu", own->right);
        TRY(lpmap_builder_name_label(reader->builder, left, a, name, error));
        own->label = a;
        reader->costs[a] = own->cost;
    }
    TRY(lpmap_builder_name_label(reader->builder, left, count, "none", error));
    return lpmap_builder_add_costs(reader->builder, 1, &left, reader->costs, error);
}

static lpmap_status resolve_couplings(dd_reader *reader, lpmap_error *error) {
    sort_assignments(reader, compare_sizes); /* by their first field */
    for (size_t k = 1; k < reader->assignment_count; k++)
        if (reader->assignments[k].id == reader->assignments[k - 1].id) {
            reader->text->line = reader->assignments[k].line;
            return FAIL(error, LPMAP_ERROR_INPUT, "two assignments have the id %zu",
                        reader->assignments[k].id);
        }
    for (size_t k = 0; k < reader->coupling_count; k++) {
        coupling *edge = &reader->couplings[k];
        const assignment *a = &reader->assignments[edge->ends[0]],
                         *b = &reader->assignments[edge->ends[1]];
        const assignment *lower = a->left < b->left ? a : b, *upper = lower == a ? b : a;
        *edge = (coupling){
            {lower->left, upper->left}, {lower->label, upper->label}, edge->line, edge->cost};
    }
    if (reader->coupling_count > 0)
        qsort(reader->couplings, reader->coupling_count, sizeof *reader->couplings, by_ends);
    return LPMAP_OK;
}

/* Its first assignment, while they are sorted by their left points. */
static assignment *assignments_of(const dd_reader *reader, size_t left) {
    return reader->assignments + builder_model(reader->builder)->first_label[left] - left;
}

/* A table that is there anyway says at no cost that its two points cannot share a right one. */
static void bar_rivals(const dd_reader *reader, const size_t *ends, const size_t *shape) {
    assignment *first = assignments_of(reader, ends[0]), *second = assignments_of(reader, ends[1]);
    for (size_t a = 0; a + 1 < shape[0]; a++)
        for (size_t b = 0; b + 1 < shape[1]; b++)
            if (first[a].right == second[b].right) {
                reader->costs[a * shape[1] + b] = INFINITY;
                first[a].rivals_barred++;
                second[b].rivals_barred++;
            }
}

/* Two assignments of one left point are never both taken, unless they are the same. */
static lpmap_status add_couplings(dd_reader *reader, size_t *next, lpmap_error *error) {
    const size_t *ends = reader->couplings[*next].ends, arity = ends[0] == ends[1] ? 1 : 2;
    size_t shape[LPMAP_MAX_ARITY], size;
    reader->text->line = reader->couplings[*next].line;
    TRY(builder_check_scope(reader->builder, arity, ends, shape, &size, error));
    TRY(zero_costs(reader, size, error));
    for (; *next < reader->coupling_count; ++*next) {
        const coupling *edge = &reader->couplings[*next];
        if (edge->ends[0] != ends[0] || edge->ends[1] != ends[1])
            break;
        if (arity == 2 || edge->labels[0] == edge->labels[1])
            reader->costs[(arity == 2 ? edge->labels[0] * shape[1] : 0) + edge->labels[1]] +=
                edge->cost;
    }
    if (arity == 2)
        bar_rivals(reader, ends, shape);
    return lpmap_builder_add_costs(reader->builder, arity, ends, reader->costs, error);
}

static lpmap_status add_right_point(dd_reader *reader, size_t *next, lpmap_error *error) {
    const size_t right = reader->assignments[*next].right;
    size_t arity = 0, first = 0, total = 0, count = 0, barred = 0;
    for (; *next < reader->assignment_count && reader->assignments[*next].right == right; ++*next) {
        const assignment *own = &reader->assignments[*next];
        if (arity == 0 || reader->scope[arity - 1] != own->left) {
            first = total;
            total += label_count(builder_model(reader->builder), own->left);
            TRY(builder_spend(reader->builder, total - first, error));
            if (!RESERVE(reader->scope, reader->scope_capacity, arity + 1) ||
                !RESERVE(reader->weights, reader->weight_capacity, total))
                return FAIL_MEMORY(error);
            reader->scope[arity++] = own->left;
            memset(reader->weights + first, 0, (total - first) * sizeof *reader->weights);
        }
        reader->weights[first + own->label] = 1;
        barred += own->rivals_barred;
        count++;
    }
    if (arity < 2 || barred == count * (count - 1))
        return LPMAP_OK;
    char name[32];
    snprintf(name, sizeof name, "r%zu_once", right);
    TRY(lpmap_builder_begin_function(reader->builder, name, error));
    TRY(lpmap_builder_add_sum(reader->builder, (lpmap_scope){arity, reader->scope},
                              &(lpmap_sum_rule){reader->weights, .most = 1, .cost = INFINITY},
                              error));
    return lpmap_builder_begin_function(reader->builder, NULL, error);
}

static lpmap_status add_matching(dd_reader *reader, lpmap_error *error) {
    enum { COSTS_A_POINT = 16 };
    TRY(builder_spend(reader->builder, COSTS_A_POINT * reader->lefts, error));
    sort_assignments(reader, by_left);
    for (size_t left = 0, next = 0; left < reader->lefts; left++)
        TRY(add_left_point(reader, left, &next, error));
    TRY(resolve_couplings(reader, error));
    sort_assignments(reader, by_left);
    for (size_t next = 0; next < reader->coupling_count;)
        TRY(add_couplings(reader, &next, error));
    sort_assignments(reader, by_right);
    for (size_t next = 0; next < reader->assignment_count;)
        TRY(add_right_point(reader, &next, error));
    return LPMAP_OK;
}

static lpmap_status read_dd(scanner *text, void *context) {
    dd_reader reader = {.text = text, .builder = ((const reading *)context)->builder};
    lpmap_status status = read_lines(&reader);
    if (status == LPMAP_OK)
        status = scan_locate(text, add_matching(&reader, text->error));
    free(reader.assignments);
    free(reader.couplings);
    free(reader.costs);
    free(reader.weights);
    free(reader.scope);
    return status;
}

lpmap_status parse_dd(scanner *text, void *context) {
    return read_model_text(text, context, read_dd);
}
