#include "solvers/edge_tables.h"

/* A table with so many factors earns aligned copies, one of them transposed. */
enum { USES_FOR_COPIES = 16, LINE = KERNEL_ALIGNMENT / sizeof(double) };

void sweep_tables_init(sweep_tables *tables, const lpmap_model *model, const kernel_set *kernels,
                       pool *memory) {
    *tables = (sweep_tables){.model = model, .memory = memory};
    POOL_ARRAY(memory, tables->numbers, model->table_count);
    if (kernels->binary) {
        tables->binary = pool_allocate_vectors(memory, model->table_count, 4 * sizeof(double));
        return;
    }
    POOL_ARRAY(memory, tables->uses, model->table_count);
    POOL_ARRAY(memory, tables->seen_by[false], model->table_count);
    POOL_ARRAY(memory, tables->seen_by[true], model->table_count);
    for (size_t f = 0; f < model->factor_count && !memory->failed; f++)
        tables->uses[model->factors[f].table]++;
}

/* A copy in which the sending end picks the row, which is the faster loop. */
static void copy_by_sender(edge_table *seen, const cost_table *table, pool *memory) {
    const size_t rows = table->shape[!seen->from_rows], columns = table->shape[seen->from_rows];
    const size_t stride = (columns + LINE - 1) / LINE * LINE;
    double *copy = pool_allocate_vectors(memory, rows * stride, sizeof *copy);
    if (!copy)
        return;
    for (size_t a = 0; a < rows; a++)
        for (size_t b = 0; b < columns; b++)
            copy[a * stride + b] =
                seen->from_rows ? table_row(table, a)[b] : table_row(table, b)[a];
    *seen = (edge_table){.matrix = {copy, (ptrdiff_t)stride, rows, columns}, .from_rows = true};
}

static void describe(sweep_tables *tables, size_t index, size_t number) {
    const cost_table *table = tables->model->tables[index];
    if (tables->binary) {
        for (size_t entry = 0; entry < 4; entry++)
            tables->binary[4 * number + entry] = table_row(table, entry / 2)[entry % 2];
        return;
    }
    /* A table of diagonals may stand for far more entries than fit in a cache, or in memory. */
    const bool copied = tables->uses[index] >= USES_FOR_COPIES &&
                        (!table_has_diagonals(table) || table_size(table) <= 4096);
    for (size_t end = 0; end < 2; end++) {
        edge_table *seen = &tables->seen_by[end][number];
        *seen = edge_table_of(table, end);
        if (copied && !seen->banded)
            copy_by_sender(seen, table, tables->memory);
    }
}

uint32_t sweep_table_number(sweep_tables *tables, size_t table) {
    if (tables->numbers[table] == 0) {
        describe(tables, table, tables->count);
        tables->numbers[table] = (uint32_t)++tables->count;
    }
    return tables->numbers[table] - 1;
}
