/* Which costs move. A label has a support in a term if some entry with it costs nothing, and a full
 * support if the other variables' labels there cost nothing either. */
#include "prove/soft_arcs.h"

#include "base/sum.h"

#include <math.h>

/* As shares of the gap. Smaller moves would fill the proof, and could go on for long. */
#define LEAST_MOVE 0x1p-8
#define LEAST_GAIN 0x1p-7

static bool is_open(const soft_arcs *self) {
    return self->bound < self->limit && !self->source->owner->out_of_memory;
}

/* Lists the labelings of the term's other variables: where each lies, and what it adds to an entry.
 * Returns how many, or 0 if they are too many. */
static size_t list_others(const soft_arcs *self, const arc *along, bool is_full) {
    const land_term *term = &self->land.terms[along->term];
    const arc *other = &self->arcs[self->first_arc[along->term]];
    size_t count = 1;
    self->offsets[0] = 0;
    self->addends[0] = 0;
    for (size_t k = 0; k < term->arity; k++, other++) {
        const domain *own = &self->domains[other->variable];
        if (other == along)
            continue;
        if (count > 1 && count * own->count > MOST_COMBINATIONS)
            return 0;
        for (size_t place = own->count; place-- > 0;) {
            const size_t b = own->labels[place];
            const double addend = (is_full ? own->costs[b] : 0) - other->moved[b];
            for (size_t c = 0; c < count; c++) {
                self->offsets[place * count + c] = self->offsets[c] + b * term->strides[k];
                self->addends[place * count + c] = self->addends[c] + addend;
            }
        }
        count *= own->count;
    }
    self->source->owner->work += 16 * term->arity + 3 * count;
    return count;
}

/* What a label lacks of a support in a pair. The last support is tried first, and mostly holds. */
static double lack_in_pair(const soft_arcs *self, const arc *along, size_t label, bool is_full) {
    const land_term *term = &self->land.terms[along->term];
    const size_t side = along != &self->arcs[self->first_arc[along->term]];
    const arc *across = side ? along - 1 : along + 1;
    const domain *other = &self->domains[across->variable];
    const double *row = term->costs + label * term->strides[side], floor = along->moved[label];
    const size_t stride = term->strides[!side];
    size_t best = domain_has(other, along->supports[label]) ? along->supports[label]
                                                            : other->labels[0],
           k = 0;
    double least = row[best * stride] - across->moved[best] + (is_full ? other->costs[best] : 0);
    for (; k < other->count && least > floor; k++) {
        const size_t b = other->labels[k];
        const double cost = row[b * stride] - across->moved[b] + (is_full ? other->costs[b] : 0);
        best = cost < least ? b : best;
        least = lesser(cost, least);
    }
    along->supports[label] = best;
    self->source->owner->work += 14 + 3 * k;
    return least - floor;
}

static double lack_in_listed(const soft_arcs *self, const arc *along, size_t label, size_t count) {
    const land_term *term = &self->land.terms[along->term];
    const double *row =
        term->costs + label * term->strides[along - &self->arcs[self->first_arc[along->term]]];
    double least = INFINITY;
    size_t c = 0;
    for (; c < count && least > along->moved[label]; c++)
        least = lesser(row[self->offsets[c]] + self->addends[c], least);
    self->source->owner->work += 6 + 3 * c;
    return least - along->moved[label];
}

/* Fills in what each label lacks, up to what would have it pruned. Returns the most. */
static double find_lacks(soft_arcs *self, const arc *along, bool is_full) {
    const domain *own = &self->domains[along->variable];
    const bool is_pair = self->land.terms[along->term].arity == 2;
    const size_t count = is_pair ? 1 : list_others(self, along, is_full);
    double most = 0;
    for (size_t k = 0; k < own->count && count > 0; k++) {
        const size_t a = own->labels[k];
        const double needed = self->limit - self->bound - own->costs[a];
        const double lack = needed <= 0 ? 0
                            : is_pair   ? lack_in_pair(self, along, a, is_full)
                                        : lack_in_listed(self, along, a, count);
        self->minima[k] = lack > 0 ? lesser(lack, self->limit - self->bound) : 0;
        most = self->minima[k] > most ? self->minima[k] : most;
    }
    return most;
}

static void note_raised(soft_arcs *self, size_t variable) {
    index_set_add(&self->raised, variable);
    index_set_add(&self->unsupported, variable);
}

static void take_lacks(soft_arcs *self, arc *along) {
    const domain *own = &self->domains[along->variable];
    bool is_raised = false;
    for (size_t k = 0; k < own->count; k++) {
        if (self->minima[k] == 0)
            continue;
        is_raised |= own->costs[own->labels[k]] < LEAST_GAIN * (self->limit - self->bound);
        arcs_move(self, along, own->labels[k], self->minima[k]);
    }
    self->culprit = along->term;
    if (is_raised)
        note_raised(self, along->variable);
    arcs_normalize(self, along->variable);
}

/* The other variables lend the term all their costs, and take back what was not needed. */
static void give_full_supports(soft_arcs *self, arc *along, double least_move) {
    const size_t arity = self->land.terms[along->term].arity;
    arc *const first = &self->arcs[self->first_arc[along->term]];
    if (find_lacks(self, along, true) <= least_move)
        return;
    for (arc *other = first; other < first + arity; other++) {
        const domain *own = &self->domains[other->variable];
        for (size_t k = 0; other != along && k < own->count; k++)
            if (own->costs[own->labels[k]] > 0)
                arcs_move(self, other, own->labels[k], -own->costs[own->labels[k]]);
    }
    take_lacks(self, along);
    for (arc *other = first; other < first + arity; other++) {
        const domain *own = &self->domains[other->variable];
        if (other == along || find_lacks(self, other, false) == 0)
            continue;
        for (size_t k = 0; k < own->count; k++)
            if (self->minima[k] > 0)
                arcs_move(self, other, own->labels[k], self->minima[k]);
        arcs_normalize(self, other->variable);
    }
}

#define FOR_EACH_FACTOR_LINK(link, self, variable)                                                 \
    for (const land_link *link = (self)->land.links + (self)->land.first_link[variable] + 1;       \
         link < (self)->land.links + (self)->land.first_link[(variable) + 1]; link++)

/* Labels that one term rules out need no move in the proof. Returns false if it rules out all. */
static bool prune_by_term(soft_arcs *self, const arc *along) {
    const domain *own = &self->domains[along->variable];
    const double gap = self->limit - self->bound;
    if (find_lacks(self, along, false) < gap)
        return true;
    size_t count = 0;
    for (size_t a = 0; a < land_labels(&self->land, along->variable); a++)
        if (domain_has(own, a) && self->minima[own->places[a]] >= gap)
            self->listed[count++] = a;
    self->culprit = along->term;
    if (count == own->count)
        return false;
    arcs_prune_listed(self, along->variable, count);
    return true;
}

static void propagate_forbidden(soft_arcs *self, size_t variable) {
    index_set_add(&self->narrowed, variable);
    FOR_EACH_FACTOR_LINK (link, self, variable) {
        const arc *first = &self->arcs[self->first_arc[link->term]];
        for (const arc *other = first;
             self->may_forbid[link->term] && other < first + self->land.terms[link->term].arity &&
             is_open(self);
             other++)
            if (other->variable != variable && self->domains[other->variable].count > 1 &&
                !prune_by_term(self, other))
                self->bound = self->limit;
    }
}

/* The variable has lost labels, so its neighbours' labels may have lost their supports. */
static void restore_supports(soft_arcs *self, size_t variable) {
    FOR_EACH_FACTOR_LINK (link, self, variable) {
        arc *const first = &self->arcs[self->first_arc[link->term]],
                   *const end = first + self->land.terms[link->term].arity;
        const bool is_active = arcs_is_active(self, link->term);
        bool is_emptied = false;
        for (arc *other = first; other < end && is_open(self) && !is_emptied; other++) {
            if (is_active ? other->variable == variable || self->domains[other->variable].count == 1
                          : self->domains[other->variable].count == 1 && other + 1 < end)
                continue;
            if (find_lacks(self, other, false) >
                (is_active ? LEAST_MOVE * (self->limit - self->bound) : 0))
                take_lacks(self, other);
            is_emptied = !is_active;
        }
    }
    note_raised(self, variable);
}

/* Costs flow to each term's first open variable, where they can meet and add up. */
static void push_costs_down(soft_arcs *self, size_t variable) {
    if (self->domains[variable].count == 1)
        return;
    FOR_EACH_FACTOR_LINK (link, self, variable) {
        arc *first = &self->arcs[self->first_arc[link->term]];
        while (self->domains[first->variable].count == 1)
            first++;
        if (first->variable != variable && is_open(self))
            give_full_supports(self, first, LEAST_MOVE * (self->limit - self->bound));
        else if (self->land.terms[link->term].arity == 2 &&
                 first == &self->arcs[self->first_arc[link->term]])
            index_set_add(&self->unsupported, first[1].variable);
    }
}

/* NULL unless the term is a pair of open variables. */
static arc *arc_in_pair(const soft_arcs *self, const land_link *link, size_t variable) {
    arc *first = &self->arcs[self->first_arc[link->term]];
    if (self->land.terms[link->term].arity != 2 || !arcs_is_active(self, link->term))
        return NULL;
    return first + (first->variable != variable);
}

static bool is_cheap_all_round(const soft_arcs *self, size_t variable, size_t label,
                               double enough) {
    double sum = self->domains[variable].costs[label];
    FOR_EACH_FACTOR_LINK (link, self, variable) {
        if (sum >= enough)
            break;
        const arc *along = arc_in_pair(self, link, variable);
        sum += along ? lack_in_pair(self, along, label, true) : 0;
    }
    return sum < enough;
}

/* If no label has full supports in all pairs at once, gathering them raises the bound. */
static void gather_costs(soft_arcs *self, size_t variable) {
    domain *own = &self->domains[variable];
    const double enough = LEAST_GAIN * (self->limit - self->bound), before = self->bound;
    if (own->count == 1 ||
        (domain_has(own, own->best) && is_cheap_all_round(self, variable, own->best, enough)))
        return;
    for (size_t k = 0; k < own->count; k++) {
        own->best = own->labels[k];
        if (is_cheap_all_round(self, variable, own->best, enough))
            return;
    }
    FOR_EACH_FACTOR_LINK (link, self, variable) {
        arc *along = arc_in_pair(self, link, variable);
        if (along && is_open(self))
            give_full_supports(self, along, 0);
    }
    if (self->bound == before) /* which keeps it from going round in circles */
        index_set_empty(&self->unsupported);
}

static size_t take_last(index_set *set) {
    const size_t item = set->items[--set->count];
    set->contains[item] = false;
    return item;
}

static size_t take_greatest(soft_arcs *self, index_set *set) {
    enum { MOST_COMPARED = 64 };
    size_t *last = &set->items[set->count - 1];
    for (size_t k = set->count - min_size(set->count, MOST_COMPARED); k < set->count; k++)
        if (set->items[k] > *last) {
            const size_t greater = set->items[k];
            set->items[k] = *last;
            *last = greater;
        }
    self->source->owner->work += min_size(set->count, MOST_COMPARED);
    return take_last(set);
}

/* Pruning comes before the dearer kinds of consistency, so forbidden entries go first. */
bool arcs_propagate(soft_arcs *self) {
    prover *owner = self->source->owner;
    for (bool goes_on = true; goes_on && is_open(self);) {
        while (self->shrunk.count > 0 && is_open(self))
            propagate_forbidden(self, take_last(&self->shrunk));
        while (self->narrowed.count > 0 && is_open(self))
            restore_supports(self, take_last(&self->narrowed));
        arcs_record_moves(self);
        if (!is_open(self) || arcs_prune(self))
            continue;
        goes_on = self->raised.count + self->unsupported.count > 0 && prover_continues(owner);
        while (goes_on && self->raised.count + self->unsupported.count > 0 && is_open(self) &&
               prover_continues(owner)) {
            if (self->raised.count > 0)
                push_costs_down(self, take_greatest(self, &self->raised));
            else
                gather_costs(self, take_last(&self->unsupported));
        }
    }
    arcs_record_moves(self);
    return is_open(self);
}
