/* Sound runs on models past enumeration pass. With one claim off by a little they never do,
 * whatever they declare and however large their costs or their phi are. */
#include "support/verdicts.h"

#include "base/random.h"

enum { SIDE = 6, NODES = SIDE * SIDE + 1, SPARE = NODES - 1, MOST_PHI = 720, RUNS_PER_MODEL = 20 };

typedef enum lie {
    NO_LIE,
    BOUND_IS_NOT_D,
    BOUND_OVER_TRUTH,
    BOUND_FALLS,
    ENERGY_IS_OFF,
    COSTS_ARE_OFF,
    EPSILON_TOO_SMALL,
    NOT_EXACT,
    NOT_OPTIMAL,
    LIE_COUNT
} lie;

typedef struct subject {
    lpmap_model *model;
    lpmap_truth truth;
    lpmap_certify_result proof;
    double phi[MOST_PHI]; /* in multiples of 2^-20, so that a huge shift changes no digit */
} subject;

typedef struct story {
    const subject *about;
    lpmap_traits traits;
    bool shows_phi;
    double shift; /* of phi, which cancels in every edge */
    lie told;
    double error;
    rng *random;
    lpmap_judge *judge;
} story;

/* ---- Models ---- */

/* The first entry of each table stays ordinary, so that no huge cost has to be paid. */
static void add_table(lpmap_builder *builder, rng *random, size_t arity, const size_t *scope,
                      const double *stand_ins) {
    double costs[9];
    for (size_t k = 0; k < COUNT_OF(costs); k++) {
        const double stand_in = stand_ins[random_below(random, 2)];
        const bool is_odd = k > 0 && stand_in != 0 && random_chance(random, 0.06);
        costs[k] = is_odd ? stand_in : (double)arity * random_unit(random);
    }
    assert_ok(lpmap_builder_add_costs(builder, arity, scope, costs, &test_error));
}

/* A grid, and a spare variable whose labels 1 and 2 lose by very little. */
static lpmap_model *draw_model(rng *random) {
    static const double huge_costs[] = {0, 0, 1e9, 1e12, 1e15, 1e20};
    const double stand_ins[] = {huge_costs[random_below(random, COUNT_OF(huge_costs))],
                                random_chance(random, 0.4) ? INFINITY : 0};
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, NODES, 3, &test_error));
    for (size_t i = 0; i < SPARE; i++) {
        add_table(builder, random, 1, &i, stand_ins);
        if (i % SIDE > 0)
            add_table(builder, random, 2, (size_t[]){i - 1, i}, stand_ins);
        if (i >= SIDE)
            add_table(builder, random, 2, (size_t[]){i - SIDE, i}, stand_ins);
    }
    assert_ok(lpmap_builder_add_costs(builder, 1, &(size_t){SPARE}, (double[]){0, 1e-6, 2e-3},
                                      &test_error));
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

static void draw_subject(rng *random, subject *drawn) {
    drawn->model = draw_model(random);
    assert_ok(lpmap_find_truth(drawn->model, NULL, &drawn->truth, &test_error));
    assert_ok(lpmap_certify(drawn->model, NULL, &drawn->proof, &test_error));
    assert_int_equal(drawn->proof.verdict.status, LPMAP_PROOF_OPTIMAL);
    lpmap_solution run;
    const lpmap_solve_options options = {.iterations = 1 + random_below(random, 30)};
    assert_ok(lpmap_solve(drawn->model, lpmap_solver_at(random_below(random, 4)), &options, &run,
                          &test_error));
    for (size_t k = 0; k < lpmap_phi_size(drawn->model); k++)
        drawn->phi[k] = ldexp(round(ldexp(run.phi[k], 20)), -20);
    lpmap_solution_free(&run);
}

/* ---- A run ---- */

static void say(const story *run, lpmap_record_kind kind, double value) {
    lpmap_judge_see(run->judge, &(lpmap_record){.kind = kind, .value = value, .term = LPMAP_NONE});
}

static double error_of(const story *run, lie kind) {
    return run->told == kind ? run->error : 0;
}

static double signed_error_of(const story *run, lie kind) {
    return random_chance(run->random, 0.5) ? error_of(run, kind) : -error_of(run, kind);
}

static void show_phi(const story *run, const double *phi, double *shown) {
    const lpmap_model *model = run->about->model;
    for (size_t f = 0; f < lpmap_factor_count(model); f++)
        for (size_t end = 0; end < 2; end++) {
            const lpmap_link *link = lpmap_factor_link(model, f, end);
            for (size_t at = link->offset; at < link->offset + 3; at++)
                shown[at] = phi[at] + (end ? run->shift : -run->shift);
            lpmap_judge_see(run->judge, &(lpmap_record){.kind = LPMAP_RECORD_PHI,
                                                        .link = link,
                                                        .values = shown + link->offset});
        }
}

static void show_costs(const story *run, const double *shown) {
    const lpmap_model *model = run->about->model;
    const size_t variable = random_below(run->random, SPARE);
    double costs[3];
    for (size_t a = 0; a < 3; a++) {
        long double cost = lpmap_unary_costs(model, variable)[a];
        for (size_t k = 0; k < lpmap_degree(model, variable); k++)
            cost += shown[lpmap_variable_link(model, variable, k)->offset + a];
        costs[a] = (double)cost;
    }
    /* An entry is claimed to its own precision, so one that phi has made huge is off in that. */
    const size_t label = run->about->proof.verdict.labeling[variable];
    costs[label] += signed_error_of(run, COSTS_ARE_OFF) * (1 + fabs(costs[label]) / 50);
    lpmap_judge_see(run->judge,
                    &(lpmap_record){.kind = LPMAP_RECORD_COSTS, .term = variable, .values = costs});
}

/* Moves cost on one label until D(phi) has fallen by about the error. */
static void lower_bound_by_error(const story *run, double *phi) {
    const lpmap_model *model = run->about->model;
    const size_t variable = random_below(run->random, SPARE);
    double *moved = phi + lpmap_variable_link(model, variable, 0)->offset +
                    run->about->proof.verdict.labeling[variable];
    const double target = naive_bound(model, phi) - run->error, start = *moved;
    double little = 0, enough = 64;
    while (enough - little > 0x1p-20) {
        *moved = start - (little + enough) / 2;
        *(naive_bound(model, phi) <= target ? &enough : &little) = (little + enough) / 2;
    }
    *moved = start - enough;
}

static void tell_of_phi(const story *run) {
    const lpmap_model *model = run->about->model;
    double phi[MOST_PHI], shown[MOST_PHI], epsilon;
    memcpy(phi, run->about->phi, sizeof phi);
    for (int step = 0; step < 2; step++) {
        if (step == 1 && run->told == BOUND_FALLS)
            lower_bound_by_error(run, phi);
        show_phi(run, phi, shown);
        say(run, LPMAP_RECORD_BOUND,
            naive_bound(model, phi) + (step ? signed_error_of(run, BOUND_IS_NOT_D) : 0));
        say(run, LPMAP_RECORD_STEP, 0);
    }
    show_costs(run, shown);
    assert_ok(lpmap_arc_consistency(model, phi, &epsilon, NULL, &test_error));
    say(run, LPMAP_RECORD_CONVERGED,
        run->told == EPSILON_TOO_SMALL ? epsilon / 1.003 - run->error : epsilon);
}

static void tell_of_bounds(const story *run) {
    const subject *about = run->about;
    const double highest = run->traits.tighter ? about->proof.verdict.lower : about->truth.lp.lower;
    say(run, LPMAP_RECORD_BOUND, highest);
    say(run, LPMAP_RECORD_STEP, 0);
    say(run, LPMAP_RECORD_BOUND,
        highest + error_of(run, BOUND_OVER_TRUTH) - error_of(run, BOUND_FALLS));
}

static void tell_of_labeling(const story *run) {
    size_t labeling[NODES];
    memcpy(labeling, run->about->proof.verdict.labeling, sizeof labeling);
    if (run->told == NOT_EXACT || run->told == NOT_OPTIMAL)
        labeling[SPARE] = run->traits.precision > 0 ? 2 : 1;
    if (run->told == BOUND_OVER_TRUTH) /* so that its own labeling does not give it away */
        return;
    lpmap_judge_see(run->judge,
                    &(lpmap_record){.kind = LPMAP_RECORD_LABELING, .labeling = labeling});
    say(run, LPMAP_RECORD_ENERGY,
        naive_energy(run->about->model, labeling) + signed_error_of(run, ENERGY_IS_OFF));
    if (run->told == NO_LIE || run->told == NOT_EXACT)
        say(run, LPMAP_RECORD_EXACT, 0);
    if (run->told == NOT_OPTIMAL || (run->told == NO_LIE && !run->shows_phi))
        say(run, LPMAP_RECORD_OPTIMAL, 0);
}

static story draw_story(const subject *about, lie told, rng *random) {
    static const double shifts[] = {0, 0, 0x1p17, 0x1p24, 0x1p30};
    story run = {.about = about, .told = told, .random = random};
    const bool needs_phi =
        told == BOUND_IS_NOT_D || told == COSTS_ARE_OFF || told == EPSILON_TOO_SMALL;
    run.shows_phi = needs_phi || (told != BOUND_OVER_TRUTH && random_chance(random, 0.5));
    run.traits.tighter = !run.shows_phi && random_chance(random, 0.5);
    run.traits.precision = random_chance(random, 0.5) ? 1e-6 : 0;
    run.shift = shifts[random_below(random, COUNT_OF(shifts))];
    run.error = (run.traits.precision > 0 ? 2e-3 : 1e-6) * pow(100, random_unit(random));
    return run;
}

static lpmap_verdict judged(story run) {
    lpmap_verdict verdict;
    assert_ok(
        lpmap_judge_new(run.about->model, &run.about->truth, &run.traits, &run.judge, &test_error));
    if (run.shows_phi)
        tell_of_phi(&run);
    else
        tell_of_bounds(&run);
    tell_of_labeling(&run);
    assert_ok(lpmap_judge_finish(run.judge, &verdict, &test_error));
    return verdict;
}

TEST(one_false_claim_never_passes_and_none_always_does) {
    size_t lies = 0, refuted = 0;
    for (uint64_t seed = 0; lies < case_count(400); seed++) {
        rng random = {scramble(seed)};
        subject about;
        draw_subject(&random, &about);
        assert_true(about.truth.summary.log10_labelings > 8);
        for (size_t k = 0; k < RUNS_PER_MODEL; k++) {
            const story run = draw_story(&about, (lie)((seed + k) % LIE_COUNT), &random);
            lpmap_verdict verdict = judged(run);
            if (run.told == NO_LIE)
                assert_all_confirmed(&verdict);
            else if (lpmap_verdict_passed(&verdict))
                fail_msg("seed %d: lie %d of %g passed", (int)seed, run.told, run.error);
            lies += run.told != NO_LIE;
            refuted += verdict.violation_count > 0;
            lpmap_verdict_free(&verdict);
        }
        lpmap_proof_verdict_free(&about.proof.verdict);
        lpmap_truth_free(&about.truth);
        lpmap_model_free(about.model);
    }
    print_message("# %zu false claims: %zu refuted, the others undecided\n", lies, refuted);
    assert_true(2 * refuted > lies);
}

RUN_TESTS(T(one_false_claim_never_passes_and_none_always_does))
