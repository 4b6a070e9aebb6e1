/* What is left to prove at one point of a proof: the checker's terms over the labels left, less
 * the variables that are fixed or eliminated. Each term's least entry is kept at 0, and what was
 * taken off is in `bound`, which is therefore the bound of a leaf at this point. */
#ifndef PROVE_PROBLEM_H
#define PROVE_PROBLEM_H

#include "prove/prover.h"

/* Ascending variables of a problem. */
typedef struct scope {
    size_t arity;
    size_t *variables;
} scope;

#define EMPTY_SCOPE ((scope){0, (size_t[LPMAP_MAX_ARITY]){0}})

/* A term's place in the list of one of its variables. */
typedef struct membership {
    struct table *term;
    struct membership *next, **link_to_this;
} membership;

/* A term. The last variable runs fastest. */
typedef struct table {
    scope over;
    size_t size;
    limb *costs;
    size_t mark; /* for whoever is walking the problem */
    membership memberships[];
} table;

typedef struct unknown {
    size_t name;    /* its number in the model */
    size_t count;   /* of labels left; 0 once the variable is gone */
    size_t *labels; /* their numbers in the model */
    table *unary;
    membership *terms; /* the unary one too */
    size_t degree;     /* the length of that list */
    size_t next_queued;
    bool queued;
} unknown;

typedef struct problem {
    prover *owner;
    script *proof;       /* where its moves are recorded */
    struct trail *trail; /* how the variables that are gone get their labels */
    fixed bound;
    bool is_whole; /* the first root, while it may not eliminate: its terms add up to the energy */
    size_t variable_count, variables_left, term_count, entries;
    size_t queue_head, queue_tail; /* the variables whose terms have changed */
    size_t *labels;
    unknown variables[];
} problem;

#define FOR_EACH_TERM_OF(item, self, variable)                                                     \
    for (const membership *item = (self)->variables[variable].terms; item; item = item->next)

/* Visits each term once, at its first variable. */
#define FOR_EACH_TERM(item, self)                                                                  \
    for (size_t item##_at = 0; item##_at < (self)->variable_count; item##_at++)                    \
        FOR_EACH_TERM_OF (item, self, item##_at)                                                   \
            if (item == item->term->memberships)

/* Whatever returns a pointer returns NULL if memory ran out, and tells the prover. */
problem *problem_from_model(prover *owner, script *proof);

/* The copy numbers its variables anew, in the same order. */
problem *problem_copy(const problem *self, script *proof);

/* Likewise for any prover of the same model, and with the proof so far copied into `proof`. */
problem *problem_fork(const problem *self, prover *owner, script *proof);
void problem_free(problem *self);
size_t problem_bytes(const problem *self);

/* Whether a leaf here would meet the prover's goal. */
bool problem_is_closed(const problem *self);
double problem_bound(const problem *self);

/* What the bound lacks to meet the goal; infinite while no labeling is known. */
fixed problem_exact_gap(const problem *self);
double problem_gap(const problem *self);

/* NULL if there is none. */
table *problem_find_term(const problem *self, scope over);

/* The term with this scope, which is new and all zero if there was none. */
table *problem_term(problem *self, scope over);

/* Takes the term out of the problem. The caller frees it with free(). */
table *problem_detach(problem *self, table *term);

/* Moves the term's least entry into the bound. */
void problem_normalize(problem *self, table *term);

void problem_enqueue(problem *self, scope changed);
void problem_enqueue_all(problem *self);

/* LPMAP_NONE if the queue is empty. */
size_t problem_dequeue(problem *self);

static inline size_t problem_width(const problem *self) {
    return self->owner->scale.width;
}

/* ---- Scopes ---- */

bool scope_contains(scope whole, scope part);
size_t scope_size(const problem *self, scope over);

/* Adds variables, unless a table over the result would have more than `limit` entries. */
bool scope_extend(const problem *self, scope *over, scope added, size_t limit);
void scope_remove(scope *over, size_t variable);

/* The entry for `labels`, which has a position among the labels left for every variable. */
size_t scope_entry(const problem *self, scope over, const size_t *labels);

#endif
