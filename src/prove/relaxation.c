#include "prove/relaxation.h"

#include <math.h>

#define CEILING 0x1p12      /* of the costs, as a multiple of the scale */
#define ROUNDING_LOSS 0.05  /* at most, as a share of the gain or of what it leaves of the gap */
#define FINEST_STEP 0x1p-44 /* of the scale; finer digits are noise */

static double largest_finite_cost(const problem *exact) {
    const fixed_scale *scale = &exact->owner->scale;
    double largest = scale->limb_values[0];
    FOR_EACH_TERM (item, exact)
        for (size_t k = 0; k < item->term->size; k++) {
            const double cost = fixed_to_double(scale, item->term->costs + k * scale->width);
            largest = isfinite(cost) && cost > largest ? cost : largest;
        }
    return largest;
}

/* Costs raised by earlier messages must not raise the next ones without end. */
static double choose_scale(const problem *exact) {
    const prover *owner = exact->owner;
    const double gap = problem_gap(exact);
    const double most = fmax(owner->model->largest_cost, ldexp(1, owner->scale.finest_bit));
    return isfinite(gap) ? lesser(gap, CEILING * most) : lesser(largest_finite_cost(exact), most);
}

static bool has_pair_with(const problem *exact, const table *whole, size_t variable) {
    for (size_t k = 0; k < whole->over.arity; k++) {
        const size_t other = whole->over.variables[k];
        size_t pair[] = {min_size(variable, other), max_size(variable, other)};
        if (other != variable && problem_find_term(exact, (scope){2, pair}))
            return true;
    }
    return false;
}

static bool has_channel(const problem *exact, const table *whole, const table *part) {
    if (whole->over.arity <= part->over.arity)
        return false;
    if (exact->owner->model_terms_only)
        return part->over.arity == 1;
    if (part->over.arity == 2)
        return scope_contains(whole->over, part->over);
    return whole->over.arity == 2 || !has_pair_with(exact, whole, part->over.variables[0]);
}

static void add_region(relaxation *self, table *term) {
    term->mark = self->region_count++;
    self->regions[term->mark].term = term;
    self->cost_count += term->size;
    self->largest_region = max_size(self->largest_region, term->size);
}

/* Returns a number that the channels cannot exceed. */
static size_t list_regions(relaxation *self) {
    const problem *exact = self->exact;
    size_t most_channels = 0;
    for (size_t i = 0; i < exact->variable_count; i++) {
        if (exact->variables[i].count > 0)
            add_region(self, exact->variables[i].unary);
        FOR_EACH_TERM_OF (item, exact, i) {
            const size_t arity = item->term->over.arity;
            if (arity > 1 && item == item->term->memberships) {
                add_region(self, item->term);
                most_channels += max_size(arity, arity * (arity - 1) / 2);
            }
        }
    }
    return most_channels;
}

/* Returns the number of offsets that the channels' views need. */
static size_t list_channels(relaxation *self, bool has_triples) {
    size_t offsets = 0;
    for (region *part = self->regions; part < self->regions + self->region_count; part++) {
        const table *term = part->term;
        part->channels = self->channels + self->channel_count;
        if (term->over.arity > (has_triples ? 2U : 1U))
            continue;
        size_t gathered = 0;
        FOR_EACH_TERM_OF (item, self->exact, term->over.variables[0]) {
            if (!has_channel(self->exact, item->term, term))
                continue;
            part->channels[part->channel_count++].whole = item->term;
            offsets += term->size + item->term->size / term->size;
            gathered += item->term->size;
        }
        self->channel_count += part->channel_count;
        self->message_count += part->channel_count * term->size;
        self->sweep_work += gathered + 8 * part->channel_count * term->size;
        self->most_channels = max_size(self->most_channels, part->channel_count);
        self->most_gathered = max_size(self->most_gathered, gathered);
        self->most_received = max_size(self->most_received, part->channel_count * term->size);
    }
    return offsets;
}

static void load_costs(relaxation *self) {
    const fixed_scale *scale = &self->exact->owner->scale;
    double *next = self->values;
    for (region *part = self->regions; part < self->regions + self->region_count; part++) {
        part->costs = next;
        for (size_t k = 0; k < part->term->size; k++)
            *next++ = lesser(fixed_to_double(scale, part->term->costs + k * scale->width),
                             CEILING * self->scale);
    }
}

static void connect(relaxation *self, uint32_t *offsets, channel **last_channels) {
    double *message = self->values + self->cost_count;
    for (region *part = self->regions; part < self->regions + self->region_count; part++)
        for (channel *link = part->channels; link < part->channels + part->channel_count; link++) {
            link->whole_costs = self->regions[link->whole->mark].costs;
            link->message = message;
            link->view = project(self->exact, link->whole->over, part->term->over, offsets);
            message += link->view.columns;
            offsets += link->view.rows + link->view.columns;
            channel **last = &last_channels[link->whole->mark];
            if (*last)
                link->has_earlier = (*last)->has_later = true;
            *last = link;
        }
}

bool relaxation_init(relaxation *self, problem *exact) {
    *self = (relaxation){.exact = exact, .scale = choose_scale(exact)};
    if (!prover_needs(exact->owner, POOL_ARRAY(&self->memory, self->regions, exact->term_count)))
        return false;
    const size_t most_channels = list_regions(self);
    if (!prover_needs(exact->owner, POOL_ARRAY(&self->memory, self->channels, most_channels)))
        return false;
    const size_t factors = exact->term_count - exact->variables_left;
    const size_t offset_count = list_channels(self, most_channels > 2 * factors);
    uint32_t *offsets;
    channel **last_channels = pool_allocate(&self->memory, self->region_count, sizeof(channel *));
    POOL_ARRAY(&self->memory, offsets, offset_count);
    POOL_ARRAY(&self->memory, self->values, self->cost_count + self->message_count);
    if (!prover_needs(exact->owner, !self->memory.failed))
        return false;
    load_costs(self);
    connect(self, offsets, last_channels);
    exact->owner->work += 4 * self->cost_count + 64 * self->channel_count;
    return true;
}

void relaxation_free(relaxation *self) {
    pool_free(&self->memory);
}

double relaxation_gain(const relaxation *self) {
    double gain = 0;
    for (const region *part = self->regions; part < self->regions + self->region_count; part++) {
        double least = part->costs[0];
        for (size_t k = 1; k < part->term->size; k++)
            least = lesser(part->costs[k], least);
        gain += least;
    }
    self->exact->owner->work += self->cost_count;
    return gain;
}

void relaxation_commit(relaxation *self, double least_gain) {
    problem *exact = self->exact;
    const double gain = relaxation_gain(self);
    if (!(gain > least_gain) || self->channel_count == 0)
        return;
    const double loss = ROUNDING_LOSS * lesser(fabs(gain), fabs(problem_gap(exact) - gain));
    round_numbers(exact, self->values + self->cost_count, self->message_count,
                  fmax(loss / (double)self->channel_count, FINEST_STEP * self->scale));
    const region *const end = self->regions + self->region_count;
    for (const region *part = self->regions; part < end; part++)
        for (size_t k = 0; k < part->channel_count; k++)
            move_numbers(exact, part->channels[k].whole, part->term, part->channels[k].message);
    for (const region *part = self->regions; part < end; part++)
        problem_normalize(exact, part->term);
}
