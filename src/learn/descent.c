#include "learn/descent.h"

#include "learn/dense_top.h"
#include "learn/handicap.h"
#include "learn/inference.h"
#include "learn/metrics.h"
#include "learn/recipe.h"

#include <math.h>
#include <string.h>

#define LEAN_STEP 0.25

typedef struct descent {
    training_job *job;
    lpmap_predictor *predictor;
    recipe plan;
    example_batch batch;
    inference how;
    uint64_t seed;

    double *gradient, *shares;
    float *momentum, *magnitude; /* Adamax's, by weight */
    float *paces;                /* by weight, besides that of its part */
    size_t steps, step_total;    /* of this trial */
    size_t *order;
    rng random;

    double *first_weights, *best_weights;
    double first_lean, best_lean;
    lpmap_training_state best;
} descent;

void shuffle_indices(size_t *indices, size_t count, rng *random) {
    for (size_t left = count; left > 1; left--) {
        const size_t k = random_below(random, left), drawn = indices[k];
        indices[k] = indices[left - 1];
        indices[left - 1] = drawn;
    }
}

static void report(const descent *run, lpmap_training_event event,
                   const lpmap_training_state *state) {
    const lpmap_train_options *options = run->job->options;
    if (options->report)
        options->report(options->report_context, event, state);
}

/* ---- Validation ---- */

static lpmap_status validate(descent *run, double *score, lpmap_error *error) {
    const example_set *set = &run->job->validation;
    example_batch *batch = &run->batch;
    answer_tally tally = {0};
    for (size_t first = 0; first < set->count; first += batch->count) {
        batch_load(batch, set->data, set->indices + first,
                   min_size(batch->capacity, set->count - first), NULL);
        TRY(infer(&run->how, batch, error));
        for (size_t member = 0; member < batch->count; member++)
            tally_answer(&tally, labeling_of(batch, member), truth_of(batch, member),
                         batch->graphs[member].nodes);
    }
    const lpmap_metrics metrics = tally_metrics(&tally, set->data->shape.task);
    *score = leading_metric(&metrics, set->data->shape.task);
    return LPMAP_OK;
}

/* The hinge counts wrong tags, but F1 rewards naming a rare tag on less evidence. So the lean
 * climbs from where it is while the validation's `score` rises. */
static lpmap_status climb_lean(descent *run, double *score, lpmap_error *error) {
    double *lean = &run->predictor->lean;
    const double first_score = *score;
    if (run->predictor->shape.task != LPMAP_TASK_MULTILABEL)
        return LPMAP_OK;
    for (int direction = 1; direction >= -1 && *score == first_score; direction -= 2)
        while (stage_continues(&run->job->work)) {
            double tried;
            *lean += direction * LEAN_STEP;
            TRY(validate(run, &tried, error));
            if (!(tried > *score)) {
                *lean -= direction * LEAN_STEP;
                break;
            }
            *score = tried;
        }
    return LPMAP_OK;
}

/* ---- Descent ---- */

/* Adamax (Kingma and Ba), which divides each weight's step by its largest recent gradient, with
 * the decay applied to the weight itself. It clears the gradient. */
static void move_part(descent *run, weight_part part, double rate, double decay) {
    const size_t first = run->predictor->first_weight[part], size = part_size(run->predictor, part);
    double *weights = run->predictor->weights + first, *gradient = run->gradient + first;
    float *momentum = run->momentum + first, *magnitude = run->magnitude + first;
    const float *paces = run->paces + first;
    const double pace = run->plan.pace[part];
    if (pace == 0)
        return;
    const double step = pace * rate / (1 - pow(0.9, (double)run->steps));
    const double lost = 1 - exp(-fmin(pace, 1) * rate * decay);
    IN_VECTORS
    for (size_t k = 0; k < size; k++) {
        const float slope = (float)gradient[k];
        const float faded = 0.999F * magnitude[k], fresh = fabsf(slope) + 1e-8F;
        const float largest = faded > fresh ? faded : fresh;
        /* The last term keeps an idle weight's momentum from the slow subnormal numbers. */
        const float mean = 0.9F * momentum[k] + 0.1F * slope + 1e-30F;
        magnitude[k] = largest;
        momentum[k] = mean;
        weights[k] -=
            lost * (paces[k] < 1 ? paces[k] : 1) * weights[k] + step * (paces[k] * mean / largest);
        gradient[k] = 0;
    }
}

/* The rate falls in a line to a twentieth of itself at the trial's end. */
static lpmap_status run_epoch(descent *run, lpmap_training_state *state, lpmap_error *error) {
    const example_set *set = &run->job->examples;
    const size_t count = run->plan.epoch_examples;
    shuffle_indices(run->order, set->count, &run->random);
    state->hinge = 0;
    for (size_t first = 0; first < count && stage_continues(&run->job->work);
         first += run->batch.count) {
        batch_load(&run->batch, set->data, run->order + first,
                   min_size(run->plan.batch, count - first), &run->random);
        TRY(infer(&run->how, &run->batch, error));
        state->hinge += batch_hinge(&run->batch, run->shares, run->gradient) *
                        (double)run->batch.count / (double)count;
        const double left = 1 - 0.95 * (double)run->steps++ / (double)run->step_total;
        for (weight_part part = 0; part < PART_COUNT; part++)
            move_part(run, part, left * state->rate, state->decay);
    }
    state->epochs++;
    run->job->work.progress.iteration++;
    return LPMAP_OK;
}

static void copy_weights(const descent *run, double *to, const double *from) {
    memcpy(to, from, lpmap_weight_count(run->predictor) * sizeof *to);
}

static void keep(descent *run, const lpmap_training_state *state) {
    run->best = *state;
    run->best_lean = run->predictor->lean;
    copy_weights(run, run->best_weights, run->predictor->weights);
}

/* Every trial has the same first weights, order of examples and dropout. */
static void restart(descent *run) {
    const size_t weights = lpmap_weight_count(run->predictor);
    copy_weights(run, run->predictor->weights, run->first_weights);
    run->predictor->lean = run->first_lean;
    memset(run->momentum, 0, weights * sizeof *run->momentum);
    memset(run->magnitude, 0, weights * sizeof *run->magnitude);
    memcpy(run->order, run->job->examples.indices, run->job->examples.count * sizeof *run->order);
    run->random = (rng){run->seed};
    run->steps = 0;
}

/* `best` gets the trial's best epoch. A trial ends early once it has stopped improving. */
static lpmap_status run_trial(descent *run, double rate, double decay, lpmap_training_state *best,
                              lpmap_error *error) {
    const size_t patience = max_size(5, run->plan.epochs / 3);
    lpmap_training_state state = {run->predictor->plan.kind, rate, decay, 0, NAN, -INFINITY};
    *best = state;
    restart(run);
    while (state.epochs < min_size(run->plan.epochs, best->epochs + patience) &&
           stage_continues(&run->job->work)) {
        TRY(run_epoch(run, &state, error));
        TRY(validate(run, &state.validation, error));
        if (state.stage == LPMAP_KIND_UNARY) /* where validation is cheap */
            TRY(climb_lean(run, &state.validation, error));
        report(run, LPMAP_TRAINED_EPOCH, &state);
        if (state.validation > best->validation)
            *best = state;
        if (state.validation > run->best.validation)
            keep(run, &state);
    }
    if (state.epochs > 0)
        report(run, LPMAP_TRAINED_TRIAL, best);
    return LPMAP_OK;
}

static lpmap_status run_trials(descent *run, lpmap_error *error) {
    const recipe *plan = &run->plan;
    lpmap_training_state leader = {.rate = plan->rates[0], .validation = -INFINITY}, tried;
    for (size_t k = 0; k < plan->rate_count && leader.rate == plan->rates[0]; k++) {
        TRY(run_trial(run, plan->rates[k], plan->decays[0], &tried, error));
        if (tried.validation > leader.validation)
            leader = tried;
    }
    for (size_t k = 1; k < plan->decay_count; k++)
        TRY(run_trial(run, leader.rate, plan->decays[k], &tried, error));
    return LPMAP_OK;
}

static lpmap_status prepare(descent *run, lpmap_error *error) {
    const training_job *job = run->job;
    const size_t weights = lpmap_weight_count(run->predictor);
    const recipe *plan = &run->plan;
    TRY(batch_init(&run->batch, run->predictor, plan->batch,
                   max_size(most_nodes(job->examples.data), most_nodes(job->validation.data)),
                   error));
    pool *memory = &run->batch.memory;
    POOL_ARRAY(memory, run->gradient, weights);
    POOL_ARRAY(memory, run->momentum, weights);
    POOL_ARRAY(memory, run->magnitude, weights);
    POOL_ARRAY(memory, run->paces, weights);
    POOL_ARRAY(memory, run->first_weights, weights);
    POOL_ARRAY(memory, run->best_weights, weights);
    POOL_ARRAY(memory, run->shares, plan->batch);
    POOL_ARRAY(memory, run->order, job->examples.count);
    run->step_total = plan->epochs * ((plan->epoch_examples + plan->batch - 1) / plan->batch);
    return memory->failed ? FAIL_MEMORY(error) : LPMAP_OK;
}

static void set_paces(descent *run) {
    const lpmap_predictor *predictor = run->predictor;
    const size_t first_own =
        predictor->first_weight[has_dense_top(predictor) ? PART_TOP : PART_COUNT];
    for (size_t k = 0; k < first_own; k++)
        run->paces[k] = 1;
    if (has_dense_top(predictor))
        find_dense_paces(predictor, run->paces + first_own);
}

static lpmap_status find_best_weights(descent *run, lpmap_error *error) {
    lpmap_predictor *predictor = run->predictor;
    lpmap_training_state untrained = {.stage = predictor->plan.kind, .hinge = NAN};
    TRY(prepare(run, error));
    set_paces(run);
    run->batch.holds_potentials = has_dense_top(predictor) && !predictor->plan.transform;
    if (run->plan.pace[PART_UNARY] == 0)
        calibrate_handicap(&run->batch, &run->job->examples, &run->job->validation, run->seed);
    TRY(validate(run, &untrained.validation, error));
    keep(run, &untrained);
    copy_weights(run, run->first_weights, predictor->weights);
    run->first_lean = predictor->lean;
    TRY(run_trials(run, error));
    copy_weights(run, predictor->weights, run->best_weights);
    predictor->lean = run->best_lean;
    TRY(climb_lean(run, &run->best.validation, error));
    report(run, LPMAP_TRAINED_STAGE, &run->best);
    return LPMAP_OK;
}

lpmap_status descend(training_job *job, lpmap_predictor *predictor, uint64_t seed,
                     lpmap_training_state *kept, lpmap_error *error) {
    descent run = {.job = job,
                   .predictor = predictor,
                   .plan = recipe_for(predictor, job->examples.count, job->options),
                   .how = inference_begin(predictor, &job->options->inference, true),
                   .seed = seed};
    const lpmap_status status = find_best_weights(&run, error);
    *kept = run.best;
    batch_free(&run.batch);
    return status;
}
