/* A campaign judges one solver on many models, each in a child process, shrinks the first failure
 * of each check, and compares a sound solver with the built-in ones. */
#ifndef LPMAP_CAMPAIGN_H
#define LPMAP_CAMPAIGN_H

#include <lpmap/external.h>
#include <lpmap/generate.h>

LPMAP_BEGIN_DECLS

#define LPMAP_MAX_JOBS 1024

typedef enum lpmap_case_kind {
    LPMAP_CASES_MIXED, /* over a third are loose, if the class has such models */
    LPMAP_CASES_LOOSE, /* MAP is above the local LP */
    LPMAP_CASES_TIGHT,
    LPMAP_CASES_STALLING /* every built-in coordinate ascent stops under the local LP */
} lpmap_case_kind;

/* Zero is the default for every field but the subject, which cannot be a saved trace. */
typedef struct lpmap_campaign_options {
    lpmap_subject subject;
    size_t cases; /* over all shards; 0 for 100, or for every model of the folder */
    uint64_t seed;
    unsigned with;      /* which of LPMAP_TWIST_FORBIDDEN and LPMAP_TWIST_HIGHER_ORDER it takes */
    const char *models; /* a folder whose model files, by name, replace the seeded cases */
    size_t jobs;        /* 0 for one per processor; the result does not depend on it */
    size_t shard, shard_count; /* only the cases whose number leaves the remainder `shard` */
    size_t iterations; /* for each case; 0 for 200, and for lpmap_verify's default in a folder */
    double time_limit; /* for each case's solver, and for its LP; 0 for 10 s, or 60 s in a folder */
    const char *output;  /* the folder for failures, made when needed; NULL for "lpmap-failures" */
    const char *program; /* how a replay command calls lpmap; NULL for "lpmap" */
    lpmap_monitor monitor; /* its `iteration` counts cases, and then attempts at shrinking */
    double proof_seconds;  /* for each case, as for lpmap_pool_evidence */
    lpmap_case_kind only;
    lpmap_model_class within; /* the cases, and what they are shrunk to */
    bool no_shrinking;
} lpmap_campaign_options;

typedef struct lpmap_failure {
    lpmap_violation violation; /* on the shrunk model */
    size_t first_case;
    char *source;              /* that case's file; NULL for a seeded one */
    size_t cases;              /* in which this check failed */
    size_t variables, factors; /* of the shrunk model */
    size_t original_variables;
    char *model, *trace; /* paths; `trace` is NULL if the solver left none */
    char *replay;        /* a shell command; NULL if lpmap has neither the solver nor a trace */
    char *explain;       /* one that writes a page that opens at the failing step; NULL likewise */
} lpmap_failure;

/* How one solver did on the cases in which the LP is above D(0). NaN where nothing is known. */
typedef struct lpmap_standing {
    char name[64];
    size_t cases;
    double reached;        /* the fraction of them in which its bound reached the LP */
    double mean_shortfall; /* as in lpmap_verdict */
    double median_steps, median_updates; /* to the LP; INFINITY unless most cases reach it */
    double optimal; /* the fraction of those with a known MAP in which its labeling has it */
} lpmap_standing;

#define LPMAP_MAX_STANDINGS 8

/* One kind of claim, over the cases in which none was refuted. */
typedef struct lpmap_claim_tally {
    size_t confirmed, undecided; /* cases */
    size_t first_case;           /* in which it was undecided */
    lpmap_claim first;
} lpmap_claim_tally;

typedef struct lpmap_campaign {
    char name[64];     /* of the solver; empty if it never ran to an end */
    size_t cases;      /* models that were tried */
    size_t unsuited;   /* of those, the ones that the solver does not take; each is drawn again */
    size_t incomplete; /* of those, the ones whose LP or solver ran into the time limit */
    bool cut_short;    /* by the monitor, or by a solver that hangs or takes no case */
    size_t failure_count;
    lpmap_failure *failures;           /* one for each check that failed, the commonest first */
    size_t skipped[LPMAP_CHECK_COUNT]; /* the cases in which a check had nothing to look at */
    const char *skip_reasons[LPMAP_CHECK_COUNT];
    size_t standing_count; /* 0 if a check failed, or no case allows a comparison */
    lpmap_standing standings[LPMAP_MAX_STANDINGS]; /* the subject, then the built-in solvers */
    double seconds;
    size_t inconclusive; /* the cases with an undecided claim, and no refuted one */
    lpmap_claim_tally claims[LPMAP_CHECK_COUNT];
    size_t loose;        /* of the cases that the solver took */
    lpmap_caveat caveat; /* if it holds for most of them */
} lpmap_campaign;

lpmap_status lpmap_run_campaign(const lpmap_campaign_options *options, lpmap_campaign *campaign,
                                lpmap_error *error);
void lpmap_campaign_free(lpmap_campaign *campaign);

/* No check failed, every case ran to its end, the solver took at least one, and at most a tenth
 * of those that it took are inconclusive. */
bool lpmap_campaign_passed(const lpmap_campaign *campaign);

/* One test case for each check. */
lpmap_status lpmap_write_junit(const lpmap_campaign *campaign, const char *path,
                               lpmap_error *error);

LPMAP_END_DECLS

#endif
