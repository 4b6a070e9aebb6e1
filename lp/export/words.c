/* The names and comments that the formats share. */
#include "lp/export/writers.h"
#include "model/regions.h"

#include <math.h>
#include <string.h>

typedef struct line_words {
    const char *primal, *dual; /* the first part of its name in each */
    const char *place;         /* a pattern of the second part */
    const char *meaning, *dual_meaning;
} line_words;

static const line_words words[] = {
    [ROW_SUM] = {"sum", "z", "(i)", "the weights of the labels of variable i sum to 1",
                 "at most the least reparametrized cost of variable i"},
    [ROW_AGREE] = {"agree", "phi", "(i.a,j)",
                   "the factor over i and j gives label a of i the weight that i gives it",
                   "cost moved from the factor over i and j to label a of i"},
    [ROW_LINK] = {"link", "held", "(i.a,...,@b)",
                  "block b gives these labels the weight that their own term gives them",
                  "cost moved from block b to the term over these labels"},
    [ROW_JOIN] = {"join", "passed", "(i.a,...,@b)",
                  "clique b of a part and its parent give these labels the same weight",
                  "cost moved to clique b of a part from its parent"},
    [COLUMN_CLIQUE] = {"nu", "share", "(i.a,...,@b)",
                       "the weight of an entry of block b: a cluster, or a clique of a part",
                       "the reparametrized cost of such an entry is at least z, or at least 0"},
    [ROW_CONSTANT] = {"one", "z_constant", "", "holds the next column at 1",
                      "at most the model's constant"},
    [COLUMN_MU] = {"mu", "cost", "(i.a,...)",
                   "the weight of an entry; none if it is forbidden or has a dead label",
                   "an entry's reparametrized cost is at least z, or in a factor at least 0"},
    [COLUMN_LABELING] = {"p", "cost", "(a,b,...)", "the weight of a finite labeling",
                         "z is at most the energy of a labeling"},
    [COLUMN_CONSTANT] = {"constant", "cost_constant", "", "its cost is the model's constant",
                         "bounds z_constant"}};

static const line_words labelings_sum = {"sum", "z", "", "the weights sum to 1",
                                         "at most every energy"};

const char *problem_title(const program *lp) {
    static const char *const titles[][2] = {
        [LPMAP_EXPORT_PRIMAL] = {"The LP over the local polytope",
                                 "The LP over the marginal polytope"},
        [LPMAP_EXPORT_DUAL] = {"The dual of the LP over the local polytope",
                               "The dual of the LP over the marginal polytope"},
        [LPMAP_EXPORT_INTEGER] = {"The integer program over the local polytope",
                                  "The integer program over the marginal polytope"}};
    static const char *const of_links[] = {
        [LPMAP_EXPORT_PRIMAL] = "The LP of a solver's links",
        [LPMAP_EXPORT_DUAL] = "The dual of the LP of a solver's links",
    };
    return lp->options.links ? of_links[lp->options.problem]
                             : titles[lp->options.problem][is_marginal(lp)];
}

const char *objective_name(const program *lp) {
    return is_dual(lp) ? "lower_bound" : "energy";
}

size_t write_name(FILE *file, const char *before, const program *lp, const line *named) {
    const char *prefix = is_dual(lp) ? words[named->kind].dual : words[named->kind].primal;
    fputs(before, file);
    fputs(prefix, file);
    fputs(lp->places + named->place, file);
    return strlen(prefix) + strlen(lp->places + named->place);
}

void write_heading(FILE *file, const char *comment, const program *lp) {
    fprintf(file, "%s %s, written by lpmap %s.\n", comment, problem_title(lp), lpmap_version());
    if (lp->model->infeasible)
        fprintf(file,
                "%s No labeling is finite, so the primal is infeasible and the dual unbounded.\n",
                comment);
    if (lp->has_cap)
        fprintf(file,
                "%s The row " CAP_NAME " admits only energies under the model's upper bound, %s.\n",
                comment, format_number(lpmap_upper_bound(lp->model)).text);
    write_legend(file, comment, &lp->tags);
    for (size_t index = lp->model->variable_count; index < lp->block_count; index++)
        fprintf(file, "%s @%zu is %s%s\n", comment, index,
                region_is_part(lp->options.links, lp->owners[index]) ? "a clique of " : "",
                name_region(lp->options.links, lp->owners[index]).text);
}

static void explain(FILE *file, const char *comment, const program *lp, const line_words *kind) {
    enum { NAME_WIDTH = 16, LONG_NAME_WIDTH = 20 };
    const int name_width = lp->options.links ? LONG_NAME_WIDTH : NAME_WIDTH;
    const char *prefix = is_dual(lp) ? kind->dual : kind->primal;
    fprintf(file, "%s   %s%-*s%s\n", comment, prefix, name_width - (int)strlen(prefix), kind->place,
            is_dual(lp) ? kind->dual_meaning : kind->meaning);
}

void write_key(FILE *file, const char *comment, const program *lp) {
    explain(file, comment, lp, is_marginal(lp) ? &labelings_sum : &words[ROW_SUM]);
    if (!is_marginal(lp))
        explain(file, comment, lp, &words[ROW_AGREE]);
    explain(file, comment, lp, &words[is_marginal(lp) ? COLUMN_LABELING : COLUMN_MU]);
    if (lp->options.links) {
        explain(file, comment, lp, &words[ROW_LINK]);
        explain(file, comment, lp, &words[ROW_JOIN]);
        explain(file, comment, lp, &words[COLUMN_CLIQUE]);
    }
    if (lp->has_constant && isfinite(lp->model->constant)) {
        explain(file, comment, lp, &words[ROW_CONSTANT]);
        explain(file, comment, lp, &words[COLUMN_CONSTANT]);
    }
    if (is_dual(lp) && !is_marginal(lp) && !lp->options.links && lp->model->factor_count > 0)
        fprintf(file,
                "%s Each variable of a factor but the first has one phi held at 0, at no loss:\n"
                "%s the primal's other rows imply that phi's row.\n",
                comment, comment);
    if (memchr(lp->places, '#', lp->places_size))
        fprintf(file, "%s Where a name would be too long, %s.\n", comment,
                is_marginal(lp) ? "#n is the n-th finite labeling, counted from 0"
                                : "#f is factor f and #f.e entry e of its table, counted from 0");
}

void write_pairing(FILE *file, const char *comment, const program *lp, const line *row) {
    const char *place = lp->places + row->place;
    if (!is_integer(lp))
        fprintf(file, "%s %s%s is the dual variable of the row %s%s\n", comment,
                words[row->kind].dual, place, words[row->kind].primal, place);
}
