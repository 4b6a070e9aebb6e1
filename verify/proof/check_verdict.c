/* Compares a proof's two bounds, and states them. */
#include "verify/proof/checker.h"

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

/* `value` is in the model's own units. */
static bool is_at_cutoff(const lpmap_model *model, mpq_t value) {
    const long double cutoff = exact_cutoff(model);
    const double head = (double)cutoff;
    if (isinf(head))
        return head < 0;
    mpq_t part;
    mpq_init(part);
    mpq_set_d(part, head);
    mpq_sub(value, value, part);
    mpq_set_d(part, (double)(cutoff - head));
    const bool reaches = mpq_cmp(value, part) >= 0;
    mpq_clear(part);
    return reaches;
}

static bool integer_reaches_cutoff(const checker *proof, const mpz_t integer) {
    const int exponent = proof->state.format.exponent;
    mpq_t value;
    mpq_init(value);
    mpq_set_z(value, integer);
    (exponent < 0 ? mpq_div_2exp : mpq_mul_2exp)(value, value, (mp_bitcnt_t)abs(exponent));
    const bool reaches = is_at_cutoff(proof->model, value);
    mpq_clear(value);
    return reaches;
}

/* From version 2: whether the leaves' bound is over the sum of the terms' greatest finite costs. */
static bool exceeds_every_energy(const checker *proof) {
    const lpmap_model *model = proof->model;
    const exact_format format = proof->state.format;
    if (proof->version < 2 || isinf(model->constant) ||
        exact_is_infinite(proof->lower, format.width))
        return false;
    word room[EXACT_MAX_WIDTH], cost[EXACT_MAX_WIDTH];
    exact_set_cost(room, model->constant, format);
    for (size_t t = 0; t < term_count(model); t++) {
        double greatest = -INFINITY;
        for (size_t e = 0; e < term_size(model, t); e++)
            greatest =
                isinf(term_cost(model, t, e)) ? greatest : fmax(greatest, term_cost(model, t, e));
        exact_set_cost(cost, isinf(greatest) ? 0 : greatest, format);
        exact_add(room, cost, false, format.width); /* the format holds a sum of 2^32 costs */
    }
    return exact_is_less(room, proof->lower, format.width);
}

/* Labelings that are not under the model's upper bound count as none. */
static bool state_best(const checker *proof) {
    lpmap_proof_verdict *verdict = proof->verdict;
    const size_t count = proof->listed.count, length = proof->model->variable_count;
    verdict->lists_best = true;
    verdict->best_energies = allocate(count, sizeof *verdict->best_energies);
    verdict->best_labelings = duplicate(proof->listed.labelings, count * length, sizeof(size_t));
    mpz_t energy;
    mpz_init(energy);
    for (size_t k = 0; k < count && verdict->best_energies; k++) {
        find_energy(energy, proof->model, listed_labeling(proof, k), proof->state.format);
        free(state_value(proof, energy, MPFR_RNDU, &verdict->best_energies[k]));
        verdict->best_count += !integer_reaches_cutoff(proof, energy);
    }
    mpz_clear(energy);
    return verdict->best_energies && verdict->best_labelings;
}

static bool state_decided(const checker *proof) {
    size_t *decided = proof->verdict->decided =
        allocate(proof->model->variable_count, sizeof *decided);
    for (size_t i = 0; decided && i < proof->model->variable_count; i++)
        decided[i] = proof->listed.count ? decided_label(proof, i) : LPMAP_NONE;
    return decided != NULL;
}

/* `rest` bounds the labelings that are not listed. */
static lpmap_proof_status status_of(const checker *proof, const mpz_t rest) {
    const listing *listed = &proof->listed;
    if (closes(proof, proof->lower, max_size(listed->wanted, 1) - 1))
        return listed->count ? LPMAP_PROOF_OPTIMAL : LPMAP_PROOF_INFEASIBLE;
    const bool lists_all = listed->wanted && listed->count &&
                           (integer_reaches_cutoff(proof, rest) || exceeds_every_energy(proof));
    return lists_all ? LPMAP_PROOF_OPTIMAL : LPMAP_PROOF_BOUNDED;
}

static bool state_bounds(const checker *proof, mpz_t lower) {
    lpmap_proof_verdict *verdict = proof->verdict;
    const bool is_feasible = verdict->status != LPMAP_PROOF_INFEASIBLE,
               has_upper = proof->listed.count > 0;
    mpz_t upper, gap;
    mpz_inits(upper, gap, NULL);
    if (has_upper) {
        find_energy(upper, proof->model, listed_labeling(proof, 0), proof->state.format);
        if (closes(proof, proof->lower, 0))
            mpz_set(lower, upper);
        mpz_sub(gap, upper, lower);
    }
    verdict->exact_lower = is_feasible ? state_value(proof, lower, MPFR_RNDD, &verdict->lower)
                                       : state_infinity(&verdict->lower);
    verdict->exact_upper = has_upper ? state_value(proof, upper, MPFR_RNDU, &verdict->upper)
                                     : state_infinity(&verdict->upper);
    verdict->exact_gap = has_upper || !is_feasible
                             ? state_value(proof, gap, MPFR_RNDU, &verdict->gap)
                             : state_infinity(&verdict->gap);
    mpz_clears(upper, gap, NULL);
    return verdict->exact_lower && verdict->exact_upper && verdict->exact_gap;
}

lpmap_status reach_verdict(const checker *proof) {
    lpmap_proof_verdict *verdict = proof->verdict;
    mpz_t lower;
    mpz_init(lower);
    if (!exact_is_infinite(proof->lower, proof->state.format.width))
        exact_get(lower, proof->lower, proof->state.format.width);
    verdict->status = status_of(proof, lower);
    if (proof->listed.count)
        verdict->labeling =
            duplicate(listed_labeling(proof, 0), proof->model->variable_count, sizeof(size_t));
    const bool is_stated = state_bounds(proof, lower) &&
                           (!proof->listed.count || verdict->labeling) &&
                           (!proof->listed.wanted || state_best(proof)) &&
                           (verdict->status != LPMAP_PROOF_BOUNDED || state_decided(proof));
    mpz_clear(lower);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return is_stated ? LPMAP_OK : FAIL_MEMORY(proof->text->error);
}

/* `stated` is a bound of the verdict, as a fraction on the file's scale. */
static bool reaches_cutoff(const checker *proof, const char *stated) {
    if (strcmp(stated, "inf") == 0)
        return true;
    mpq_t value, scale;
    mpq_inits(value, scale, NULL);
    mpq_set_str(value, stated, 10);
    mpz_ui_pow_ui(mpq_numref(scale), 10, proof->decimals);
    mpq_mul(value, value, scale);
    const bool reaches = is_at_cutoff(proof->model, value);
    mpq_clears(value, scale, NULL);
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
    const bool is_infeasible = reaches_cutoff(proof, verdict->exact_lower) ||
                               (!verdict->labeling && exceeds_every_energy(proof));
    free(verdict->labeling);
    verdict->labeling = NULL;
    for (size_t i = 0; verdict->decided && i < proof->model->variable_count; i++)
        verdict->decided[i] = LPMAP_NONE;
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
    free(verdict->best_labelings);
    free(verdict->best_energies);
    free(verdict->decided);
    *verdict = NO_VERDICT;
}

const char *lpmap_proof_status_name(lpmap_proof_status status) {
    static const char *const names[] = {[LPMAP_PROOF_REJECTED] = "rejected",
                                        [LPMAP_PROOF_BOUNDED] = "bounded",
                                        [LPMAP_PROOF_OPTIMAL] = "optimal",
                                        [LPMAP_PROOF_INFEASIBLE] = "infeasible"};
    return names[status];
}
