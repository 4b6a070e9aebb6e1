#include "cli/conclusion.h"

#include <stdio.h>

void add_finding(findings *found, lpmap_check check, const lpmap_claim *claim) {
    if (claim->state == LPMAP_CLAIM_CONFIRMED && check != LPMAP_CHECK_RUNS)
        found->confirmed |= 1U << check;
    if (claim->state == LPMAP_CLAIM_UNDECIDED) {
        found->undecided |= 1U << check;
        found->needs |= 1U << claim->need;
    }
}

static void print_checks(unsigned checks) {
    const char *separator = " (";
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        if (checks & 1U << check) {
            printf("%s%s", separator, lpmap_check_name(check));
            separator = ", ";
        }
    fputs(checks ? ")" : "", stdout);
}

void print_passed(findings found, const char *extent) {
    printf("PASSED: every claim was confirmed%s", extent);
    print_checks(found.confirmed);
    putchar('.');
}

static const char *option_for(lpmap_need need) {
    if (need == LPMAP_NEEDS_MAP)
        return " (--proof-time)";
    return need == LPMAP_NEEDS_LP || need == LPMAP_NEEDS_TIME ? " (--time-limit)" : "";
}

void print_inconclusive(findings found, const char *extent) {
    printf("INCONCLUSIVE: no claim was refuted, but %s", extent);
    print_checks(found.undecided);
    const char *separator = ". To decide, ";
    for (unsigned need = 0; found.needs >> need != 0; need++)
        if (found.needs & 1U << need) {
            printf("%s%s%s", separator, lpmap_need_text((lpmap_need)need),
                   option_for((lpmap_need)need));
            separator = "; and ";
        }
    putchar('.');
}

void print_failed(void) {
    fputs("FAILED: see the checks above.", stdout);
}

void print_caveat(const char *solver, lpmap_caveat caveat) {
    if (caveat != LPMAP_CAVEAT_NONE)
        printf(" But %s %s.", solver, lpmap_caveat_text(caveat));
}

/* That the LP is missing is said once, in the heading. */
void print_undecided(const lpmap_verdict *verdict) {
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++) {
        const lpmap_claim *claim = &verdict->claims[check];
        if (claim->state != LPMAP_CLAIM_UNDECIDED || claim->step == 0)
            continue;
        printf("%s left %s undecided at step %zu:\n", verdict->name, lpmap_check_name(check),
               claim->step);
        print_indented(claim->reason);
    }
}
