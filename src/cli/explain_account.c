/* The chain of bounds in the terminal, from the bottom up. */
#include "cli/explain.h"

#include <math.h>

static void print_value(const char *name, double value, int digits) {
    if (isnan(value))
        print_field(name, "unknown");
    else
        print_field(name, "%.*g", digits, value + 0.0);
}

static void print_gap(const char *name, double gap) {
    if (!isnan(gap))
        printf("%-10s   %s gap " ENTRY "\n", "", name, gap + 0.0);
}

static void print_slack(const lpmap_model *model, const lpmap_gap *gap) {
    if (gap->carriers == 0)
        return;
    for (size_t k = 0; k < gap->carriers && k < LPMAP_GAP_PLACES; k++)
        print_field(k == 0 ? "slack" : "", ENTRY " on %s", gap->slacks[k],
                    lpmap_name_term(model, gap->terms[k]).text);
    if (gap->carriers > LPMAP_GAP_PLACES)
        print_field("", ENTRY " in all, with %zu more", gap->total,
                    gap->carriers - LPMAP_GAP_PLACES);
    else if (gap->carriers > 1)
        print_field("", ENTRY " in all", gap->total);
}

/* Enough to tell apart the two sides of each gap. */
static int digits_needed(const lpmap_chain *chain) {
    int digits = 10;
    if (chain->dual_gap > 0)
        digits = lpmap_digits_apart(chain->bound, chain->lp, digits);
    if (chain->integrality_gap > 0)
        digits = lpmap_digits_apart(chain->lp, chain->map, digits);
    return chain->rounding_gap > 0 ? lpmap_digits_apart(chain->map, chain->energy, digits) : digits;
}

void print_account(const lpmap_model *model, const lpmap_account *account) {
    const lpmap_chain *chain = &account->chain;
    const int digits = digits_needed(chain);
    putchar('\n');
    if (account->phi) {
        printf("%-10s %.*g", "D(phi)", digits, chain->bound + 0.0);
        print_minima(model, account->phi);
        putchar('\n');
    } else {
        print_value("bound", chain->bound, digits);
    }
    print_gap("dual", chain->dual_gap);
    print_value("LP", chain->lp, digits);
    print_gap("integrality", chain->integrality_gap);
    print_value("MAP", chain->map, digits);
    print_gap("rounding", chain->rounding_gap);
    print_value("energy", chain->energy, digits);
    if (account->labeling)
        print_labeling(model, account->labeling);
    print_slack(model, &account->gap);
    printf("\n%s\n", account->conclusion);
}
