/* A tiny model's tables, side by side. */
#include "cli/explain.h"

#include <math.h>
#include <string.h>

typedef enum block { COSTS, MU, MOVED, BLOCKS } block;

static const char *const headings[BLOCKS] = {"theta", "mu", "theta^phi"};

typedef struct term_tables {
    double blocks[BLOCKS][LPMAP_TINY_ENTRIES];
    double least;
    size_t size, columns, selected; /* the entry that the labeling selects, or LPMAP_NONE */
} term_tables;

typedef struct layout {
    bool shown[BLOCKS];
    int name_width, digits[BLOCKS];
    size_t columns;
} layout;

void print_entries(const double *entries, size_t count, size_t columns) {
    for (size_t k = 0; k < count; k++)
        printf("%s" ENTRY, k == 0 ? "[" : k % columns == 0 ? "; " : " ", entries[k] + 0.0);
    putchar(']');
}

void print_minima(const lpmap_model *model, const double *phi) {
    const bool has_constant = lpmap_constant(model) != 0;
    if (!lpmap_is_tiny(model) || lpmap_term_count(model) == 0)
        return;
    fputs(" = ", stdout);
    if (has_constant)
        printf(TOTAL " (the constant)", lpmap_constant(model));
    for (size_t term = 0; term < lpmap_term_count(model); term++) {
        const double least = lpmap_reparametrize(model, phi, term, NULL);
        if (term > 0 || has_constant)
            printf(" %c " ENTRY, least < 0 ? '-' : '+', fabs(least));
        else
            printf(ENTRY, least + 0.0);
    }
}

static void read_term(const lpmap_explanation *whole, const lpmap_account *account, size_t term,
                      term_tables *tables) {
    const lpmap_model *model = whole->model;
    *tables = (term_tables){.size = lpmap_table_size(model, term),
                            .columns = lpmap_table_columns(model, term)};
    tables->selected = lpmap_read_table(model, term, account->labeling, tables->blocks[COSTS]);
    for (size_t k = 0; whole->mu && k < whole->mu_count; k++)
        if (whole->mu[k].term == term)
            tables->blocks[MU][whole->mu[k].entry] = whole->mu[k].weight;
    tables->least = lpmap_reparametrize(model, account->phi, term, tables->blocks[MOVED]);
}

static int wider(int a, int b) {
    return a > b ? a : b;
}

static layout measure(const lpmap_explanation *whole, const lpmap_account *account) {
    layout page = {.shown = {true, whole->mu != NULL, account->phi != NULL},
                   .name_width = 10,
                   .columns = whole->truth->summary.max_labels};
    term_tables tables;
    for (size_t term = 0; term < lpmap_term_count(whole->model); term++) {
        read_term(whole, account, term, &tables);
        page.name_width =
            wider(page.name_width, (int)strlen(lpmap_name_term(whole->model, term).text));
        for (block b = 0; b < BLOCKS; b++)
            for (size_t k = 0; k < tables.size; k++)
                page.digits[b] =
                    wider(page.digits[b], snprintf(NULL, 0, ENTRY, tables.blocks[b][k] + 0.0));
    }
    return page;
}

/* A cell of theta^phi has room for its marks. */
static int cell_width(const layout *page, block b) {
    return page->digits[b] + (b == MOVED ? 3 : 1);
}

static int block_width(const layout *page, block b) {
    return wider(cell_width(page, b) * (int)page->columns, (int)strlen(headings[b]) + 1) + 3;
}

/* Returns the spaces that it leaves to whatever follows, so that no line ends in one. */
static int print_cell(int owed, int digits, const term_tables *tables, block b, size_t entry) {
    static const char *const marks[2][2] = {{"", "]"}, {"*", "*]"}};
    const double value = tables->blocks[b][entry] + 0.0;
    const bool selected = b == MOVED && entry == tables->selected;
    char number[40];
    snprintf(number, sizeof number, "%s" ENTRY, selected ? "[" : "", value);
    printf("%*s", owed + digits + 1, number);
    return b == MOVED ? 2 - printf("%s", marks[value == tables->least && isfinite(value)][selected])
                      : 0;
}

static void print_term(const layout *page, const char *name, const term_tables *tables,
                       const double *slack) {
    for (size_t start = 0; start < tables->size; start += tables->columns) {
        int owed = page->name_width + 1 - printf("%s", start == 0 ? name : "");
        for (block b = 0; b < BLOCKS; b++) {
            if (!page->shown[b])
                continue;
            for (size_t k = 0; k < tables->columns; k++)
                owed = print_cell(owed, page->digits[b], tables, b, start + k);
            owed += block_width(page, b) - cell_width(page, b) * (int)tables->columns;
        }
        if (start == 0 && page->shown[MOVED])
            printf("%*smin " ENTRY, owed, "", tables->least + 0.0);
        if (start == 0 && slack && *slack > 0)
            printf(", slack " ENTRY, *slack);
        putchar('\n');
    }
}

static void print_phi(const lpmap_model *model, const double *phi, const char *source) {
    printf("\nphi, from %s:", source);
    bool is_zero = true;
    for (size_t i = 0; i < lpmap_variable_count(model); i++)
        for (size_t k = 0; k < lpmap_degree(model, i); k++) {
            const lpmap_link *link = lpmap_variable_link(model, i, k);
            const size_t labels = lpmap_label_count(model, i);
            double values[LPMAP_TINY_LABELS];
            bool moves = false;
            for (size_t a = 0; a < labels; a++) {
                values[a] = lpmap_label_is_dead(model, i, a) ? 0 : phi[link->offset + a];
                moves |= values[a] != 0;
            }
            if (!moves)
                continue;
            printf("%s  %s gives %s ", is_zero ? "\n" : "",
                   lpmap_name_term(model, lpmap_variable_count(model) + link->factor).text,
                   lpmap_name_term(model, i).text);
            print_entries(values, labels, labels);
            putchar('\n');
            is_zero = false;
        }
    if (is_zero)
        puts(" 0 everywhere");
}

void print_tables(const lpmap_explanation *whole, const lpmap_account *account,
                  const char *source) {
    const layout page = measure(whole, account);
    if (account->phi)
        print_phi(whole->model, account->phi, source);
    putchar('\n');
    int owed = page.name_width + 1;
    for (block b = 0; b < BLOCKS; b++)
        if (page.shown[b]) {
            printf("%*s", owed, "");
            owed = block_width(&page, b) - printf(" %s", headings[b]);
        }
    putchar('\n');
    term_tables tables;
    for (size_t term = 0; term < lpmap_term_count(whole->model); term++) {
        read_term(whole, account, term, &tables);
        print_term(&page, lpmap_name_term(whole->model, term).text, &tables,
                   account->slack ? &account->slack[term] : NULL);
    }
    if (account->phi)
        puts(account->labeling ? "A * marks zero slack, and [ ] what the labeling selects."
                               : "A * marks zero slack.");
}
