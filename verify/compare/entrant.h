/* One solver on one model: its entry, and the verdicts on which the entry's status rests. */
#ifndef LPMAP_VERIFY_COMPARE_ENTRANT_H
#define LPMAP_VERIFY_COMPARE_ENTRANT_H

#include <lpmap/compare.h>

/* A command runs once, and has one verdict. Any other solver runs twice. */
enum {
    VERDICT_ON_STEPS,  /* of the run that the judge watched */
    VERDICT_ON_RESULT, /* of the run that was timed */
    VERDICTS_EACH
};

typedef struct entrant {
    const lpmap_compare_options *options; /* with the defaults filled in */
    const lpmap_model *model;
    const lpmap_truth *truth;
    const lpmap_subject *subject;
    lpmap_entry *entry;      /* stays LPMAP_ENTRY_PASSED until something speaks against it */
    lpmap_verdict *verdicts; /* VERDICTS_EACH of them; one that was not reached has no docket */
} entrant;

/* A solver or a plug-in. */
lpmap_status enter_solver(const entrant *who, lpmap_error *error);

/* A command or a function. */
lpmap_status enter_command(const entrant *who, lpmap_error *error);

#endif
