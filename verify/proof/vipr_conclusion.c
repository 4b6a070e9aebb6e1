/* The last steps, which close a gap under the granularity. With x the labeling, (objective - energy
 * of x) / granularity has whole coefficients once each term's cost at x is taken out of the term.
 * So if it is above -1, it is at least 0. */
#include "verify/proof/vipr.h"

static void get_cost_at_labeling(mpz_t cost, const translation *job, size_t term) {
    const size_t *labeling = job->proof->verdict->labeling;
    const size_t entry = term < term_count(job->model) ? term_entry(job->model, term, labeling) : 0;
    exact_get_cost(cost, vipr_cost(job, term, entry), job->proof->state.format);
}

/* Writes " row m", with m = cost / divisor, or the cost's value if there is no divisor. */
static void write_share(const translation *job, size_t row, const mpz_t cost, mpz_srcptr divisor) {
    fprintf(job->file, " %zu", row);
    if (!divisor) {
        vipr_write_value(job, cost);
        return;
    }
    mpq_t share;
    mpq_init(share);
    mpq_set_num(share, cost);
    mpq_set_den(share, divisor);
    mpq_canonicalize(share);
    gmp_fprintf(job->file, " %Qd", share);
    mpq_clear(share);
}

/* Ends a step with the rows that add each term's cost at x to its finite entries. */
static void write_shifts(const translation *job, mpz_srcptr divisor) {
    mpz_t cost;
    mpz_init(cost);
    for (size_t t = 0; t < vipr_terms(job); t++) {
        get_cost_at_labeling(cost, job, t);
        write_share(job, normalisation_row(job, t), cost, divisor);
        mpz_neg(cost, cost);
        for (size_t e = 0; e < vipr_term_size(job, t); e++)
            if (isinf(vipr_cost(job, t, e)))
                write_share(job, job->first_column[t] + e, cost, divisor);
    }
    fputs(" } -1\n", job->file);
    mpz_clear(cost);
}

static void write_whole_coefficients(const translation *job, const mpz_t granularity) {
    mpz_t at_labeling, cost;
    mpz_inits(at_labeling, cost, NULL);
    for (size_t t = 0; t < vipr_terms(job); t++) {
        get_cost_at_labeling(at_labeling, job, t);
        for (size_t e = 0; e < vipr_term_size(job, t); e++)
            if (!isinf(vipr_cost(job, t, e))) {
                exact_get_cost(cost, vipr_cost(job, t, e), job->proof->state.format);
                mpz_sub(cost, cost, at_labeling);
                write_share(job, job->first_column[t] + e, cost, granularity);
            }
    }
    mpz_clears(at_labeling, cost, NULL);
}

static void write_rounding(translation *job, const mpz_t energy) {
    size_t forbidden = 0;
    for (size_t t = 0; t < vipr_terms(job); t++)
        for (size_t e = 0; e < vipr_term_size(job, t); e++)
            forbidden += isinf(vipr_cost(job, t, e)) != 0;
    const size_t row = job->row_count++, shifts = vipr_terms(job) + forbidden;
    mpz_t granularity, negated;
    mpq_t inverse;
    mpz_inits(granularity, negated, NULL);
    mpq_init(inverse);
    find_granularity(granularity, job->model, job->proof->state.format);
    mpz_neg(negated, granularity);
    to_file_scale(inverse, granularity, job->proof);
    mpq_inv(inverse, inverse);

    fprintf(job->file, "rounded G 0 %zu", vipr_columns(job) - forbidden);
    write_whole_coefficients(job, granularity);
    gmp_fprintf(job->file, " { rnd %zu %zu %Qd", shifts + 1, job->claim.row, inverse);
    write_shifts(job, negated);

    mpz_set(job->claim.bound, energy);
    vipr_write_claim(job, "optimum", &job->claim);
    fprintf(job->file, " { lin %zu", shifts + 1);
    write_share(job, row, granularity, NULL);
    write_shifts(job, NULL);
    mpz_clears(granularity, negated, NULL);
    mpq_clear(inverse);
}

void vipr_write_conclusion(translation *job) {
    const lpmap_proof_verdict *verdict = job->proof->verdict;
    if (verdict->status == LPMAP_PROOF_OPTIMAL) {
        mpz_t energy;
        mpz_init(energy);
        find_energy(energy, job->model, verdict->labeling, job->proof->state.format);
        if (mpz_cmp(job->claim.bound, energy) < 0)
            write_rounding(job, energy);
        mpz_clear(energy);
    } else if (verdict->status == LPMAP_PROOF_BOUNDED && job->claim.is_absurd) {
        fprintf(job->file, "lower G %s OBJ { lin 1 %zu 1 } -1\n", verdict->exact_lower,
                job->claim.row);
        job->row_count++;
    }
}
