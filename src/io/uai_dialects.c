#include "io/uai_dialects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Files round their probabilities, some to two decimals. */
#define SUM_TOLERANCE 0.03

static const char *comment_on_line(scanner *text) {
    text->comment[0] = '\0';
    return scan_at_line_end(text) ? text->comment : "";
}

lpmap_status note_scope(dialect_signs *signs, scanner *text, const lpmap_model *model, size_t arity,
                        const size_t *scope) {
    if (!signs->is_bayes || signs->given || arity == 0)
        return LPMAP_OK;
    signs->agrum.has_sign = true;
    signs->agrum.is_ruled_out |= !comment_on_line(text)[0];
    if (!signs->is_child)
        signs->is_child = allocate(model->variable_count, sizeof *signs->is_child);
    if (!signs->is_child)
        return FAIL_MEMORY(text->error);
    /* Then the file lists the child first, and is right as it stands. */
    signs->pgmpy.is_ruled_out |= signs->is_child[scope[arity - 1]];
    signs->is_child[scope[arity - 1]] = true;
    return LPMAP_OK;
}

static size_t position_in(const size_t *variables, size_t count, size_t variable) {
    size_t position = 0;
    while (position < count && variables[position] != variable)
        position++;
    return position;
}

bool find_agrum_order(const dialect_signs *signs, scanner *text, const read_scope *scope,
                      size_t *order) {
    const size_t arity = scope->arity;
    if (signs->is_bayes) {
        for (size_t k = 0; k < arity; k++)
            order[k] = scope->variables[k + 1 < arity ? arity - 2 - k : k];
        return true;
    }
    const char *rest = comment_on_line(text);
    rest += strspn(rest, "# \t");
    if (*rest != '{')
        return false;
    for (size_t k = arity; k-- > 0;) {
        char *end;
        rest += strspn(rest, "{, ");
        order[k] = strtoul(rest, &end, 10);
        if (end == rest || position_in(scope->variables, arity, order[k]) == arity ||
            position_in(order + k + 1, arity - k - 1, order[k]) < arity - k - 1)
            return false;
        rest = end;
    }
    return rest[strspn(rest, "{ ")] == '}';
}

static bool reads_otherwise(const read_scope *scope, const size_t *order, const double *costs) {
    size_t strides[LPMAP_MAX_ARITY] = {0};
    for (size_t k = scope->arity, stride = 1; k-- > 0;) {
        const size_t position = position_in(scope->variables, scope->arity, order[k]);
        strides[position] = stride;
        stride *= scope->shape[position];
    }
    for (size_t entry = 0; entry < scope->size; entry++) {
        size_t other = 0;
        for (size_t k = scope->arity, rest = entry; k-- > 0; rest /= scope->shape[k])
            other += rest % scope->shape[k] * strides[k];
        if (costs[other] != costs[entry])
            return true;
    }
    return false;
}

static void suspect(suspicion *of, size_t factor, const read_scope *scope, const size_t *order,
                    const double *costs) {
    if (!of->is_ruled_out && of->first_difference == 0 && reads_otherwise(scope, order, costs))
        of->first_difference = factor + 1;
}

/* How far the sum over the child is from 1 at worst, if that runs fastest or slowest. */
static double worst_sum(const read_scope *scope, const double *costs, bool is_fastest) {
    const size_t labels = scope->shape[scope->arity - 1], rows = scope->size / labels;
    double worst = 0;
    for (size_t row = 0; row < rows; row++) {
        double sum = 0;
        for (size_t a = 0; a < labels; a++)
            sum += exp(-costs[is_fastest ? row * labels + a : a * rows + row]);
        worst = fmax(worst, fabs(sum - 1));
    }
    return worst;
}

static void weigh_pgmpy(suspicion *pgmpy, const read_scope *scope, const double *costs) {
    if (pgmpy->is_ruled_out)
        return;
    const double as_pgmpy = worst_sum(scope, costs, false);
    pgmpy->is_ruled_out = !(as_pgmpy <= SUM_TOLERANCE);
    pgmpy->has_sign |= worst_sum(scope, costs, true) > 2 * as_pgmpy + 1e-6;
}

lpmap_status fit_scope(dialect_signs *signs, scanner *text, size_t factor,
                       const size_t *agrum_order, const double *costs, read_scope *scope) {
    const size_t arity = scope->arity;
    if (arity < 2)
        return LPMAP_OK;
    size_t reversed[LPMAP_MAX_ARITY];
    for (size_t k = 0; k < arity; k++)
        reversed[k] = scope->variables[arity - 1 - k];
    if (signs->given == LPMAP_DIALECT_AGRUM && !agrum_order)
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT,
            "the table of factor %zu lacks pyAgrum's comment with its variables, such as "
            "# {0, 1}, so its order is unknown",
            factor);
    if (signs->given == LPMAP_DIALECT_AGRUM ||
        (signs->given == LPMAP_DIALECT_PGMPY && signs->is_bayes))
        memcpy(scope->variables, signs->given == LPMAP_DIALECT_AGRUM ? agrum_order : reversed,
               arity * sizeof *reversed);
    if (!signs->given && agrum_order) {
        signs->agrum.has_sign = true;
        suspect(&signs->agrum, factor, scope, agrum_order, costs);
    }
    if (!signs->given && signs->is_bayes) {
        weigh_pgmpy(&signs->pgmpy, scope, costs);
        suspect(&signs->pgmpy, factor, scope, reversed, costs);
    }
    return LPMAP_OK;
}

static bool holds(suspicion of) {
    return of.has_sign && !of.is_ruled_out && of.first_difference > 0;
}

lpmap_status check_dialect(const dialect_signs *signs, const scanner *text) {
    const bool is_agrum = holds(signs->agrum);
    if (!is_agrum && !holds(signs->pgmpy))
        return LPMAP_OK;
    const char *sign =
        !is_agrum
            ? "its probabilities sum to 1 only if each child runs slowest, as pgmpy writes them"
        : signs->is_bayes
            ? "a comment follows each scope, as in the files of pyAgrum"
            : "its tables have comments that list their variables, as in the files of pyAgrum";
    return FAIL(
        text->error, LPMAP_ERROR_INPUT,
        "%s: %s. That writer's order of entries is not the standard's, and makes factor %zu "
        "another. Pass `dialect` %s if the file is from there, or `dialect` uai if the last "
        "variable of each scope runs fastest",
        text->name, sign, (is_agrum ? signs->agrum : signs->pgmpy).first_difference - 1,
        is_agrum ? "agrum" : "pgmpy");
}
