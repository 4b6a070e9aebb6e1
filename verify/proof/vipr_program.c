/* The integer program, what is to be proved of it, and the labeling as its solution. */
#include "verify/proof/vipr.h"

vipr_slice slice_of(const lpmap_model *model, const lpmap_link *link, size_t label) {
    const cost_table *table = factor_table(model, link->factor);
    const size_t labels = table->shape[link->position];
    vipr_slice slice = {table_size(table) / labels, 1, labels, label};
    for (size_t k = link->position + 1; k < table->arity; k++)
        slice.run *= table->shape[k];
    return slice;
}

void vipr_write_value(const translation *job, const mpz_t integer) {
    mpq_t value;
    mpq_init(value);
    to_file_scale(value, integer, job->proof);
    fputc(' ', job->file);
    mpq_out_str(job->file, 10, value);
    mpq_clear(value);
}

void vipr_write_claim(translation *job, const char *name, vipr_claim *claim) {
    claim->row = job->row_count++;
    fprintf(job->file, "%s%zu G", name, claim->row);
    if (!claim->is_absurd)
        vipr_write_value(job, claim->bound);
    fputs(claim->is_absurd ? " 1 0" : " OBJ", job->file);
}

static void write_columns(const translation *job) {
    const lpmap_model *model = job->model;
    fprintf(job->file, "VAR %zu\n", vipr_columns(job));
    for (size_t t = 0; t < term_count(model); t++)
        for (size_t e = 0; e < term_size(model, t); e++)
            fprintf(job->file, "%c%zu_%zu\n", term_is_node(model, t) ? 'x' : 'f',
                    term_is_node(model, t) ? t : term_factor(model, t), e);
    fprintf(job->file, "one\nINT %zu\n", vipr_columns(job));
    for (size_t column = 0; column < vipr_columns(job); column++)
        fprintf(job->file, "%zu\n", column);
}

static bool is_in_objective(double cost) {
    return cost != 0 && !isinf(cost);
}

static void write_objective(const translation *job) {
    size_t count = 0;
    for (size_t t = 0; t < vipr_terms(job); t++)
        for (size_t e = 0; e < vipr_term_size(job, t); e++)
            count += is_in_objective(vipr_cost(job, t, e));
    fprintf(job->file, "OBJ min\n%zu\n", count);
    mpz_t cost;
    mpz_init(cost);
    for (size_t t = 0; t < vipr_terms(job); t++)
        for (size_t e = 0; e < vipr_term_size(job, t); e++)
            if (is_in_objective(vipr_cost(job, t, e))) {
                exact_get_cost(cost, vipr_cost(job, t, e), job->proof->state.format);
                fprintf(job->file, "%zu", job->first_column[t] + e);
                vipr_write_value(job, cost);
                fputc('\n', job->file);
            }
    mpz_clear(cost);
}

static void write_marginalisation(const translation *job, const lpmap_link *link, size_t label) {
    const vipr_slice slice = slice_of(job->model, link, label);
    const size_t first = job->first_column[factor_term(job->model, link->factor)];
    fprintf(job->file, "agree_f%zu_x%zu_%zu E 0 %zu %zu -1", link->factor, link->variable, label,
            slice.count + 1, job->first_column[link->variable] + label);
    for (size_t k = 0; k < slice.count; k++)
        fprintf(job->file, " %zu 1", first + slice_entry(&slice, k));
    fputc('\n', job->file);
}

static void write_rows(const translation *job) {
    const lpmap_model *model = job->model;
    fprintf(job->file, "CON %zu %zu\n", program_rows(job), vipr_columns(job));
    for (size_t t = 0, column = 0; t < vipr_terms(job); t++)
        for (size_t e = 0; e < vipr_term_size(job, t); e++, column++)
            fprintf(job->file, "bound%zu %c 0 1 %zu 1\n", column,
                    isinf(vipr_cost(job, t, e)) ? 'E' : 'G', column);
    for (size_t t = 0; t < vipr_terms(job); t++) {
        fprintf(job->file, "sum%zu E 1 %zu", t, vipr_term_size(job, t));
        for (size_t column = job->first_column[t]; column < job->first_column[t + 1]; column++)
            fprintf(job->file, " %zu 1", column);
        fputc('\n', job->file);
    }
    for (size_t k = 0; k < model->link_count; k++)
        for (size_t a = 0; a < label_count(model, link_at(model, k)->variable); a++)
            write_marginalisation(job, link_at(model, k), a);
}

static void write_solution(const translation *job, const size_t *labeling) {
    fprintf(job->file, "SOL %d\n", labeling != NULL);
    if (!labeling)
        return;
    fprintf(job->file, "labeling %zu", vipr_terms(job));
    for (size_t t = 0; t < term_count(job->model); t++)
        fprintf(job->file, " %zu 1", job->first_column[t] + term_entry(job->model, t, labeling));
    fprintf(job->file, " %zu 1\n", vipr_columns(job) - 1);
}

void vipr_write_program(const translation *job, const lpmap_proof_verdict *verdict) {
    fputs("% xI_A is 1 if variable I has label A, and fF_E if factor F is at its entry E.\n"
          "VER 1.0\n",
          job->file);
    write_columns(job);
    write_objective(job);
    write_rows(job);
    if (verdict->status == LPMAP_PROOF_INFEASIBLE)
        fputs("RTP infeas\n", job->file);
    else
        fprintf(job->file, "RTP range %s %s\n", verdict->exact_lower, verdict->exact_upper);
    write_solution(job, verdict->labeling);
}
