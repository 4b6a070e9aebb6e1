/* The words of each kind of exercise, and of its solution. */
#include <lpmap/history.h>

#include "io/output.h"
#include "verify/teach/document.h"
#include "verify/teach/exercise.h"

#include <string.h>

enum { MOST_ENTRIES = MOST_LABELS * MOST_LABELS, MOST_TASKS = 4 };
#define TEXT(number) (as_fraction(number).text)

typedef struct sheet {
    const lpmap_exercise *exercise;
    bool with_solution;
    document page;
} sheet;

typedef struct words {
    char text[1024];
} words;

static void add_words(words *list, const char *first, const char *second) {
    size_t length = strlen(list->text);
    for (const char *const *part = (const char *const[]){first, second, NULL}; *part; part++)
        for (const char *next = *part; *next && length + 1 < sizeof list->text; next++)
            list->text[length++] = *next;
    list->text[length] = '\0';
}

static words digits_of(const char *before, const size_t *numbers, size_t count) {
    words result = {""};
    add_words(&result, before, "");
    for (size_t k = 0; k < count; k++)
        add_words(&result, (char[]){(char)('0' + numbers[k]), '\0'}, "");
    return result;
}

static lpmap_scope scope_of(const lpmap_model *model, const size_t *term) {
    return (lpmap_scope){
        term_arity(model, *term),
        term_is_node(model, *term) ? term : factor_scope(model, term_factor(model, *term))};
}

/* ---- Tables ---- */

static void show_costs(const sheet *self, const lpmap_model *model, const double *phi) {
    begin_tables(&self->page);
    for (size_t term = 0; term < term_count(model); term++) {
        const lpmap_scope over = scope_of(model, &term);
        double entries[MOST_ENTRIES];
        lpmap_reparametrize(model, phi, term, entries);
        write_cost_table(&self->page,
                         digits_of(phi ? "θ^φ_" : "θ_", over.variables, over.arity).text, model,
                         over, entries, phi != NULL);
    }
    end_tables(&self->page);
}

static void show_mu(const sheet *self) {
    const solved_model *whole = &self->exercise->whole;
    begin_tables(&self->page);
    for (size_t term = 0; term < term_count(whole->model); term++) {
        const lpmap_scope over = scope_of(whole->model, &term);
        double entries[MOST_ENTRIES] = {0};
        for (size_t k = 0; k < whole->lp.mu_count; k++)
            if (whole->lp.mu[k].term == term)
                entries[whole->lp.mu[k].entry] = whole->lp.mu[k].weight;
        write_cost_table(&self->page, digits_of("μ_", over.variables, over.arity).text,
                         whole->model, over, entries, false);
    }
    end_tables(&self->page);
}

static void show_phi(const sheet *self, const solved_model *solved) {
    const lpmap_model *model = solved->model;
    begin_tables(&self->page);
    for (const lpmap_link *link = all_links(model); link < all_links(model) + model->link_count;
         link++) {
        words title =
            digits_of("", factor_scope(model, link->factor), factor_arity(model, link->factor));
        add_words(&title, digits_of("→", &link->variable, 1).text, "");
        const double *phi = solved->lp.phi + link->offset;
        bool is_zero = true;
        for (size_t a = 0; a < label_count(model, link->variable); a++)
            is_zero &= strcmp(TEXT(phi[a]), "0") == 0;
        if (!is_zero)
            write_cost_table(&self->page, title.text, model, (lpmap_scope){1, &link->variable}, phi,
                             false);
    }
    end_tables(&self->page);
}

static words sum_of_minima(const lpmap_model *model, const double *phi) {
    words sum = {""};
    double total = 0;
    for (size_t term = 0; term < term_count(model); term++) {
        const double least = lpmap_reparametrize(model, phi, term, NULL);
        add_words(&sum,
                  term == 0   ? ""
                  : least < 0 ? " − "
                              : " + ",
                  TEXT(term > 0 && least < 0 ? -least : least));
        total += least;
    }
    add_words(&sum, " = ", TEXT(total));
    return sum;
}

/* ---- Answers ---- */

static void answer_with_phi(const sheet *self, const solved_model *solved) {
    write_paragraph(&self->page, "Move these amounts from each table to its node, and nothing on "
                                 "the other links. Other answers are possible.");
    show_phi(self, solved);
    write_paragraph(&self->page,
                    "The tables are then as follows, with their least entries underlined.");
    show_costs(self, solved->model, solved->lp.phi);
    write_paragraph(&self->page, "So D(φ) = %s.",
                    sum_of_minima(solved->model, solved->lp.phi).text);
}

static void answer_bound_at_zero(const sheet *self) {
    write_paragraph(&self->page, "The least entries give D(0) = %s.",
                    sum_of_minima(self->exercise->whole.model, NULL).text);
}

static void answer_map(const sheet *self) {
    const lpmap_exercise *task = self->exercise;
    const lpmap_model *model = task->whole.model;
    words list = {""};
    size_t labels[MOST_NODES] = {0};
    do {
        add_words(&list, list.text[0] ? ", " : "",
                  digits_of("", labels, model->variable_count).text);
        add_words(&list, ": ", TEXT(lpmap_energy(model, labels)));
    } while (next_in_order(model, labels));
    write_paragraph(&self->page, "The energies are %s. So MAP = %s, at the labeling %s.", list.text,
                    TEXT(task->map), digits_of("", task->labeling, model->variable_count).text);
}

static void answer_dual(const sheet *self) {
    answer_with_phi(self, &self->exercise->whole);
}

static void answer_slackness(const sheet *self) {
    write_paragraph(&self->page,
                    "The optimal labeling selects an underlined entry in every table. Its energy "
                    "is the sum of what it selects, "
                    "so it equals D(φ), which no energy is under. Hence D(φ) = LP = MAP = %s.",
                    TEXT(self->exercise->map));
}

static void answer_primal(const sheet *self) {
    show_mu(self);
    write_paragraph(&self->page,
                    "Each edge's rows and columns add up to the weights of its two nodes. The "
                    "weighted costs sum to %s, so LP ≤ %s.",
                    TEXT(self->exercise->whole.lp.optimum), TEXT(self->exercise->whole.lp.optimum));
}

static void answer_gap(const sheet *self) {
    const lpmap_exercise *task = self->exercise;
    write_paragraph(&self->page,
                    "The value of μ equals D(φ), and μ is positive only on underlined entries, so "
                    "LP = %s. Every D(φ) is at most "
                    "the LP, which is %s under MAP = %s.",
                    TEXT(task->whole.lp.optimum), TEXT(task->map - task->whole.lp.optimum),
                    TEXT(task->map));
}

static void answer_consistency(const sheet *self) {
    write_paragraph(&self->page, "Every node costs 0, and every row and every column of every edge "
                                 "has a 0. So each min-marginal is 0 for "
                                 "all labels. A step moves min-marginals, so it changes nothing, "
                                 "and TRW-S, MPLP and diffusion stay at D(0) = 0.");
}

static void answer_stall(const sheet *self) {
    write_paragraph(
        &self->page,
        "This bound is above 0, so the fixed point was not optimal. A μ on the zeros of θ would "
        "have the value 0, "
        "which weak duality now rules out. Arc consistency asks only which entries may have "
        "weight, not how much. "
        "The following μ has the value of the bound, so LP = %s. (By enumeration, MAP = %s.)",
        TEXT(self->exercise->whole.lp.optimum), TEXT(self->exercise->map));
    show_mu(self);
}

static void answer_triplet(const sheet *self) {
    const lpmap_exercise *task = self->exercise;
    const solved_model *tight = &task->steps[task->closing];
    write_paragraph(&self->page,
                    "The triplet %s closes the gap. With the triplet %s, the LP is only %s. "
                    "Summing the three edges of the first gives this model.",
                    digits_of("", task->triplets[task->closing], 3).text,
                    digits_of("", task->triplets[!task->closing], 3).text,
                    TEXT(task->steps[!task->closing].lp.optimum));
    show_costs(self, tight->model, NULL);
}

static void answer_tightened(const sheet *self) {
    answer_with_phi(self, &self->exercise->steps[self->exercise->closing]);
    write_paragraph(&self->page, "This is MAP, so the labeling is proved optimal.");
}

static void answer_branches(const sheet *self) {
    const lpmap_exercise *task = self->exercise;
    for (size_t label = 0; label < 2; label++) {
        write_paragraph(&self->page, "Case x_%zu = %zu, where the other label costs ∞.",
                        task->variable, label);
        answer_with_phi(self, &task->steps[label]);
    }
}

static void answer_certificate(const sheet *self) {
    const lpmap_exercise *task = self->exercise;
    write_paragraph(&self->page,
                    "Every labeling falls under one of the two cases, so no energy is under the "
                    "lesser of %s and %s. "
                    "The labeling %s has that energy. The two φ and this labeling are a "
                    "certificate, which additions alone can check.",
                    TEXT(task->steps[0].lp.optimum), TEXT(task->steps[1].lp.optimum),
                    digits_of("", task->labeling, MOST_NODES).text);
}

/* ---- Questions. {LP} stands for the LP's optimum, and {V} for the variable to branch on. ---- */

#define FIND_MAP                                                                                   \
    { "List the energies of all labelings, and find MAP.", answer_map }

static const struct {
    const char *title;
    struct {
        const char *question;
        void (*answer)(const sheet *self);
    } tasks[MOST_TASKS];
} kinds[] = {
    [LPMAP_EXERCISE_TIGHT] =
        {"A tight relaxation",
         {FIND_MAP,
          {"Compute D(0).", answer_bound_at_zero},
          {"Find a φ in whole numbers with D(φ) = MAP.", answer_dual},
          {"Explain how θ^φ shows that your labeling is optimal, without a list of all labelings.",
           answer_slackness}}},
    [LPMAP_EXERCISE_LOOSE] =
        {"A loose relaxation",
         {FIND_MAP,
          {"Find a μ in the local polytope whose value is under MAP, and as low as you can. Halves "
           "are enough.",
           answer_primal},
          {"Find a φ whose bound equals the value of your μ. Halves are enough.", answer_dual},
          {"What is the LP's optimum, and why can no φ prove your labeling optimal?", answer_gap}}},
    [LPMAP_EXERCISE_STALL] = {"A fixed point under the LP",
                              {{"Compute D(0).", answer_bound_at_zero},
                               {"Show that the entries of zero slack are arc consistent, and that "
                                "block-coordinate ascent cannot leave φ = 0.",
                                answer_consistency},
                               {"Find a φ with D(φ) above 0. Halves are enough to reach the LP's "
                                "optimum, which is {LP}.",
                                answer_dual},
                               {"Why does no μ of the local polytope lie on the zeros of θ, "
                                "although they are arc consistent?",
                                answer_stall}}},
    [LPMAP_EXERCISE_TIGHTENING] =
        {"Tightening with a triplet",
         {FIND_MAP,
          {"Show that the relaxation is loose: find a μ in the local polytope with the value {LP}.",
           answer_primal},
          {"The graph has two triangles. Adding a triplet comes to summing a triangle's three "
           "edges into one table. Which triplet closes the gap?",
           answer_triplet},
          {"With that table in place of its edges, find a φ in whole numbers with D(φ) = MAP.",
           answer_tightened}}},
    [LPMAP_EXERCISE_BRANCHING] = {
        "From branching to a certificate",
        {FIND_MAP,
         {"Show that the relaxation is loose: find a μ in the local polytope with the value {LP}.",
          answer_primal},
         {"Branch on x_{V}: for each of its two labels, forbid the other one, and find a φ in "
          "whole numbers with D(φ) at MAP or above.",
          answer_branches},
         {"Explain how the two cases together prove your labeling optimal.", answer_certificate}}}};

static words filled_in(const lpmap_exercise *task, const char *question) {
    words result = {""};
    const size_t plain = strcspn(question, "{");
    snprintf(result.text, sizeof result.text, "%.*s", (int)plain, question);
    if (question[plain])
        add_words(&result,
                  question[plain + 1] == 'V' ? TEXT((double)task->variable)
                                             : TEXT(task->whole.lp.optimum),
                  strchr(question, '}') + 1);
    return result;
}

static lpmap_status write_sheet(FILE *file, void *context, lpmap_error *error) {
    sheet *self = context;
    const lpmap_exercise *task = self->exercise;
    char title[128];
    (void)error;
    self->page.file = file;
    snprintf(title, sizeof title, "%s (sheet %llu)%s", kinds[task->kind].title,
             (unsigned long long)task->seed, self->with_solution ? ": solution" : "");
    begin_document(&self->page, title);
    write_paragraph(&self->page,
                    "The model has %zu variables, from x_0 on. The table θ_i has the cost of each "
                    "label of x_i. The table θ_ij has a row for "
                    "each label of x_i, and a column for each label of x_j. A labeling's energy is "
                    "the sum of the entries that it selects, and MAP is the least energy.",
                    task->whole.model->variable_count);
    show_costs(self, task->whole.model, NULL);
    write_paragraph(
        &self->page,
        "A vector φ on the link ij→i is added to θ_i, and subtracted from the entries of θ_ij with "
        "the same label of x_i. "
        "This gives θ^φ, and changes no energy. The bound D(φ) is the sum of the least entries of "
        "all tables of θ^φ. "
        "A μ in the local polytope gives each table weights of 0 or more that sum to 1, and an "
        "edge's weights add up to those of its nodes. "
        "Its value is the weighted sum of the costs, and the LP's optimum is the least value.");
    for (size_t k = 0; k < MOST_TASKS; k++) {
        write_section(&self->page, digits_of("Task ", (size_t[]){k + 1}, 1).text);
        write_paragraph(&self->page, "%s",
                        filled_in(task, kinds[task->kind].tasks[k].question).text);
        if (self->with_solution)
            kinds[task->kind].tasks[k].answer(self);
    }
    end_document(&self->page);
    return LPMAP_OK;
}

lpmap_status lpmap_write_exercise(const lpmap_exercise *exercise, bool with_solution, bool as_latex,
                                  const char *path, lpmap_error *error) {
    return write_file(path, write_sheet, &(sheet){exercise, with_solution, {.is_latex = as_latex}},
                      error);
}
