/* From a model to a checked file. The search says nothing itself: the verdict is the checker's. */
#include <lpmap/certify.h>

#include "io/output.h"
#include "model/error.h"
#include "verify/certify/portfolio.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* Shows the bounds on the scale of the model's file. */
static bool report_scaled(void *context, const lpmap_progress *progress) {
    const lpmap_certify_options *options = context;
    lpmap_progress scaled = *progress;
    scaled.bound /= pow(10, (double)options->decimals);
    scaled.energy /= pow(10, (double)options->decimals);
    return !options->monitor.report || options->monitor.report(options->monitor.context, &scaled);
}

static lpmap_certify_stop stop_of(const prover *search) {
    if (search->complete)
        return LPMAP_CERTIFY_FINISHED;
    if (search->clock.interrupted)
        return LPMAP_CERTIFY_INTERRUPTED;
    return search->clock.timed_out ? LPMAP_CERTIFY_TIME : LPMAP_CERTIFY_SIZE;
}

static lpmap_status write_draft(const prover *search, FILE *draft, lpmap_certify_result *result,
                                lpmap_error *error) {
    prover_write(search, draft);
    result->bytes = (size_t)ftello(draft);
    if (fflush(draft) != 0 || ferror(draft) || fseek(draft, 0, SEEK_SET) != 0)
        return FAIL_SYSTEM(error, errno, "a temporary file", "cannot write");
    return LPMAP_OK;
}

static lpmap_status find_draft(const lpmap_model *model, lpmap_certify_options *options,
                               FILE *draft, lpmap_certify_result *result, lpmap_error *error) {
    const lpmap_monitor monitor = {report_scaled, options};
    prover search;
    if (prover_init(&search, model, stage_begin("relaxing", options->time_limit, monitor))) {
        search.model_terms_only = options->model_terms_only || options->vipr_path;
        if (options->vipr_path)
            search.most_branches = LPMAP_CERTIFY_MAX_VIPR_ENTRIES / (model_entry_count(model) + 1);
        run_portfolio(&search);
    }
    const lpmap_status status =
        search.out_of_memory ? FAIL_MEMORY(error) : write_draft(&search, draft, result, error);
    result->stop = stop_of(&search);
    result->search_seconds = stage_seconds(&search.clock);
    prover_free(&search);
    return status;
}

static lpmap_status check_draft(const lpmap_model *model, const lpmap_certify_options *options,
                                FILE *draft, lpmap_certify_result *result, lpmap_error *error) {
    stage clock = stage_begin("checking", 0, options->monitor);
    stage_continues(&clock); /* only to say so: a proof is of no use half checked */
    char name[32];
    snprintf(name, sizeof name, "/dev/fd/%d", fileno(draft));
    lpmap_proof_verdict *verdict = &result->verdict;
    TRY(options->vipr_path
            ? lpmap_write_vipr(model, options->decimals, name, options->vipr_path, verdict, error)
            : lpmap_check_certificate(model, options->decimals, name, verdict, error));
    result->check_seconds = stage_seconds(&clock);
    return LPMAP_OK;
}

static lpmap_status copy_draft(FILE *file, void *context, lpmap_error *error) {
    FILE *draft = context;
    char block[1 << 14];
    const bool rewound = fseek(draft, 0, SEEK_SET) == 0;
    for (size_t size = sizeof block; rewound && size == sizeof block && !ferror(file);) {
        size = fread(block, 1, sizeof block, draft);
        fwrite(block, 1, size, file);
    }
    return rewound && !ferror(draft) ? LPMAP_OK
                                     : FAIL_SYSTEM(error, errno, "a temporary file", "cannot read");
}

static lpmap_status certify(const lpmap_model *model, lpmap_certify_options options, FILE *draft,
                            lpmap_certify_result *result, lpmap_error *error) {
    TRY(find_draft(model, &options, draft, result, error));
    TRY(check_draft(model, &options, draft, result, error));
    if (!options.path || result->verdict.status == LPMAP_PROOF_REJECTED)
        return LPMAP_OK;
    const lpmap_status status = write_file(options.path, copy_draft, draft, error);
    if (status != LPMAP_OK)
        lpmap_proof_verdict_free(&result->verdict);
    return status;
}

lpmap_status lpmap_certify(const lpmap_model *model, const lpmap_certify_options *options,
                           lpmap_certify_result *result, lpmap_error *error) {
    const lpmap_certify_options chosen = options ? *options : (lpmap_certify_options){0};
    *result = (lpmap_certify_result){0};
    if (!(chosen.time_limit >= 0))
        return FAIL(error, LPMAP_ERROR_INPUT, "the time limit %g is not a number of seconds",
                    chosen.time_limit);
    if (model_entry_count(model) > LPMAP_CERTIFY_MAX_ENTRIES)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu entries are past the limit of %zu for a proof",
                    model_entry_count(model), LPMAP_CERTIFY_MAX_ENTRIES);
    FILE *draft = tmpfile();
    if (!draft)
        return FAIL_SYSTEM(error, errno, "a temporary file", "cannot create");
    const lpmap_status status = certify(model, chosen, draft, result, error);
    fclose(draft);
    return status;
}

const char *lpmap_certify_stop_name(lpmap_certify_stop stop) {
    static const char *const names[] = {"finished", "time-limit", "interrupted", "size-limit"};
    return (size_t)stop < sizeof names / sizeof *names ? names[stop] : "unknown";
}
