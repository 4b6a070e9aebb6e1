#include "cli/requirements.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_PART 1e-6

enum { REACHES_LP, OPTIMAL, NO_WORSE_THAN };

static bool parse_part(const char *value, double *part) {
    char *end = NULL;
    *part = value ? strtod(value, &end) : DEFAULT_PART;
    if (!value || (end != value && !*end && *part >= 0 && *part < 1)) {
        *part = *part > 0 ? *part : 1e-300; /* 0 would require nothing */
        return true;
    }
    complain("--require reaches-lp takes a part of the way, from 0 to under 1, not '%s'", value);
    return false;
}

static bool parse_kind(const char *value, lpmap_optimal_on *kind) {
    static const char *const kinds[] = {"always", "chain", "forest", "submodular", "tight", NULL};
    const int choice = value ? find_choice(kinds, value) : 0;
    *kind = (lpmap_optimal_on)(LPMAP_OPTIMAL_ON_ALL + choice);
    if (choice < 0)
        complain("--require optimal takes chain, forest, submodular or tight, not '%s'", value);
    return choice >= 0;
}

static bool parse_peer(const char *value, const lpmap_solver **peer) {
    if (!value)
        complain("--require no-worse-than needs a solver, as in no-worse-than=trws");
    *peer = value ? find_solver(value) : NULL;
    return *peer != NULL;
}

bool parse_requirement(const char *text, lpmap_requirements *required) {
    static const char *const names[] = {"reaches-lp", "optimal", "no-worse-than", NULL};
    const size_t length = strcspn(text, "=");
    const char *value = text[length] ? text + length + 1 : NULL;
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    const int choice = find_choice(names, name);
    const bool is_given[] = {required->reaches_lp > 0, required->optimal != LPMAP_OPTIMAL_ON_NONE,
                             required->no_worse_than != NULL};
    if (choice < 0)
        complain("--require takes reaches-lp, optimal or no-worse-than=SOLVER, not '%s'", text);
    else if (is_given[choice])
        complain("--require %s can be given once", names[choice]);
    else if (choice == REACHES_LP)
        return parse_part(value, &required->reaches_lp);
    else
        return choice == OPTIMAL ? parse_kind(value, &required->optimal)
                                 : parse_peer(value, &required->no_worse_than);
    return false;
}
