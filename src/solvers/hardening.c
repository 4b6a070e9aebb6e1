#include "solvers/hardening.h"

#include "base/error.h"
#include "model/copy.h"
#include "model/domains.h"

#include <stdlib.h>

enum { LOWEST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG, EXPONENTS = DBL_MAX_EXP - LOWEST_EXPONENT };

#define LEAST_HUGE 0x1p16 /* of a typical cost, or of 1 if that is less */
#define LEAST_GAP 0x1p8   /* between the ordinary costs and the huge ones */

/* From the fine costs to the largest: 29 bits are left to them. */
#define HARMLESS_SPAN 0x1p24

/* In sums of all terms' largest ordinary costs, which an ascent's phi stays under. */
#define LEAST_MARGIN 0x1p3
#define AMPLE_MARGIN 0x1p20

/* A gap in the sizes of the costs. */
typedef struct cost_gap {
    const lpmap_model *model;
    double ordinary, huge; /* every cost is under the first, or at least the second */
} cost_gap;

static void harden_costs(const void *context, size_t variable, double *costs, size_t count) {
    const cost_gap *gap = context;
    (void)variable;
    for (size_t k = 0; k < count; k++)
        costs[k] = costs[k] >= gap->huge ? INFINITY : costs[k];
}

/* ---- phi on the labels that die, in units of the margin ---- */

/* What keeps an entry dear although labels that die later take cost out of the link's factor. */
static double cover_for(const lpmap_model *model, const lpmap_link *link,
                        const double *most_taken) {
    double cover = 1;
    for (size_t k = 0; k < factor_arity(model, link->factor); k++)
        if (k != link->position)
            cover += most_taken[factor_link(model, link->factor, k) - all_links(model)];
    return cover;
}

/* The label takes cost from the term that killed it, keeps 1, and gives the rest to its other
 * factors. In that term its entries are huge, or hold a label that died earlier and covers it. */
static double plan_label(const lpmap_model *model, removal death, double *most_taken, double *phi) {
    INVARIANT(!dead_labels(model, death.variable)[death.label]);
    const lpmap_link *killer = NULL;
    double taken = 1;
    FOR_EACH_LINK (link, model, death.variable) {
        if (factor_term(model, link->factor) == death.term) {
            killer = link;
            continue;
        }
        phi[link->offset + death.label] = -cover_for(model, link, most_taken);
        taken -= phi[link->offset + death.label];
    }
    if (killer) {
        phi[killer->offset + death.label] = taken;
        most_taken[killer - all_links(model)] =
            greater(most_taken[killer - all_links(model)], taken);
    }
    return taken;
}

/* `most` gets the most that any label takes, or INFINITY if a variable loses all its labels. */
static lpmap_status plan_phi(const cost_gap *gap, double *phi, double *most, lpmap_error *error) {
    const lpmap_model *model = gap->model;
    slacks unmoved;
    domains live;
    TRY(slacks_init(&unmoved, model, NULL, 0, error));
    lpmap_status status = domains_init(&live, model, error);
    double *most_taken = allocate(model->link_count, sizeof *most_taken);
    if (status == LPMAP_OK && !most_taken)
        status = FAIL_MEMORY(error);
    *most = INFINITY;
    if (status == LPMAP_OK && domains_restrict(&live, &unmoved, 2 * gap->ordinary)) {
        *most = 1;
        for (size_t k = live.trail_size; k-- > 0;)
            *most = greater(*most, plan_label(model, live.trail[k], most_taken, phi));
    }
    free(most_taken);
    domains_free(&live);
    slacks_free(&unmoved);
    return status;
}

/* A power of two, or 0 if the huge costs cannot pay for a safe one. */
static double choose_margin(const lpmap_model *hard, const cost_gap *gap, double most_taken) {
    double ordinary_sum;
    model_energy_ceiling(hard, &ordinary_sum);
    ordinary_sum += (double)term_count(hard) * hard->typical_cost;
    ordinary_sum += gap->ordinary; /* of the labels that die, whose costs may be negative */
    const double affordable = gap->huge / (2 * (double)hard->max_arity * most_taken);
    if (!(affordable >= LEAST_MARGIN * ordinary_sum))
        return 0;
    return ldexp(1, ilogb(lesser(affordable, AMPLE_MARGIN * ordinary_sum)));
}

/* Leaves no copy if the costs over this gap may have to be paid. */
static lpmap_status harden_over(cost_gap gap, hardening *copy, lpmap_error *error) {
    const lpmap_model *model = copy->model;
    TRY(copy_model(model, harden_costs, &gap, &copy->hard, error));
    if (!copy->hard->infeasible) {
        double most_taken;
        copy->fixed_phi = allocate(model->phi_size, sizeof *copy->fixed_phi);
        if (!copy->fixed_phi)
            return FAIL_MEMORY(error);
        TRY(plan_phi(&gap, copy->fixed_phi, &most_taken, error));
        copy->margin = choose_margin(copy->hard, &gap, most_taken);
        for (size_t k = 0; k < model->phi_size; k++)
            copy->fixed_phi[k] *= copy->margin;
    }
    if (copy->margin == 0)
        hardening_free(copy);
    return LPMAP_OK;
}

/* ---- Which costs are huge ---- */

typedef struct cost_sizes {
    bool occurs[EXPONENTS];
    double most_negative;
} cost_sizes;

static void note_sizes(cost_sizes *sizes, const double *costs, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (costs[k] != 0 && isfinite(costs[k])) {
            sizes->occurs[ilogb(costs[k]) - LOWEST_EXPONENT] = true;
            sizes->most_negative = lesser(sizes->most_negative, costs[k]);
        }
}

/* Takes the lowest gap that works. Where every cost is 0 or huge, the ordinary size is 1. */
lpmap_status harden(const lpmap_model *model, hardening *copy, lpmap_error *error) {
    *copy = (hardening){.model = model};
    const double least_huge = LEAST_HUGE * lesser(model->typical_cost, 1);
    if (model->infeasible || model->largest_cost < least_huge)
        return LPMAP_OK;
    cost_sizes sizes = {0};
    note_sizes(&sizes, model->unary, total_labels(model));
    for (size_t t = 0; t < model->table_count; t++)
        note_sizes(&sizes, model->tables[t]->values, model->tables[t]->value_count);
    cost_gap gap = {.model = model, .ordinary = 1};
    for (int k = 0; k < EXPONENTS && !copy->hard; k++) {
        if (!sizes.occurs[k])
            continue;
        gap.huge = ldexp(1, k + LOWEST_EXPONENT);
        if (gap.huge >= greater(least_huge, LEAST_GAP * gap.ordinary) &&
            model->largest_cost >= HARMLESS_SPAN * lesser(gap.ordinary, model->fine_cost) &&
            -sizes.most_negative < gap.ordinary)
            TRY(harden_over(gap, copy, error));
        gap.ordinary = 2 * gap.huge;
    }
    return LPMAP_OK;
}

void hardening_free(hardening *copy) {
    lpmap_model_free(copy->hard);
    free(copy->fixed_phi);
    *copy = (hardening){.model = copy->model};
}

void restore_phi(const hardening *copy, const lpmap_link *link, double *values) {
    for (size_t a = 0; a < label_count(copy->model, link->variable); a++)
        if (dead_labels(copy->hard, link->variable)[a])
            values[a] = copy->fixed_phi[link->offset + a];
}

/* ---- Huge negative costs, which no copy can help ---- */

static bool has_huge_gain(const double *costs, size_t count, double typical) {
    double least = INFINITY, greatest = -INFINITY;
    for (size_t k = 0; k < count; k++) {
        least = lesser(least, costs[k]);
        greatest = isfinite(costs[k]) ? greater(greatest, costs[k]) : greatest;
    }
    return lesser(greatest, 0) - least > WIDE_RANGE * typical;
}

const char *refuse_huge_gains(const lpmap_model *model) {
    const double typical = model->typical_cost;
    if (!has_wide_range(model))
        return NULL;
    bool found = false;
    for (size_t i = 0; i < model->variable_count && !found; i++)
        found = has_huge_gain(lpmap_unary_costs(model, i), label_count(model, i), typical);
    for (size_t k = 0; k < model->table_count && !found; k++)
        found = has_huge_gain(model->tables[k]->values, model->tables[k]->value_count, typical);
    return found ? "a negative cost is over 2^30 times the typical one, and would round the bound "
                   "away"
                 : NULL;
}
