#include "io/units.h"

#include "io/fidelity.h"
#include "io/output.h"
#include "model/entries.h"

#include <float.h>
#include <stdlib.h>

/* So that a forbidden entry breaks the bound of a .cfn file, whatever the others add. */
#define MAX_TOTAL_UNITS ((long double)CFN_FORBIDDEN_UNITS - 1)

static long double power_of_ten(int exponent) {
    long double power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

/* ---- Choosing the unit ---- */

typedef struct precision {
    double typical_cost;
    int decimals; /* that the costs so far need; past the limit if no number of them will do */
    long double scale;
    double example; /* a cost that needs them */
    double largest;
} precision;

/* A sum of decimals, such as 0.1 + 0.2, is a few roundings away from the decimal that it means.
 * Those roundings excuse no visible part of a unit. */
static bool is_whole(const precision *found, double cost) {
    const long double units = cost * found->scale, miss = fabsl(units - rintl(units));
    const double noise = 4 * DBL_EPSILON * fmax(fabs(cost), found->typical_cost);
    return miss <= fminl(noise * found->scale, 0.01L) ||
           (double)(rintl(units) / found->scale) == cost;
}

static void include_costs(precision *found, const double *costs, size_t count) {
    for (size_t k = 0; k < count; k++) {
        if (isinf(costs[k]))
            continue;
        found->largest = fmax(found->largest, fabs(costs[k]));
        while (found->decimals <= LPMAP_MAX_DECIMALS && !is_whole(found, costs[k])) {
            found->scale = power_of_ten(++found->decimals);
            found->example = costs[k];
        }
    }
}

static precision precision_of(const lpmap_model *model, bool with_functions) {
    precision found = {.typical_cost = model->typical_cost, .scale = 1};
    include_costs(&found, &model->constant, 1);
    include_costs(&found, model->unary, total_labels(model));
    for (size_t t = 0; t < model->table_count; t++)
        include_costs(&found, model->tables[t]->values, model->tables[t]->value_count);
    for (size_t k = 0; with_functions && k < model->functions.piece_count; k++) {
        const cost_table *table = model->functions.pieces[k].table;
        if (k == 0 || table != model->functions.pieces[k - 1].table)
            include_costs(&found, table->values, table->value_count);
    }
    return found;
}

static lpmap_status choose_decimals(const writing *job, int *decimals, lpmap_error *error) {
    const precision needed = precision_of(job->model, job->options.format == LPMAP_FORMAT_CFN);
    const bool suffice = needed.decimals <= LPMAP_MAX_DECIMALS;
    *decimals = job->options.round ? (int)job->options.decimals : needed.decimals;
    job->notes->rounded = *decimals < needed.decimals;
    if (!job->options.round && job->options.format == LPMAP_FORMAT_WCSP && needed.decimals > 0)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: a .wcsp file holds whole numbers, not %.15g; `decimals` %d multiplies "
                    "the costs by 10^%d%s",
                    job->name, needed.example, suffice ? needed.decimals : 6,
                    suffice ? needed.decimals : 6, suffice ? "" : " and rounds them");
    if (!job->options.round && !suffice)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: the cost %.17g has more than the %d decimals that a .cfn file may have; "
                    "`decimals` N rounds the costs to N",
                    job->name, needed.example, LPMAP_MAX_DECIMALS);
    if (needed.largest * power_of_ten(*decimals) >= LPMAP_MAX_WHOLE)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "%s: with %d decimals the cost %g is past the limit of 2^53 = %.0f units; "
                    "write a .LG file%s",
                    job->name, *decimals, needed.largest, LPMAP_MAX_WHOLE,
                    *decimals ? ", or round to fewer with `decimals`" : "");
    return LPMAP_OK;
}

/* ---- Measuring tables ---- */

int64_t units_of(const model_units *units, double cost) {
    INVARIANT(isinf(cost) || fabsl(cost * units->scale) < 2 * LPMAP_MAX_WHOLE);
    return isinf(cost) ? FORBIDDEN_UNITS : llrintl(cost * units->scale);
}

int64_t entry_units(const model_units *units, size_t term, size_t entry) {
    return units_of(units, term_cost(units->model, term, entry));
}

/* Boyer and Moore's vote finds the usual cost. */
static table_units measure(const model_units *units, size_t term) {
    const size_t size = term_size(units->model, term);
    table_units table = {INT64_MAX, INT64_MIN, 0, 0, term, term};
    for (size_t entry = 0, lead = 0; entry < size; entry++) {
        const int64_t cost = entry_units(units, term, entry);
        if (cost < table.least)
            table.least = cost;
        if (cost > table.most && cost != FORBIDDEN_UNITS)
            table.most = cost;
        if (lead == 0)
            table.usual = cost;
        lead = cost == table.usual ? lead + 1 : lead - 1;
    }
    if (table.least == FORBIDDEN_UNITS)
        table.least = table.most = 0;
    for (size_t entry = 0; entry < size; entry++)
        table.exceptions += entry_units(units, term, entry) != table.usual;
    return table;
}

table_units term_units(const model_units *units, size_t term) {
    const lpmap_model *model = units->model;
    return term_is_node(model, term)
               ? measure(units, term)
               : units->tables[model->factors[term_factor(model, term)].table];
}

static lpmap_status measure_model(model_units *units, const char *name, lpmap_error *error) {
    const lpmap_model *model = units->model;
    for (size_t f = 0; f < model->factor_count; f++) {
        table_units *table = &units->tables[model->factors[f].table];
        if (table->last_term == 0) /* no factor is term 0 */
            *table = measure(units, factor_term(model, f));
        table->last_term = factor_term(model, f);
    }
    units->constant = units_of(units, model->constant);
    units->least = units->most = isinf(model->constant) ? 0 : units->constant;
    units->has_negative = units->constant < 0;
    long double total = (long double)llabs(units->least);
    for (size_t term = 0; term < term_count(model); term++) {
        const table_units table = term_units(units, term);
        total +=
            (long double)((table.most > 0 ? table.most : 0) - (table.least < 0 ? table.least : 0));
        units->has_negative |= table.least < 0;
        if (total <= MAX_TOTAL_UNITS) {
            units->least += table.least;
            units->most += table.most;
        }
    }
    if (total > MAX_TOTAL_UNITS)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "%s: with %d decimals the costs add up to %.3Lg units, past the limit "
                    "of %.3Lg; write a .LG file%s",
                    name, units->decimals, total, MAX_TOTAL_UNITS,
                    units->decimals ? ", or round to fewer with `decimals`" : "");
    return LPMAP_OK;
}

static double through_units(const void *context, double cost, double least) {
    (void)least;
    const model_units *units = context;
    return isinf(cost) ? cost : (double)((long double)units_of(units, cost) / units->scale);
}

/* Next to ordinary costs, a tiny one passes for the rounding of a sum. */
static lpmap_status check_fidelity(const model_units *units, const writing *job,
                                   lpmap_error *error) {
    blurred_pair pair;
    TRY(find_blurred_pair(job->model, through_units, units, &pair, error));
    job->notes->rounded |= pair.found && job->options.round;
    job->notes->blurred = pair.found && !job->options.round;
    if (!job->notes->blurred || job->options.blur)
        return LPMAP_OK;
    return FAIL(error, LPMAP_ERROR_INPUT,
                "%s: %d decimals cannot keep the distance between the costs %s and %s, so the "
                "optimum might move; write a .LG file, or pass `blur`",
                job->name, units->decimals, format_number(pair.lower).text,
                format_number(pair.higher).text);
}

/* The model's own if it binds, and within a unit of the finite energies in any case. */
static int64_t bound_in_units(const model_units *units) {
    const lpmap_model *model = units->model;
    const long double exact = model->upper_bound * units->scale, near = rintl(exact);
    const bool is_on_grid = fabsl(exact - near) <= model->cost_unit * units->scale / 4;
    const long double bound = is_on_grid ? near : ceill(exact);
    return (int64_t)fmaxl(fminl(bound, (long double)units->most + 1), (long double)units->least);
}

lpmap_status write_in_units(FILE *file, const writing *job, units_writer *write,
                            lpmap_error *error) {
    model_units units = {.model = job->model};
    TRY(choose_decimals(job, &units.decimals, error));
    units.scale = power_of_ten(units.decimals);
    TRY(check_fidelity(&units, job, error));
    units.tables = allocate(job->model->table_count, sizeof *units.tables);
    if (!units.tables)
        return FAIL_MEMORY(error);
    lpmap_status status = measure_model(&units, job->name, error);
    units.bound = bound_in_units(&units);
    if (status == LPMAP_OK)
        status = write(file, &units, job, error);
    free(units.tables);
    return status;
}

void write_labels(FILE *file, const lpmap_model *model, size_t term, size_t entry,
                  const char *separator) {
    size_t labels[LPMAP_MAX_ARITY];
    entry_labels(model, term, entry, labels);
    for (size_t k = 0; k < term_arity(model, term); k++)
        fprintf(file, "%zu%s", labels[k], separator);
}
