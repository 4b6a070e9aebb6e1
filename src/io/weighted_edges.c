#include "io/weighted_edges.h"

#include <math.h>
#include <stdlib.h>

lpmap_status read_edge_header(scanner *text, lpmap_builder *builder, int64_t *nodes,
                              int64_t *edges) {
    TRY(token_integer(text, "the number of variables", nodes));
    TRY(line_integer(text, "the number of entries", edges));
    TRY(line_ends(text));
    const size_t count = (size_t)llabs(*nodes);
    if (count <= LPMAP_MAX_VARIABLES)
        TRY(scan_locate(text, builder_afford(builder, 2 * count, text->error)));
    return scan_locate(text, lpmap_builder_add_variables(builder, count, 2, text->error));
}

lpmap_status read_weighted_edge(scanner *text, const lpmap_builder *builder, size_t done,
                                size_t count, weighted_edge *edge) {
    const size_t nodes = builder_model(builder)->variable_count;
    TRY(scan_next(text));
    if (!text->token[0])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the header promises %zu entries, but the file has %zu", count, done);
    for (size_t k = 0; k < 2; k++) {
        if (k > 0)
            TRY(line_token(text, "a second index"));
        TRY(token_size(text, "an index", &edge->ends[k]));
        if (edge->ends[k] == 0 || edge->ends[k] > nodes)
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "index %zu is out of range: there are %zu, counted from 1",
                             edge->ends[k], nodes);
        edge->ends[k]--;
    }
    TRY(line_cost(text, "a weight", &edge->weight));
    if (isinf(edge->weight))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "a weight must be finite");
    return line_ends(text);
}
