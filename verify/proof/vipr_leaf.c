/* A leaf's bound as one linear combination: phi on the marginalisation rows, the terms' minima on
 * the normalisation rows, and what is left of each cost, its slack, on mu >= 0.
 *
 * A certificate takes minima over finite entries and labels left, so other entries may have a
 * negative slack, and there is no infinite multiplier to mend it. But each of them has a reason to
 * be 0, which is a row. Going through those reasons from the last to the first, a large enough
 * multiplier lifts the slack, and lowers only slacks whose reasons are still to come. */
#include "verify/proof/vipr.h"

#include "model/entries.h"

#include <string.h>

/* ---- Dead labels, with their reasons ---- */

static void kill_label(translation *job, label_death death) {
    bool *is_dead = &job->is_dead[job->model->first_label[death.variable] + death.label];
    if (*is_dead)
        return;
    *is_dead = true;
    job->deaths[job->death_count++] = death;
    FOR_EACH_LINK (link, job->model, death.variable)
        job->is_pending[link->factor] = true;
}

static void kill_unsupported(translation *job, size_t factor) {
    const lpmap_model *model = job->model;
    const size_t *scope = factor_scope(model, factor), arity = factor_arity(model, factor);
    for (size_t k = 0; k < arity; k++)
        memset(job->is_supported + model->first_label[scope[k]], 0, label_count(model, scope[k]));
    FOR_EACH_ENTRY_WITHIN (entry, model, factor_term(model, factor), job->is_dead)
        for (size_t k = 0; k < arity; k++)
            job->is_supported[model->first_label[scope[k]] + entry->labels[k]] = true;
    for (size_t k = 0; k < arity; k++)
        for (size_t a = 0; a < label_count(model, scope[k]); a++)
            if (!job->is_supported[model->first_label[scope[k]] + a])
                kill_label(job, (label_death){scope[k], a, .link = factor_link(model, factor, k)});
}

/* Arc consistency finds every label that the certificate's moves can have made infinite. */
static void find_deaths(translation *job) {
    const lpmap_model *model = job->model;
    memset(job->is_dead, 0, total_labels(model));
    memset(job->is_pending, true, model->factor_count);
    job->death_count = 0;
    for (size_t i = 0; i < model->variable_count; i++)
        for (size_t a = 0; a < label_count(model, i); a++)
            if (isinf(term_cost(model, i, a)))
                kill_label(job, (label_death){i, a, .branch = NULL});
    for (size_t k = 0; k < job->depth; k++) {
        vipr_branch *branch = &job->branches[k];
        for (size_t a = 0; a < label_count(model, branch->variable); a++)
            if (job->is_assumed[branch->first_flag + a] != branch->in_second)
                kill_label(job, (label_death){branch->variable, a, .branch = branch});
    }
    for (size_t known = LPMAP_NONE; known != job->death_count;) {
        known = job->death_count;
        for (size_t f = 0; f < model->factor_count; f++)
            if (job->is_pending[f]) {
                job->is_pending[f] = false;
                kill_unsupported(job, f);
            }
    }
}

/* A variable with no label alive, an infinite constant, or else LPMAP_NONE. */
static size_t find_empty_term(const translation *job) {
    const lpmap_model *model = job->model;
    for (size_t i = 0; i < model->variable_count; i++)
        if (!memchr(job->is_dead + model->first_label[i], false, label_count(model, i)))
            return i;
    return isinf(model->constant) ? term_count(model) : LPMAP_NONE;
}

/* ---- Multipliers. Each change to one keeps the sum of the rows, by changing slacks. ---- */

static mpz_t *slacks_of(const translation *job, size_t term) {
    return job->multipliers + job->first_column[term];
}

static void add_to_normalisation(translation *job, size_t term, const mpz_t amount) {
    mpz_ptr multiplier = job->multipliers[normalisation_row(job, term)];
    mpz_t *slacks = slacks_of(job, term);
    mpz_add(multiplier, multiplier, amount);
    for (size_t e = 0; e < vipr_term_size(job, term); e++)
        mpz_sub(slacks[e], slacks[e], amount);
}

/* Moves the amount from the factor's entries to the label. */
static void add_to_marginalisation(translation *job, const lpmap_link *link, size_t label,
                                   const mpz_t amount) {
    if (mpz_sgn(amount) == 0)
        return;
    mpz_ptr multiplier = job->multipliers[marginalisation_row(job, link->offset + label)];
    mpz_ptr of_label = slacks_of(job, link->variable)[label];
    mpz_t *slacks = slacks_of(job, factor_term(job->model, link->factor));
    const vipr_slice slice = slice_of(job->model, link, label);
    mpz_add(multiplier, multiplier, amount);
    mpz_add(of_label, of_label, amount);
    for (size_t k = 0; k < slice.count; k++)
        mpz_sub(slacks[slice_entry(&slice, k)], slacks[slice_entry(&slice, k)], amount);
}

/* Raises the slacks of the labels that the branch removed by -`slack`. */
static void add_to_assumption(translation *job, vipr_branch *branch, const mpz_t slack) {
    mpz_t *slacks = slacks_of(job, branch->variable);
    void (*const change)(mpz_ptr, mpz_srcptr, mpz_srcptr) = branch->in_second ? mpz_add : mpz_sub;
    mpz_add(branch->multiplier, branch->multiplier, slack); /* negated later in a second node */
    for (size_t a = 0; a < label_count(job->model, branch->variable); a++)
        if (job->is_assumed[branch->first_flag + a])
            change(slacks[a], slacks[a], slack);
    if (branch->in_second)
        add_to_normalisation(job, branch->variable, slack);
}

static void find_minimum(mpz_t least, const translation *job, size_t term) {
    mpz_t *slacks = slacks_of(job, term);
    mpz_srcptr found = NULL;
    if (term < term_count(job->model))
        FOR_EACH_ENTRY_WITHIN (entry, job->model, term, job->is_dead)
            if (!found || mpz_cmp(slacks[entry->index], found) < 0)
                found = slacks[entry->index];
    mpz_set(least, found ? found : slacks[0]);
}

/* Makes the rows add up to the objective, with no negative slack on a live entry. */
static void reparametrize(translation *job, mpz_t scratch) {
    const lpmap_model *model = job->model;
    for (size_t t = 0; t < vipr_terms(job); t++)
        for (size_t e = 0; e < vipr_term_size(job, t); e++)
            if (!isinf(vipr_cost(job, t, e)))
                exact_get_cost(slacks_of(job, t)[e], vipr_cost(job, t, e),
                               job->proof->state.format);
    for (const lpmap_link *link = all_links(model); link < all_links(model) + model->link_count;
         link++)
        for (size_t a = 0; a < label_count(model, link->variable); a++)
            add_to_marginalisation(job, link, a, job->phi[link->offset + a]);
    for (size_t t = 0; t < vipr_terms(job); t++) {
        find_minimum(scratch, job, t);
        add_to_normalisation(job, t, scratch);
        mpz_add(job->claim.bound, job->claim.bound, scratch);
    }
}

/* Lifts the entries that have the dead label at its expense, and then the label at its reason's. */
static void lift_slacks(translation *job, const label_death *death, mpz_t least) {
    const lpmap_model *model = job->model;
    FOR_EACH_LINK (link, model, death->variable) {
        const size_t term = factor_term(model, link->factor);
        const vipr_slice slice = slice_of(model, link, death->label);
        mpz_set_ui(least, 0);
        for (size_t k = 0; k < slice.count && link != death->link; k++) {
            const size_t e = slice_entry(&slice, k);
            if (mpz_cmp(slacks_of(job, term)[e], least) < 0 && !isinf(term_cost(model, term, e)))
                mpz_set(least, slacks_of(job, term)[e]);
        }
        add_to_marginalisation(job, link, death->label, least);
    }
    mpz_set(least, slacks_of(job, death->variable)[death->label]);
    if (mpz_sgn(least) < 0 && death->branch) {
        add_to_assumption(job, death->branch, least);
    } else if (mpz_sgn(least) < 0 && death->link) {
        mpz_neg(least, least);
        add_to_marginalisation(job, death->link, death->label, least);
    }
}

/* ---- The step ---- */

static void write_multiplier(const translation *job, size_t row, const mpz_t multiplier) {
    if (mpz_sgn(multiplier) == 0)
        return;
    fprintf(job->file, " %zu", row);
    if (job->claim.is_absurd) /* no cost enters it, so it has no scale */
        gmp_fprintf(job->file, " %Zd", multiplier);
    else
        vipr_write_value(job, multiplier);
}

static void write_step(translation *job) {
    size_t count = 0;
    for (size_t row = 0; row < program_rows(job); row++)
        count += mpz_sgn(job->multipliers[row]) != 0;
    for (size_t k = 0; k < job->depth; k++)
        count += mpz_sgn(job->branches[k].multiplier) != 0;
    vipr_write_claim(job, "leaf", &job->claim);
    fprintf(job->file, " { lin %zu", count);
    for (size_t row = 0; row < program_rows(job); row++) {
        write_multiplier(job, row, job->multipliers[row]);
        mpz_set_ui(job->multipliers[row], 0);
    }
    for (size_t k = 0; k < job->depth; k++) {
        vipr_branch *branch = &job->branches[k];
        if (branch->in_second)
            mpz_neg(branch->multiplier, branch->multiplier);
        write_multiplier(job, branch->rows[branch->in_second], branch->multiplier);
        mpz_set_ui(branch->multiplier, 0);
    }
    fputs(" } -1\n", job->file);
}

void vipr_write_leaf(translation *job) {
    mpz_t scratch;
    mpz_init_set_ui(scratch, 1);
    find_deaths(job);
    const size_t empty = find_empty_term(job);
    job->claim.is_absurd = empty != LPMAP_NONE;
    mpz_set_ui(job->claim.bound, 0);
    if (job->claim.is_absurd)
        add_to_normalisation(job, empty, scratch);
    else
        reparametrize(job, scratch);
    for (size_t k = job->death_count; k-- > 0;)
        lift_slacks(job, &job->deaths[k], scratch);
    write_step(job);
    mpz_clear(scratch);
}
