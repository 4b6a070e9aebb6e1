#include "cli/json.h"

json_t *json_labeling(const lpmap_model *model, const size_t *labeling) {
    return json_sizes(labeling, lpmap_own_variable_count(model));
}

json_t *json_lp(const lpmap_model *model, const lpmap_lp_solution *lp) {
    const bool limit = lp->status == LPMAP_LP_LIMIT;
    const bool solves =
        lp->integral && lpmap_is_under_bound(model, lpmap_energy(model, lp->labeling));
    return JSON_OBJECT({"status", json_text(lpmap_lp_status_name(lp->status))},
                       {"optimum", json_number(lp->optimum)},
                       {"integral", limit ? json_null() : json_boolean(lp->integral)},
                       {"exact", json_boolean(lp->exact)}, {"seconds", json_number(lp->seconds)},
                       {"lower", json_number(lp->lower)}, {"upper", json_number(lp->upper)},
                       {"labeling", json_labeling(model, solves ? lp->labeling : NULL)},
                       {"route", limit ? json_null() : json_string(lp->route)},
                       {"rows", json_size(lp->rows)}, {"columns", json_size(lp->columns)},
                       {"reason", limit ? json_text(lp->reason) : json_null()});
}

exit_code print_json(json_t *object, exit_code code) {
    /* Not json_dumps, which drops a key without a word if memory runs out there. */
    const bool printed = object && json_dumpf(object, stdout, JSON_REAL_PRECISION(17)) == 0;
    json_decref(object);
    if (!printed && !ferror(stdout)) /* main reports a failed write */
        return complain("out of memory");
    putchar('\n');
    return code;
}
