/* Compares a proof's two bounds, and states them. */
#include "verify/proof/check.h"

#include "base/mpfr_state.h"
#include "model/upper_bound.h"

#include <float.h>
#include <mpfr.h>
#include <stdlib.h>
#include <string.h>

static void include_differences(mpz_t divisor, const double *costs, size_t count,
                                exact_format format) {
    mpz_t first, difference;
    mpz_inits(first, difference, NULL);
    bool has_first = false;
    for (size_t k = 0; k < count && mpz_cmp_ui(divisor, 1) != 0; k++) {
        if (isinf(costs[k]))
            continue;
        exact_get_cost(difference, costs[k], format);
        if (!has_first)
            mpz_set(first, difference);
        has_first = true;
        mpz_sub(difference, difference, first);
        mpz_gcd(divisor, divisor, difference);
    }
    mpz_clears(first, difference, NULL);
}

void find_granularity(mpz_t granularity, const lpmap_model *model, exact_format format) {
    mpz_set_ui(granularity, 0);
    for (size_t i = 0; i < model->variable_count; i++)
        include_differences(granularity, model->unary + model->first_label[i],
                            label_count(model, i), format);
    for (size_t k = 0; k < model->table_count; k++)
        include_differences(granularity, model->tables[k]->values, model->tables[k]->value_count,
                            format);
}

void find_energy(mpz_t energy, const lpmap_model *model, const size_t *labeling,
                 exact_format format) {
    mpz_t cost;
    mpz_init(cost);
    exact_get_cost(energy, model->constant, format);
    for (size_t t = 0; t < term_count(model); t++) {
        exact_get_cost(cost, term_cost(model, t, term_entry(model, t, labeling)), format);
        mpz_add(energy, energy, cost);
    }
    mpz_clear(cost);
}

static bool is_closed(const checker *proof, const mpz_t gap) {
    if (mpz_sgn(gap) == 0)
        return true;
    mpz_t granularity;
    mpz_init(granularity);
    find_granularity(granularity, proof->model, proof->state.format);
    const bool closed = mpz_cmp(gap, granularity) < 0;
    mpz_clear(granularity);
    return closed;
}

void to_file_scale(mpq_t value, const mpz_t integer, const checker *proof) {
    const int exponent = proof->state.format.exponent;
    mpz_mul_2exp(mpq_numref(value), integer, exponent > 0 ? (mp_bitcnt_t)exponent : 0);
    mpz_ui_pow_ui(mpq_denref(value), 10, proof->decimals);
    mpq_canonicalize(value);
    mpq_div_2exp(value, value, exponent < 0 ? (mp_bitcnt_t)-exponent : 0);
}

/* Gives the integer's value as text, or NULL without memory, and as a rounded double. */
static char *state_value(const checker *proof, const mpz_t integer, mpfr_rnd_t direction,
                         double *rounded) {
    mpq_t value;
    mpq_init(value);
    to_file_scale(value, integer, proof);
    const mpfr_state callers = enter_mpfr();
    MPFR_DECL_INIT(near, DBL_MANT_DIG);
    mpfr_set_q(near, value, direction);
    *rounded = mpfr_get_d(near, direction);
    leave_mpfr(callers);
    char *text = allocate(
        mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10) + 3, 1);
    if (text)
        mpq_get_str(text, 10, value);
    mpq_clear(value);
    return text;
}

static char *state_infinity(double *rounded) {
    *rounded = INFINITY;
    return strdup("inf");
}

lpmap_status reach_verdict(const checker *proof) {
    lpmap_proof_verdict *verdict = proof->verdict;
    const exact_format format = proof->state.format;
    const bool is_feasible = !exact_is_infinite(proof->lower, format.width);
    const bool has_upper = is_feasible && verdict->labeling;
    mpz_t lower, upper, gap;
    mpz_inits(lower, upper, gap, NULL);
    verdict->status = is_feasible ? LPMAP_PROOF_BOUNDED : LPMAP_PROOF_INFEASIBLE;
    if (is_feasible)
        exact_get(lower, proof->lower, format.width);
    if (has_upper) {
        find_energy(upper, proof->model, verdict->labeling, format);
        mpz_sub(gap, upper, lower);
    }
    if (has_upper && is_closed(proof, gap)) {
        verdict->status = LPMAP_PROOF_OPTIMAL;
        mpz_set(lower, upper);
        mpz_set_ui(gap, 0);
    }
    verdict->exact_lower = is_feasible ? state_value(proof, lower, MPFR_RNDD, &verdict->lower)
                                       : state_infinity(&verdict->lower);
    verdict->exact_upper = has_upper ? state_value(proof, upper, MPFR_RNDU, &verdict->upper)
                                     : state_infinity(&verdict->upper);
    verdict->exact_gap = has_upper || !is_feasible
                             ? state_value(proof, gap, MPFR_RNDU, &verdict->gap)
                             : state_infinity(&verdict->gap);
    mpz_clears(lower, upper, gap, NULL);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    if (!verdict->exact_lower || !verdict->exact_upper || !verdict->exact_gap)
        return FAIL_MEMORY(proof->text->error);
    return LPMAP_OK;
}

/* `stated` is a bound of the verdict, as a fraction on the file's scale. */
static bool reaches_cutoff(const checker *proof, const char *stated) {
    const long double cutoff = exact_cutoff(proof->model);
    const double head = (double)cutoff;
    if (strcmp(stated, "inf") == 0 || isinf(head))
        return strcmp(stated, "inf") == 0 || head < 0;
    mpq_t value, part;
    mpq_inits(value, part, NULL);
    mpq_set_str(value, stated, 10);
    mpz_ui_pow_ui(mpq_numref(part), 10, proof->decimals);
    mpq_mul(value, value, part);
    mpq_set_d(part, head);
    mpq_sub(value, value, part);
    mpq_set_d(part, (double)(cutoff - head));
    const bool reaches = mpq_cmp(value, part) >= 0;
    mpq_clears(value, part, NULL);
    return reaches;
}

static bool restate(char **text, const char *value) {
    free(*text);
    *text = strdup(value);
    return *text != NULL;
}

lpmap_status hold_to_upper_bound(const checker *proof, lpmap_error *error) {
    lpmap_proof_verdict *verdict = proof->verdict;
    if (verdict->status == LPMAP_PROOF_REJECTED || !reaches_cutoff(proof, verdict->exact_upper))
        return LPMAP_OK;
    const bool is_infeasible = reaches_cutoff(proof, verdict->exact_lower);
    free(verdict->labeling);
    verdict->labeling = NULL;
    verdict->status = is_infeasible ? LPMAP_PROOF_INFEASIBLE : LPMAP_PROOF_BOUNDED;
    verdict->lower = is_infeasible ? INFINITY : verdict->lower;
    verdict->upper = INFINITY;
    verdict->gap = is_infeasible ? 0 : INFINITY;
    return restate(&verdict->exact_upper, "inf") &&
                   restate(&verdict->exact_gap, is_infeasible ? "0" : "inf") &&
                   (!is_infeasible || restate(&verdict->exact_lower, "inf"))
               ? LPMAP_OK
               : FAIL_MEMORY(error);
}

void lpmap_proof_verdict_free(lpmap_proof_verdict *verdict) {
    free(verdict->exact_lower);
    free(verdict->exact_upper);
    free(verdict->exact_gap);
    free(verdict->labeling);
    *verdict = NO_VERDICT;
}

const char *lpmap_proof_status_name(lpmap_proof_status status) {
    static const char *const names[] = {[LPMAP_PROOF_REJECTED] = "rejected",
                                        [LPMAP_PROOF_BOUNDED] = "bounded",
                                        [LPMAP_PROOF_OPTIMAL] = "optimal",
                                        [LPMAP_PROOF_INFEASIBLE] = "infeasible"};
    return names[status];
}
