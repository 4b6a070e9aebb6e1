/* GNU MathProg: the LP as a textbook has it, in sets and sums, and then the model as its data. */
#include "lp/export/writers.h"

#include "model/entries.h"

#include <string.h>

/* ---- The model section. A line that starts with capitals and '|' is kept only for a model with
 * edges (E), larger factors (F) or an upper bound (B), or only in the LP (L) or in the integer
 * program (I). ---- */

static const char local_sets[] =
    "set VARIABLES;\n"
    "set LABELS{VARIABLES};  # the live ones\n"
    "param constant;\n"
    "param theta{i in VARIABLES, LABELS[i]};\n"
    "E|\n"
    "E|set EDGES within VARIABLES cross VARIABLES;\n"
    "E|param theta_edge{(i,j) in EDGES, LABELS[i], LABELS[j]} default Infinity;  # '.' forbids\n"
    "E|set PAIRS{(i,j) in EDGES} := {a in LABELS[i], b in LABELS[j]: theta_edge[i,j,a,b] < "
    "Infinity};\n"
    "F|\n"
    "F|set FACTORS;  # over three variables or more\n"
    "F|set SCOPE{FACTORS} within VARIABLES;\n"
    "F|set ENTRIES{FACTORS};  # the live ones, by their place in the table\n"
    "F|param label{f in FACTORS, ENTRIES[f], i in SCOPE[f]} symbolic in LABELS[i];\n"
    "F|param theta_factor{f in FACTORS, ENTRIES[f]};\n";

static const char local_primal[] =
    "L|var mu{i in VARIABLES, LABELS[i]} >= 0;\n"
    "LE|var mu_edge{(i,j) in EDGES, PAIRS[i,j]} >= 0;\n"
    "LF|var mu_factor{f in FACTORS, ENTRIES[f]} >= 0;\n"
    "I|var mu{i in VARIABLES, LABELS[i]} binary;\n"
    "IE|var mu_edge{(i,j) in EDGES, PAIRS[i,j]} binary;\n"
    "IF|var mu_factor{f in FACTORS, ENTRIES[f]} binary;\n"
    "\n"
    "minimize energy: constant\n"
    "E|    + sum{(i,j) in EDGES, (a,b) in PAIRS[i,j]} theta_edge[i,j,a,b] * mu_edge[i,j,a,b]\n"
    "F|    + sum{f in FACTORS, e in ENTRIES[f]} theta_factor[f,e] * mu_factor[f,e]\n"
    "    + sum{i in VARIABLES, a in LABELS[i]} theta[i,a] * mu[i,a];\n"
    "\n"
    "B|param cap;\n"
    "B|s.t. " CAP_NAME ": constant\n"
    "BE|    + sum{(i,j) in EDGES, (a,b) in PAIRS[i,j]} theta_edge[i,j,a,b] * mu_edge[i,j,a,b]\n"
    "BF|    + sum{f in FACTORS, e in ENTRIES[f]} theta_factor[f,e] * mu_factor[f,e]\n"
    "B|    + sum{i in VARIABLES, a in LABELS[i]} theta[i,a] * mu[i,a] <= cap;\n"
    "B|\n"
    "L|# The dual variable is z[i].\n"
    "s.t. sums{i in VARIABLES}: sum{a in LABELS[i]} mu[i,a] = 1;\n"
    "E|\n"
    "LE|# The dual variable is phi_first[i,j,a].\n"
    "E|s.t. agree_first{(i,j) in EDGES, a in LABELS[i]}:\n"
    "E|    sum{(a,b) in PAIRS[i,j]} mu_edge[i,j,a,b] - mu[i,a] = 0;\n"
    "E|\n"
    "LE|# The dual variable is phi_second[i,j,b].\n"
    "E|s.t. agree_second{(i,j) in EDGES, b in LABELS[j]}:\n"
    "E|    sum{(a,b) in PAIRS[i,j]} mu_edge[i,j,a,b] - mu[j,b] = 0;\n"
    "F|\n"
    "LF|# The dual variable is phi_factor[f,i,a].\n"
    "F|s.t. agree_factor{f in FACTORS, i in SCOPE[f], a in LABELS[i]}:\n"
    "F|    sum{e in ENTRIES[f]: label[f,e,i] = a} mu_factor[f,e] - mu[i,a] = 0;\n";

static const char local_dual[] =
    "var z{VARIABLES};  # the dual variable of the row sums[i]\n"
    "E|var phi_first{(i,j) in EDGES, LABELS[i]};  # of agree_first[i,j,a]\n"
    "E|var phi_second{(i,j) in EDGES, LABELS[j]};  # of agree_second[i,j,b]\n"
    "F|var phi_factor{f in FACTORS, i in SCOPE[f], LABELS[i]};  # of agree_factor[f,i,a]\n"
    "\n"
    "maximize lower_bound: constant + sum{i in VARIABLES} z[i];\n"
    "\n"
    "# The multiplier is mu[i,a].\n"
    "s.t. cost{i in VARIABLES, a in LABELS[i]}:\n"
    "    z[i]\n"
    "E|    - sum{(i,j) in EDGES} phi_first[i,j,a] - sum{(j,i) in EDGES} phi_second[j,i,a]\n"
    "F|    - sum{f in FACTORS: i in SCOPE[f]} phi_factor[f,i,a]\n"
    "    <= theta[i,a];\n"
    "E|\n"
    "E|# The multiplier is mu_edge[i,j,a,b].\n"
    "E|s.t. cost_edge{(i,j) in EDGES, (a,b) in PAIRS[i,j]}:\n"
    "E|    phi_first[i,j,a] + phi_second[i,j,b] <= theta_edge[i,j,a,b];\n"
    "F|\n"
    "F|# The multiplier is mu_factor[f,e].\n"
    "F|s.t. cost_factor{f in FACTORS, e in ENTRIES[f]}:\n"
    "F|    sum{i in SCOPE[f]} phi_factor[f,i,label[f,e,i]] <= theta_factor[f,e];\n";

static const char marginal_sets[] = "set LABELINGS;  # the finite ones\n"
                                    "param constant;\n"
                                    "param theta{LABELINGS};  # the energy, less the constant\n";

static const char marginal_primal[] =
    "L|var p{LABELINGS} >= 0;\n"
    "I|var p{LABELINGS} binary;\n"
    "\n"
    "minimize energy: constant + sum{x in LABELINGS} theta[x] * p[x];\n"
    "\n"
    "B|param cap;\n"
    "B|s.t. " CAP_NAME ": constant + sum{x in LABELINGS} theta[x] * p[x] <= cap;\n"
    "B|\n"
    "L|# The dual variable is z.\n"
    "s.t. sums: sum{x in LABELINGS} p[x] = 1;\n";

static const char marginal_dual[] = "var z;  # the dual variable of the row sums\n"
                                    "\n"
                                    "maximize lower_bound: constant + z;\n"
                                    "\n"
                                    "# The multiplier is p[x].\n"
                                    "s.t. cost{x in LABELINGS}: z <= theta[x];\n";

static void write_section(FILE *file, const char *text, const char *marks) {
    fputc('\n', file);
    while (*text) {
        const char *end = strchr(text, '\n') + 1;
        const size_t conditions = strspn(text, "BEFLI");
        const char *start = conditions > 0 ? text + conditions + 1 : text;
        if (strspn(text, marks) == conditions)
            fwrite(start, 1, (size_t)(end - start), file);
        text = end;
    }
}

/* ---- The data section ---- */

typedef void factor_writer(FILE *file, const tag_list *tags, size_t factor);

static bool is_edge(const lpmap_model *model, size_t factor) {
    return factor_arity(model, factor) == 2;
}

static bool has_edges(const lpmap_model *model) {
    size_t f = 0;
    while (f < model->factor_count && !is_edge(model, f))
        f++;
    return f < model->factor_count;
}

static bool has_entries(const lpmap_model *model, size_t factor) {
    entry_cursor entry;
    return entries_next(entries_begin(&entry, model, factor_term(model, factor), model->dead));
}

static void write_labels(FILE *file, const tag_list *tags, size_t variable) {
    FOR_EACH_ENTRY (label, tags->model, variable)
        fprintf(file, " '%s'", label_tag(tags, variable, label->index));
}

static void write_scope(FILE *file, const tag_list *tags, size_t factor) {
    for (size_t k = 0; k < factor_arity(tags->model, factor); k++)
        fprintf(file, " '%s'", variable_tag(tags, factor_scope(tags->model, factor)[k]));
}

/* An infinite constant is written as one more variable, which has no label. */
static void write_variables(FILE *file, const tag_list *tags) {
    enum { TAGS_A_LINE = 10 };
    const lpmap_model *model = tags->model;
    fputs("set VARIABLES :=", file);
    for (size_t i = 0; i < model->variable_count; i++)
        fprintf(file, "%s '%s'", i % TAGS_A_LINE == 0 ? "\n " : "", variable_tag(tags, i));
    fputs(isinf(model->constant) ? " 'infinite constant';\nset LABELS['infinite constant'] := ;\n"
                                 : ";\n",
          file);
    for (size_t i = 0; i < model->variable_count; i++) {
        fprintf(file, "set LABELS['%s'] :=", variable_tag(tags, i));
        write_labels(file, tags, i);
        fputs(";\n", file);
    }
    fputs("param theta :=", file);
    for (size_t i = 0; i < model->variable_count; i++) {
        fprintf(file, "\n  ['%s',*]", variable_tag(tags, i));
        FOR_EACH_ENTRY (label, model, i) {
            fprintf(file, "  '%s'", label_tag(tags, i, label->index));
            write_number(file, " ", label->cost);
        }
    }
    fputs(";\n", file);
}

static void write_edge(FILE *file, const tag_list *tags, size_t factor) {
    fputs("\n ", file);
    write_scope(file, tags, factor);
}

static void write_edge_costs(FILE *file, const tag_list *tags, size_t factor) {
    const lpmap_model *model = tags->model;
    const size_t i = factor_scope(model, factor)[0], j = factor_scope(model, factor)[1];
    if (!has_entries(model, factor))
        return;
    fprintf(file, "\n  ['%s','%s',*,*]:", variable_tag(tags, i), variable_tag(tags, j));
    write_labels(file, tags, j);
    fputs(" :=", file);
    FOR_EACH_ENTRY (a, model, i) {
        const double *costs = table_row(factor_table(model, factor), a->index);
        fprintf(file, "\n    '%s'", label_tag(tags, i, a->index));
        FOR_EACH_ENTRY (b, model, j)
            if (isinf(costs[b->index]))
                fputs(" .", file);
            else
                write_number(file, " ", costs[b->index]);
    }
}

static void write_factor(FILE *file, const tag_list *tags, size_t factor) {
    (void)tags;
    fprintf(file, " %zu", factor);
}

static void write_factor_sets(FILE *file, const tag_list *tags, size_t factor) {
    fprintf(file, ";\nset SCOPE[%zu] :=", factor);
    write_scope(file, tags, factor);
    fprintf(file, ";\nset ENTRIES[%zu] :=", factor);
    FOR_EACH_ENTRY (entry, tags->model, factor_term(tags->model, factor))
        fprintf(file, " %zu", entry->index);
}

static void write_factor_labels(FILE *file, const tag_list *tags, size_t factor) {
    const size_t *scope = factor_scope(tags->model, factor);
    if (!has_entries(tags->model, factor))
        return;
    fprintf(file, "\n  [%zu,*,*]:", factor);
    write_scope(file, tags, factor);
    fputs(" :=", file);
    FOR_EACH_ENTRY (entry, tags->model, factor_term(tags->model, factor)) {
        fprintf(file, "\n    %zu", entry->index);
        for (size_t k = 0; k < entry->arity; k++)
            fprintf(file, " '%s'", label_tag(tags, scope[k], entry->labels[k]));
    }
}

static void write_factor_costs(FILE *file, const tag_list *tags, size_t factor) {
    fprintf(file, "\n  [%zu,*]", factor);
    FOR_EACH_ENTRY (entry, tags->model, factor_term(tags->model, factor)) {
        fprintf(file, "\n    %zu", entry->index);
        write_number(file, " ", entry->cost);
    }
}

/* Goes over the edges, or over the larger factors. */
static void write_each(FILE *file, const tag_list *tags, bool edges, const char *before,
                       factor_writer *write) {
    fputs(before, file);
    for (size_t f = 0; f < tags->model->factor_count; f++)
        if (is_edge(tags->model, f) == edges)
            write(file, tags, f);
}

static void write_local_data(FILE *file, const tag_list *tags) {
    write_variables(file, tags);
    if (has_edges(tags->model)) {
        write_each(file, tags, true, "\nset EDGES :=", write_edge);
        write_each(file, tags, true, ";\nparam theta_edge :=", write_edge_costs);
        fputs(";\n", file);
    }
    if (tags->model->max_arity > 2) {
        write_each(file, tags, false, "\nset FACTORS :=", write_factor);
        write_each(file, tags, false, "", write_factor_sets);
        write_each(file, tags, false, ";\nparam label :=", write_factor_labels);
        write_each(file, tags, false, ";\nparam theta_factor :=", write_factor_costs);
        fputs(";\n", file);
    }
}

static void write_marginal_data(FILE *file, const program *lp) {
    fputs("param: LABELINGS: theta :=", file);
    FOR_EACH_LINE (column, &lp->columns)
        if (column->kind == COLUMN_LABELING) {
            fprintf(file, "\n  '%s'", lp->places + column->place);
            write_number(file, " ", column->value);
        }
    fputs(";\n", file);
}

void write_mathprog(FILE *file, const program *lp) {
    static const char *const problems[][2] = {{local_primal, local_dual},
                                              {marginal_primal, marginal_dual}};
    const lpmap_model *model = lp->model;
    char marks[5];
    snprintf(marks, sizeof marks, "%s%s%s%s", is_integer(lp) ? "I" : "L", lp->has_cap ? "B" : "",
             has_edges(model) ? "E" : "", model->max_arity > 2 ? "F" : "");
    write_heading(file, "#", lp);
    write_section(file, is_marginal(lp) ? marginal_sets : local_sets, marks);
    write_section(file, problems[is_marginal(lp)][is_dual(lp)], marks);
    write_number(file,
                 "\ndata;\n\nparam constant := ", isinf(model->constant) ? 0 : model->constant);
    if (lp->has_cap)
        write_number(file, ";\nparam cap := ", energy_cutoff(model));
    fputs(";\n", file);
    if (is_marginal(lp))
        write_marginal_data(file, lp);
    else
        write_local_data(file, &lp->tags);
    fputs("\nend;\n", file);
}
