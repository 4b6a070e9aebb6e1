/* A quadratic form x'Wx, of which the file has one triangle. */
#include "io/weighted_edges.h"

#include <stdlib.h>
#include <string.h>

/* Label 1 is the value 1 in both domains. */
static lpmap_status name_spins(lpmap_builder *builder, lpmap_error *error) {
    enum { COSTS_A_NAME = 8 };
    const size_t count = builder_model(builder)->variable_count;
    TRY(builder_spend(builder, COSTS_A_NAME * count, error));
    for (size_t i = 0; i < count; i++) {
        TRY(lpmap_builder_name_label(builder, i, 0, "-1", error));
        TRY(lpmap_builder_name_label(builder, i, 1, "+1", error));
    }
    return LPMAP_OK;
}

static lpmap_status add_entry(lpmap_builder *builder, weighted_edge entry, bool has_spins,
                              lpmap_error *error) {
    const bool is_diagonal = entry.ends[0] == entry.ends[1];
    const double cost = is_diagonal ? entry.weight : 2 * entry.weight;
    const double of_spins[] = {cost, 0.0 - cost, 0.0 - cost, cost}, of_bits[] = {0, 0, 0, cost};
    if (is_diagonal)
        return lpmap_builder_add_costs(builder, !has_spins, entry.ends,
                                       has_spins ? &cost : of_bits + 2, error);
    return lpmap_builder_add_costs(builder, 2, entry.ends, has_spins ? of_spins : of_bits, error);
}

static lpmap_status read_qpbo(scanner *text, void *context) {
    const reading *into = context;
    int64_t nodes, entries;
    TRY(read_edge_header(text, into->builder, &nodes, &entries));
    if (nodes < 0)
        TRY(scan_locate(text, name_spins(into->builder, text->error)));
    if (entries < 0)
        note_maximized(into, "objective");
    const size_t count = (size_t)llabs(entries);
    for (size_t k = 0; k < count; k++) {
        weighted_edge entry;
        TRY(read_weighted_edge(text, into->builder, k, count, &entry));
        entry.weight = entries < 0 ? 0.0 - entry.weight : entry.weight;
        if (nodes < 0 && entry.ends[0] == entry.ends[1] &&
            !strstr(into->notes->warning, "diagonal"))
            warn(text, into->notes,
                 "with the values -1 and +1 a diagonal entry of x'Wx is a constant, "
                 "although toulbar2 takes it for a linear term");
        TRY(scan_locate(text, add_entry(into->builder, entry, nodes < 0, text->error)));
    }
    return expect_file_end(text, count, "entries");
}

lpmap_status parse_qpbo(scanner *text, void *context) {
    return read_model_text(text, context, read_qpbo);
}
