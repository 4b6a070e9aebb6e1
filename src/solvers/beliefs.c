#include "solvers/beliefs.h"

#include <stdlib.h>

static bool needs(belief_book *book, bool condition) {
    book->run->memory.failed |= !condition;
    return !book->run->memory.failed;
}

static void sum_table(belief_book *book, size_t index) {
    const region *own = &book->graph->regions[index];
    const double least = index < term_count(book->run->model) ? book->least_costs[index] : 0;
    double *table = book->tables[index];
    for (size_t entry = 0; entry < own->size; entry++) {
        if (isinf(table[entry]))
            continue;
        wide_sum belief = {region_cost(book->graph, index, entry), 0};
        sum_add(&belief, -least);
        FOR_EACH_LINK_UP (link, own)
            sum_add(&belief, -link->held[entry]);
        FOR_EACH_LINK_DOWN (link, own)
            sum_add(&belief, link->held[book->below[link->number][entry]]);
        table[entry] = sum_value(belief);
    }
}

static void open_table(belief_book *book, size_t index) {
    const lpmap_model *model = book->run->model;
    const lpmap_scope over = book->graph->regions[index].over;
    FOR_EACH_CELL (at, model, over)
        if (has_excluded_label(model, over, at->labels, model->dead))
            book->tables[index][at->index] = INFINITY;
    sum_table(book, index);
}

size_t beliefs_region(belief_book *book, lpmap_scope over) {
    size_t index;
    if (!needs(book, regions_term(book->graph, over, &index, NULL) == LPMAP_OK) ||
        !needs(book, reserve(&book->tables, &book->table_capacity, book->graph->region_count,
                             sizeof(double *))))
        return LPMAP_NONE;
    for (; book->table_count < book->graph->region_count; book->table_count++) {
        const size_t size = book->graph->regions[book->table_count].size;
        book->tables[book->table_count] = lpmap_run_allocate(book->run, size, sizeof(double));
        if (book->run->memory.failed)
            return LPMAP_NONE;
        open_table(book, book->table_count);
    }
    return index;
}

void beliefs_link(belief_book *book, size_t term, size_t holder) {
    const size_t known = book->graph->link_count;
    region_link *link;
    if (book->run->memory.failed ||
        !needs(book, regions_link(book->graph, term, holder, &link, NULL) == LPMAP_OK) ||
        link->number < known ||
        !needs(book, reserve(&book->below, &book->below_capacity, known + 1, sizeof(uint32_t *))))
        return;
    const region *large = &book->graph->regions[holder];
    uint32_t *below = book->below[known] =
        lpmap_run_allocate(book->run, large->size, sizeof *below);
    if (!below)
        return;
    FOR_EACH_CELL (at, book->run->model, large->over)
        below[at->index] = (uint32_t)stride_index(large->over.arity, at->labels, link->strides);
    size_t messages = 0;
    FOR_EACH_LINK_DOWN (each, &book->graph->regions[holder])
        messages += book->graph->regions[each->term].size;
    needs(book, RESERVE(book->messages, book->message_capacity, messages) &&
                    RESERVE(book->shown, book->shown_capacity, messages));
}

void beliefs_init(belief_book *book, lpmap_run *run) {
    const lpmap_model *model = run->model;
    *book = (belief_book){.run = run, .graph = regions_new(model)};
    book->least_costs = find_least_costs(run, &book->first_bound);
    if (!needs(book, book->graph != NULL) || model->variable_count == 0)
        return;
    beliefs_region(book, (lpmap_scope){1, &(size_t){0}});
    for (size_t k = 0; k < model->link_count; k++)
        beliefs_link(book, link_at(model, k)->variable,
                     factor_term(model, link_at(model, k)->factor));
}

void beliefs_free(belief_book *book) {
    regions_free(book->graph);
    free(book->tables);
    free(book->below);
    free(book->messages);
    free(book->shown);
}

/* Makes the numbers their own slacks, up to the cap, times `share`. */
static void take_slacks(const belief_book *book, const double *costs, size_t count, double share,
                        double *slacks) {
    const double least = least_of(costs, count);
    for (size_t entry = 0; entry < count; entry++)
        slacks[entry] = share * lesser(costs[entry] - least, book->cap);
}

/* From the link's term into its holder. */
static void move(belief_book *book, const region_link *link, const double *amount) {
    const region *holder = &book->graph->regions[link->holder];
    double *table = book->tables[link->holder];
    for (size_t entry = 0; entry < book->graph->regions[link->term].size; entry++) {
        link->held[entry] += amount[entry];
        book->tables[link->term][entry] -= amount[entry];
    }
    const uint32_t *below = book->below[link->number];
    for (size_t entry = 0; entry < holder->size; entry++)
        table[entry] += amount[below[entry]];
}

static void take_min_marginal(const belief_book *book, const region_link *link, double *marginal) {
    const region *holder = &book->graph->regions[link->holder];
    for (size_t entry = 0; entry < book->graph->regions[link->term].size; entry++)
        marginal[entry] = INFINITY;
    const uint32_t *below = book->below[link->number];
    for (size_t entry = 0; entry < holder->size; entry++)
        marginal[below[entry]] = lesser(marginal[below[entry]], book->tables[link->holder][entry]);
}

static void show(belief_book *book, const region_link *link) {
    const region *term = &book->graph->regions[link->term];
    const bool is_models = term->over.arity == 1 && link->holder < term_count(book->run->model);
    if (!is_models && !book->run->watcher.see)
        return;
    for (size_t entry = 0; entry < term->size; entry++)
        book->shown[entry] = -link->held[entry];
    lpmap_show_phi(book->run, term->over, book->graph->regions[link->holder].over, book->shown);
}

static void take_from_terms(belief_book *book, size_t holder) {
    const region *regions = book->graph->regions;
    FOR_EACH_LINK_DOWN (link, &regions[holder]) {
        take_from_terms(book, link->term);
        take_slacks(book, book->tables[link->term], regions[link->term].size, 1, book->messages);
        move(book, link, book->messages);
    }
}

/* The equal shares all come from the same table. What is left then goes to each in turn. */
static void give_to_terms(belief_book *book, size_t holder) {
    const region *regions = book->graph->regions;
    double *message = book->messages;
    FOR_EACH_LINK_DOWN (link, &regions[holder]) {
        take_min_marginal(book, link, message);
        take_slacks(book, message, regions[link->term].size,
                    -1 / (double)regions[holder].down_count, message);
        message += regions[link->term].size;
    }
    message = book->messages;
    FOR_EACH_LINK_DOWN (link, &regions[holder]) {
        move(book, link, message);
        message += regions[link->term].size;
    }
    FOR_EACH_LINK_DOWN (link, &regions[holder]) {
        message = book->messages;
        take_min_marginal(book, link, message);
        take_slacks(book, message, regions[link->term].size, -1, message);
        move(book, link, message);
    }
    FOR_EACH_LINK_DOWN (link, &regions[holder]) {
        show(book, link);
        give_to_terms(book, link->term);
    }
}

void beliefs_step(belief_book *book, size_t holder) {
    take_from_terms(book, holder);
    give_to_terms(book, holder);
}

wide_sum beliefs_refresh(belief_book *book) {
    wide_sum gain = {0, 0};
    for (size_t index = 0; index < book->table_count; index++) {
        sum_table(book, index);
        sum_add(&gain, least_of(book->tables[index], book->graph->regions[index].size));
    }
    return gain;
}

/* For each label of the variable: the region's least entry with it and the labels so far. */
static void add_scores(const belief_book *book, size_t index, size_t variable) {
    lpmap_run *run = book->run;
    const lpmap_scope over = book->graph->regions[index].over;
    for (size_t a = 0; a < label_count(run->model, variable); a++)
        run->minima[a] = INFINITY;
    FOR_EACH_CELL (at, run->model, over) {
        size_t k = 0;
        while (over.variables[k] < variable && at->labels[k] == run->labeling[over.variables[k]])
            k++;
        if (over.variables[k] == variable)
            run->minima[at->labels[k]] =
                lesser(run->minima[at->labels[k]], book->tables[index][at->index]);
    }
    for (size_t a = 0; a < label_count(run->model, variable); a++)
        run->scores[a] += run->minima[a];
}

void beliefs_round(belief_book *book) {
    lpmap_run *run = book->run;
    const region *regions = book->graph->regions;
    for (size_t i = 0; i < run->model->variable_count; i++) {
        for (size_t a = 0; a < regions[i].size; a++)
            run->scores[a] = book->tables[i][a];
        FOR_EACH_LINK_UP (link, &regions[i]) {
            add_scores(book, link->holder, i);
            FOR_EACH_LINK_UP (further, &regions[link->holder])
                add_scores(book, further->holder, i);
        }
        size_t *label = &run->labeling[i];
        *label = 0;
        for (size_t a = 1; a < regions[i].size; a++)
            if (run->scores[a] < run->scores[*label] || dead_labels(run->model, i)[*label])
                *label = a;
    }
    lpmap_offer_labeling(run, run->labeling);
}

double beliefs_slack(const belief_book *book) {
    double slack = 0;
    for (size_t index = 0; index < book->table_count; index++)
        slack += book->tables[index][region_entry(book->graph, index, book->run->best)] -
                 least_of(book->tables[index], book->graph->regions[index].size);
    return slack;
}
