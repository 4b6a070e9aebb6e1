#include "lp/export/program.h"

#include "base/error.h"
#include "lp/engine.h"
#include "lp/polytope.h"
#include "model/enumerate.h"

#include <stdlib.h>
#include <string.h>

/* ---- Places: the part of a name that says where in the model it is ---- */

enum { MAX_PLACE = 93 }; /* with its prefix, a name stays under the 100 characters that Clp takes */

typedef struct place {
    char text[MAX_PLACE + 1];
    size_t length; /* past MAX_PLACE once something did not fit */
} place;

static void append(place *name, const char *text) {
    const size_t length = strlen(text);
    if (name->length + length <= MAX_PLACE)
        memcpy(name->text + name->length, text, length + 1);
    name->length += length;
}

/* One of a list in brackets: "first", or "first.second". */
static void add_item(place *name, const char *first, const char *second) {
    append(name, name->length == 0 ? "(" : ",");
    append(name, first);
    if (second) {
        append(name, ".");
        append(name, second);
    }
}

static void add_label(place *name, const tag_list *tags, size_t variable, size_t label) {
    add_item(name, variable_tag(tags, variable), label_tag(tags, variable, label));
}

/* False if the list is too long for a name. Its caller then has numbers stand for it. */
static bool close_list(place *name) {
    append(name, name->length == 0 ? "" : ")");
    return name->length <= MAX_PLACE;
}

static place link_place(const tag_list *tags, const lpmap_link *link, size_t label) {
    place name = {0};
    add_label(&name, tags, link->variable, label);
    for (size_t k = 0; k < factor_arity(tags->model, link->factor); k++)
        if (k != link->position)
            add_item(&name, variable_tag(tags, factor_scope(tags->model, link->factor)[k]), NULL);
    if (!close_list(&name))
        snprintf(name.text, sizeof name.text, "(%s.%s,#%zu)", variable_tag(tags, link->variable),
                 label_tag(tags, link->variable, label), link->factor);
    return name;
}

static place entry_place(const tag_list *tags, size_t term, const entry_cursor *entry) {
    place name = {0};
    for (size_t k = 0; k < entry->arity; k++)
        add_label(&name, tags, term_variable(tags->model, term, k), entry->labels[k]);
    if (!close_list(&name))
        snprintf(name.text, sizeof name.text, "(#%zu.%zu)", term_factor(tags->model, term),
                 entry->index);
    return name;
}

/* Labels (may be NULL), and then the block that they are about. */
static place block_place(const tag_list *tags, lpmap_scope over, const size_t *labels, size_t index,
                         size_t fallback) {
    place name = {0};
    char number[32];
    for (size_t k = 0; labels && k < over.arity; k++)
        add_label(&name, tags, over.variables[k], labels[k]);
    snprintf(number, sizeof number, "@%zu", index);
    add_item(&name, number, NULL);
    if (!close_list(&name))
        snprintf(name.text, sizeof name.text, "(@%zu.%zu)", index, fallback);
    return name;
}

static place labeling_place(const tag_list *tags, const size_t *labeling, size_t number) {
    place name = {0};
    for (size_t i = 0; i < tags->model->variable_count && name.length <= MAX_PLACE; i++)
        add_item(&name, label_tag(tags, i, labeling[i]), NULL);
    if (!close_list(&name))
        snprintf(name.text, sizeof name.text, "(#%zu)", number);
    return name;
}

/* ---- Lines ---- */

/* With room for the constant. */
static lpmap_status make_room(program *lp, size_t rows, size_t columns, size_t nonzeros,
                              lpmap_error *error) {
    enum { TYPICAL_PLACE = 40 }; /* bytes, with the spare room of a growing array */
    const size_t bytes =
        (rows + columns) * (sizeof(line) + TYPICAL_PLACE) + 2 * nonzeros * sizeof(nonzero);
    TRY(engine_check_memory(columns, (double)bytes, error));
    POOL_ARRAY(&lp->memory, lp->rows.lines, rows + 1);
    POOL_ARRAY(&lp->memory, lp->columns.lines, columns + 1);
    POOL_ARRAY(&lp->memory, lp->rows.nonzeros, nonzeros + 1);
    POOL_ARRAY(&lp->memory, lp->columns.nonzeros, nonzeros + 1);
    return tags_init(&lp->tags, lp->model, &lp->memory) ? LPMAP_OK : FAIL_MEMORY(error);
}

static size_t keep_place(program *lp, const char *text) {
    const size_t start = lp->places_size, size = strlen(text) + 1;
    if (RESERVE(lp->places, lp->places_capacity, start + size)) {
        memcpy(lp->places + start, text, size);
        lp->places_size += size;
    } else {
        lp->memory.failed = true;
    }
    return start;
}

static void set_row(program *lp, size_t row, line_kind kind, const char *text, double value) {
    lp->rows.lines[row] = (line){.kind = kind, .place = keep_place(lp, text), .value = value};
    lp->rows.count++;
}

static void add_column(program *lp, line_kind kind, const char *text, double cost) {
    lp->columns.lines[lp->columns.count++] =
        (line){kind, false, keep_place(lp, text), cost, lp->columns.nonzero_count, .count = 0};
}

/* To the last column. */
static void add_nonzero(program *lp, size_t row, double coefficient) {
    lp->columns.nonzeros[lp->columns.nonzero_count++] = (nonzero){row, coefficient};
    lp->columns.lines[lp->columns.count - 1].count++;
    lp->rows.lines[row].count++;
}

/* An infinite constant is left out of its row, which then reads 0 = 1. */
static void add_constant(program *lp) {
    const double constant = lp->model->constant;
    set_row(lp, lp->rows.count, ROW_CONSTANT, "", 1);
    add_column(lp, COLUMN_CONSTANT, "", isfinite(constant) ? constant : 0);
    if (isfinite(constant))
        add_nonzero(lp, lp->rows.count - 1, 1);
    lp->has_constant = true;
}

static void fill_rows(program *lp) {
    line_set *rows = &lp->rows;
    for (line *row = rows->lines; row < rows->lines + rows->count; row++) {
        row->first = rows->nonzero_count;
        rows->nonzero_count += row->count;
        row->count = 0;
    }
    FOR_EACH_LINE (column, &lp->columns)
        for (size_t k = column->first; k < column->first + column->count; k++) {
            const nonzero *entry = &lp->columns.nonzeros[k];
            line *row = &rows->lines[entry->crossing];
            rows->nonzeros[row->first + row->count++] =
                (nonzero){(size_t)(column - lp->columns.lines), entry->coefficient};
        }
}

static lpmap_status check_size(const program *lp, double columns, size_t limit,
                               lpmap_error *error) {
    const bool is_latex = lp->options.format == LPMAP_EXPORT_LATEX;
    if (is_latex)
        limit = LPMAP_MAX_LATEX_COLUMNS;
    if (columns <= (double)limit)
        return LPMAP_OK;
    return FAIL(error, LPMAP_ERROR_LIMIT, "the LP has %s%.10g columns%s, past the limit of %zu%s",
                isinf(columns) ? "over " : "", lesser(columns, 1e308),
                is_marginal(lp) ? ", one for each labeling" : "", limit,
                is_latex ? " for LaTeX" : "");
}

/* ---- The local polytope ---- */

static void add_variable_rows(program *lp, const polytope *local, size_t variable) {
    place name = {0};
    add_item(&name, variable_tag(&lp->tags, variable), NULL);
    close_list(&name);
    set_row(lp, variable, ROW_SUM, name.text, 1);
    FOR_EACH_LINK (link, lp->model, variable) {
        if (local->own && !counts_link(local->own, link))
            continue;
        /* The first variable's rows give the factor's sum. */
        bool is_implied = link->position > 0 && !local->own;
        FOR_EACH_ENTRY (label, lp->model, variable) {
            const size_t row = local->row_of_phi[link->offset + label->index];
            name = link_place(&lp->tags, link, label->index);
            set_row(lp, row, ROW_AGREE, name.text, 0);
            lp->rows.lines[row].is_implied = is_implied;
            lp->rows.lines[row].entry = link->offset + label->index;
            is_implied = false;
        }
    }
}

static void add_entry(void *context, const lp_column *column) {
    program *lp = context;
    const bool is_term = column->term < term_count(lp->model);
    const place name = is_term
                           ? entry_place(&lp->tags, column->term, column->entry)
                           : block_place(&lp->tags, lp->own->blocks[column->term].over,
                                         column->entry->labels, column->term, column->entry->index);
    add_column(lp, is_term ? COLUMN_MU : COLUMN_CLIQUE, name.text, column->entry->cost);
    lp->columns.lines[lp->columns.count - 1].term = column->term;
    lp->columns.lines[lp->columns.count - 1].entry = column->entry->index;
    for (size_t k = 0; k < column->count; k++)
        add_nonzero(lp, column->rows[k], column->coefficients[k]);
}

static lpmap_status build_local(program *lp, lpmap_error *error) {
    polytope local = polytope_measure(lp->model);
    TRY(check_size(lp, (double)local.columns, LPMAP_MAX_LP_COLUMNS, error));
    TRY(make_room(lp, local.rows, local.columns, local.nonzeros, error));
    const lpmap_status status = polytope_number_rows(&local, error);
    if (status == LPMAP_OK) {
        for (size_t i = 0; i < lp->model->variable_count; i++)
            add_variable_rows(lp, &local, i);
        polytope_visit_columns(&local, add_entry, lp);
    }
    polytope_free(&local);
    return status;
}

/* ---- The polytope of a solver's links ---- */

static void add_tie_rows(program *lp, const polytope *whole, const block_tie *tie) {
    const size_t named = tie->joins_cliques ? tie->lower : tie->upper;
    FOR_EACH_CELL (at, lp->model, tie->over) {
        const size_t row = whole->row_of_place[tie->first_place + at->index];
        if (row != LPMAP_NONE)
            set_row(lp, row, tie->joins_cliques ? ROW_JOIN : ROW_LINK,
                    block_place(&lp->tags, tie->over, at->labels, named, row).text, 0);
    }
}

static lpmap_status add_blocks(program *lp, const polytope *whole, lpmap_error *error) {
    const block_list *own = whole->own;
    TRY(check_size(lp, (double)whole->columns, LPMAP_MAX_LP_COLUMNS, error));
    TRY(make_room(lp, whole->rows, whole->columns, whole->nonzeros, error));
    if (!POOL_ARRAY(&lp->memory, lp->owners, own->count))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < lp->model->variable_count; i++)
        add_variable_rows(lp, whole, i);
    for (size_t index = lp->model->variable_count; index < own->count; index++) {
        if (whole->row_of_block[index] != LPMAP_NONE)
            set_row(lp, whole->row_of_block[index], ROW_SUM,
                    block_place(&lp->tags, own->blocks[index].over, NULL, index, 0).text, 1);
        lp->owners[index] = own->blocks[index].region;
    }
    lp->block_count = own->count;
    for (size_t k = 0; k < own->tie_count; k++)
        add_tie_rows(lp, whole, &own->ties[k]);
    polytope_visit_columns(whole, add_entry, lp);
    return LPMAP_OK;
}

static lpmap_status build_linked(program *lp, lpmap_error *error) {
    block_list own;
    polytope whole = {0};
    lp->own = &own;
    lpmap_status status = blocks_init(&own, lp->options.links, SIZE_MAX, error);
    if (status == LPMAP_OK)
        status = polytope_of_blocks(&whole, &own, error);
    if (status == LPMAP_OK)
        status = add_blocks(lp, &whole, error);
    lp->own = NULL;
    polytope_free(&whole);
    blocks_free(&own);
    return status;
}

/* ---- The marginal polytope ---- */

static void add_labeling(void *context, const size_t *labeling, wide_sum energy) {
    program *lp = context;
    const place name = labeling_place(&lp->tags, labeling, lp->columns.count);
    add_column(lp, COLUMN_LABELING, name.text, sum_value(energy));
    add_nonzero(lp, 0, 1);
}

static lpmap_status build_marginal(program *lp, lpmap_error *error) {
    const double labelings = lp->model->infeasible ? 0 : model_labeling_count(lp->model);
    TRY(check_size(lp, labelings, LPMAP_MAX_MARGINAL_LABELINGS, error));
    TRY(make_room(lp, 1, (size_t)labelings, (size_t)labelings, error));
    set_row(lp, 0, ROW_SUM, "", 1);
    stage unlimited = stage_begin("export", 0, (lpmap_monitor){0});
    return labelings > 0 ? enumerate_labelings(lp->model, &unlimited, add_labeling, lp, error)
                         : LPMAP_OK;
}

lpmap_status program_build(program *lp, const lpmap_model *model, lpmap_export_options options,
                           lpmap_error *error) {
    *lp = (program){.model = model, .options = options};
    lp->has_cap = is_integer(lp) && lpmap_bound_may_bind(model);
    if (options.links)
        TRY(build_linked(lp, error));
    else
        TRY(is_marginal(lp) ? build_marginal(lp, error) : build_local(lp, error));
    if (model->constant != 0 || lp->columns.count == 0)
        add_constant(lp);
    fill_rows(lp);
    return lp->memory.failed ? FAIL_MEMORY(error) : LPMAP_OK;
}

void program_free(program *lp) {
    free(lp->places);
    pool_free(&lp->memory);
}
