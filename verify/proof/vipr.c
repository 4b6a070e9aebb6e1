/* Follows the checker through a certificate, and writes each branch as two assumptions and their
 * union. It never uses viprchk's `sol` rule, through which a false bound can pass. */
#include "verify/proof/vipr.h"

#include "base/temporary.h"
#include "base/write_signals.h"
#include "io/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct phi_change {
    size_t place;
    mpz_t before;
} phi_change;

/* ---- Moves ---- */

static lpmap_status add_to_phi(translation *job, size_t place, const word *number, bool subtract) {
    if (!RESERVE(job->changes, job->change_capacity, job->change_count + 1))
        return FAIL_MEMORY(job->proof->text->error);
    phi_change *change = &job->changes[job->change_count];
    change->place = place;
    mpz_init_set(change->before, job->phi[place]);
    exact_get(job->phi[place], number, job->proof->state.format.width);
    (subtract ? mpz_sub : mpz_add)(job->phi[place], change->before, job->phi[place]);
    if (job->proof->state.depth > 0)
        job->change_count++;
    else
        mpz_clear(change->before);
    return LPMAP_OK;
}

static void undo_changes(translation *job, size_t count) {
    while (job->change_count > count) {
        phi_change *change = &job->changes[--job->change_count];
        mpz_swap(job->phi[change->place], change->before);
        mpz_clear(change->before);
    }
}

/* One end of a move on one variable. A move between two factors passes through the variable. */
static lpmap_status follow_end(translation *job, const check_scope *scope, bool is_target) {
    const lpmap_model *model = job->model;
    const check_state *state = &job->proof->state;
    const size_t term = state_find_term(state, scope), width = state->format.width;
    if (term_is_node(model, term))
        return LPMAP_OK;
    if (term >= term_count(model) || job->proof->set.arity > 1)
        return FAIL(state->error, LPMAP_ERROR_UNSUITED,
                    "this move tightens or eliminates, which a proof for viprchk cannot do; make "
                    "one by certifying with `vipr_path`");
    const size_t variable = job->proof->set.variables[0];
    size_t position = 0;
    while (scope->variables[position] != variable)
        position++;
    const size_t offset = factor_link(model, term_factor(model, term), position)->offset;
    const word *number = state->function.entries;
    for (size_t a = 0; a < label_count(model, variable); a++) {
        if (state->is_gone[model->first_label[variable] + a])
            continue;
        if (!exact_is_infinite(number, width))
            TRY(add_to_phi(job, offset + a, number, is_target));
        number += width;
    }
    return LPMAP_OK;
}

static lpmap_status follow_move(translation *job) {
    if (job->proof->set.arity == 0) /* moving a constant changes no bound */
        return LPMAP_OK;
    TRY(follow_end(job, &job->proof->source, false));
    return follow_end(job, &job->proof->target, true);
}

/* ---- Branches ---- */

static void write_assumption(translation *job, vipr_branch *branch) {
    const bool *is_assumed = job->is_assumed + branch->first_flag;
    const size_t labels = label_count(job->model, branch->variable);
    size_t count = 0;
    for (size_t a = 0; a < labels; a++)
        count += is_assumed[a];
    branch->rows[branch->in_second] = job->row_count;
    fprintf(job->file, "case%zu %s %zu", job->row_count++, branch->in_second ? "G 1" : "L 0",
            count);
    for (size_t a = 0; a < labels; a++)
        if (is_assumed[a])
            fprintf(job->file, " %zu 1", job->first_column[branch->variable] + a);
    fputs(" { asm } -1\n", job->file);
}

static lpmap_status follow_branch(translation *job) {
    const check_state *state = &job->proof->state;
    const size_t variable = job->proof->variable, labels = label_count(job->model, variable);
    if (!RESERVE(job->branches, job->branch_capacity, job->depth + 1) ||
        !RESERVE(job->is_assumed, job->flag_capacity, job->flag_count + labels))
        return FAIL_MEMORY(state->error);
    vipr_branch *branch = &job->branches[job->depth++];
    *branch = (vipr_branch){variable, job->flag_count, .change_count = job->change_count};
    mpz_inits(branch->first.bound, branch->multiplier, NULL);
    memcpy(job->is_assumed + job->flag_count, state->is_gone + job->model->first_label[variable],
           labels);
    job->flag_count += labels;
    write_assumption(job, branch);
    return LPMAP_OK;
}

static void pop_branch(translation *job) {
    vipr_branch *branch = &job->branches[--job->depth];
    job->flag_count = branch->first_flag;
    mpz_clears(branch->first.bound, branch->multiplier, NULL);
}

static void copy_claim(vipr_claim *to, const vipr_claim *from) {
    to->row = from->row;
    to->is_absurd = from->is_absurd;
    mpz_set(to->bound, from->bound);
}

/* The weaker of what the two nodes proved holds without their assumptions. */
static void write_union(translation *job, const vipr_branch *branch) {
    const vipr_claim *first = &branch->first;
    const size_t second_row = job->claim.row;
    if (job->claim.is_absurd || (!first->is_absurd && mpz_cmp(first->bound, job->claim.bound) < 0))
        copy_claim(&job->claim, first);
    vipr_write_claim(job, "either", &job->claim);
    fprintf(job->file, " { uns %zu %zu %zu %zu } -1\n", first->row, branch->rows[0], second_row,
            branch->rows[1]);
}

static void follow_leaf(translation *job) {
    vipr_write_leaf(job);
    for (; job->depth > 0 && job->branches[job->depth - 1].in_second; pop_branch(job))
        write_union(job, &job->branches[job->depth - 1]);
    if (job->depth == 0)
        return;
    vipr_branch *branch = &job->branches[job->depth - 1];
    copy_claim(&branch->first, &job->claim);
    undo_changes(job, branch->change_count);
    branch->in_second = true;
    write_assumption(job, branch);
}

/* A dropped term is simply kept, which can only raise a bound. */
static lpmap_status follow(void *context, const checker *proof, check_rule rule) {
    translation *job = context;
    if (rule > RULE_LEAF || proof->listed.wanted)
        return FAIL(proof->text->error, LPMAP_ERROR_UNSUITED,
                    "viprchk has no rule for groups, dominance or several labelings; certify "
                    "--vipr finds a proof without them");
    if (rule == RULE_BRANCH &&
        proof->verdict->branches >= LPMAP_VIPR_MAX_ENTRIES / vipr_columns(job))
        return FAIL(proof->text->error, LPMAP_ERROR_LIMIT,
                    "%zu leaves of %zu entries each are past the limit of %zu entries for viprchk",
                    proof->verdict->branches + 1, vipr_columns(job), LPMAP_VIPR_MAX_ENTRIES);
    if (rule == RULE_MOVE)
        return follow_move(job);
    if (rule == RULE_BRANCH)
        return follow_branch(job);
    if (rule == RULE_LEAF)
        follow_leaf(job);
    return ferror(job->file)
               ? FAIL_SYSTEM(proof->text->error, errno, "a temporary file", "cannot write")
               : LPMAP_OK;
}

/* ---- The file. Its derivations wait in a temporary one, as their count must come first. ---- */

static lpmap_status write_vipr(FILE *file, void *context, lpmap_error *error) {
    translation job = *(translation *)context;
    FILE *derivations = job.file;
    job.file = file;
    vipr_write_program(&job, job.proof->verdict);
    fprintf(file, "DER %zu\n", job.row_count - program_rows(&job));
    return copy_temporary_file(file, derivations, error);
}

static lpmap_status prepare(translation *job, lpmap_error *error) {
    const lpmap_model *model = job->model;
    if (!POOL_ARRAY(&job->memory, job->first_column, vipr_terms(job) + 1))
        return FAIL_MEMORY(error);
    for (size_t t = 0; t < vipr_terms(job); t++)
        job->first_column[t + 1] =
            job->first_column[t] + (t < term_count(model) ? term_size(model, t) : 1);
    if (vipr_columns(job) > LPMAP_VIPR_MAX_COLUMNS)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu entries are past the limit of %zu for viprchk",
                    vipr_columns(job), LPMAP_VIPR_MAX_COLUMNS);
    POOL_ARRAY(&job->memory, job->is_dead, total_labels(model));
    POOL_ARRAY(&job->memory, job->is_supported, total_labels(model));
    POOL_ARRAY(&job->memory, job->deaths, total_labels(model));
    POOL_ARRAY(&job->memory, job->is_pending, model->factor_count);
    mpz_t *numbers =
        pool_allocate(&job->memory, program_rows(job) + model->phi_size, sizeof(mpz_t));
    if (job->memory.failed)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < program_rows(job) + model->phi_size; k++)
        mpz_init(numbers[k]);
    job->multipliers = numbers;
    job->phi = numbers + program_rows(job);
    job->row_count = program_rows(job);
    return open_temporary_file(&job->file, error);
}

static lpmap_status translate(translation *job, checker *proof, const char *path,
                              const bool *is_unfinished, lpmap_error *error) {
    TRY(prepare(job, error));
    TRY(check_costs(proof, error));
    if (proof->verdict->status == LPMAP_PROOF_REJECTED)
        return LPMAP_OK;
    vipr_write_conclusion(job);
    TRY(write_result(path, write_vipr, job, is_unfinished, error));
    return hold_to_upper_bound(proof, error);
}

static void release(translation *job) {
    undo_changes(job, 0);
    while (job->depth > 0)
        pop_branch(job);
    for (size_t k = 0; job->multipliers && k < program_rows(job) + job->model->phi_size; k++)
        mpz_clear(job->multipliers[k]);
    mpz_clear(job->claim.bound);
    if (job->file)
        fclose(job->file);
    free(job->changes);
    free(job->branches);
    free(job->is_assumed);
    pool_free(&job->memory);
}

lpmap_status check_for_vipr(checker *proof, const char *path, const bool *is_unfinished,
                            lpmap_error *error) {
    translation job = {.model = proof->model, .proof = proof};
    proof->listen = follow;
    proof->listener_context = &job;
    mpz_init(job.claim.bound);
    *proof->verdict = NO_VERDICT;
    const sigset_t held = hold_write_signals();
    const lpmap_status status = translate(&job, proof, path, is_unfinished, error);
    release(&job);
    release_write_signals(held);
    proof->listener_context = NULL;
    if (status != LPMAP_OK)
        lpmap_proof_verdict_free(proof->verdict);
    return status;
}

lpmap_status lpmap_write_vipr(const lpmap_model *model, size_t decimals, const char *certificate,
                              const char *path, lpmap_proof_verdict *verdict, lpmap_error *error) {
    checker proof = {model, decimals, .verdict = verdict, .certificate.name = certificate};
    return check_for_vipr(&proof, path, NULL, error);
}
