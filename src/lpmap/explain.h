/* Explanations: why a labeling is optimal or where its gap comes from, and what each step of a
 * solver did. They serve people; every verdict in them is that of <lpmap/verify.h>. */
#ifndef LPMAP_EXPLAIN_H
#define LPMAP_EXPLAIN_H

#include <lpmap/external.h>

LPMAP_BEGIN_DECLS

#define LPMAP_MAX_EXPLAINED_SOLVERS ((size_t)16)
#define LPMAP_MAX_EXPLAINED_STEPS ((size_t)2000)
#define LPMAP_MAX_PAGE_BYTES ((size_t)5000000)

typedef struct lpmap_explanation lpmap_explanation;

/* Zero is the default for every field. */
typedef struct lpmap_explain_options {
    lpmap_solve_options solving; /* for each solver; its watcher is not called */
    /* Each check's first failure gets a frame to itself, and so do `steps` steps from `step` on.
     * With `steps` at 0, as many around `step` do as a page has room for. */
    size_t step, steps;
    double proof_seconds; /* as for lpmap_pool_evidence */
    const char
        *solution; /* a file from glpsol, Clp or HiGHS, whose mu and phi are checked and shown */
    const char *reading; /* how the model was read, for the page; it must outlive the explanation */
} lpmap_explain_options;

/* Judges each subject as lpmap_verify_subject does, on one pool of evidence, and keeps its history.
 * There may be none. The model and the truth must outlive the explanation. `options` may be NULL.
 */
lpmap_status lpmap_explain(const lpmap_model *model, const lpmap_truth *truth,
                           const lpmap_subject *subjects, size_t count,
                           const lpmap_explain_options *options, lpmap_explanation **explanation,
                           lpmap_error *error);
void lpmap_explanation_free(lpmap_explanation *explanation);

/* Writes one HTML page that needs no other file, of under LPMAP_MAX_PAGE_BYTES. It opens at the
 * options' `step`, or else at the first failure. "-" is standard output, and a failed write leaves
 * the old file whole. */
lpmap_status lpmap_write_page(const lpmap_explanation *explanation, const char *title,
                              const char *path, lpmap_error *error);

/* The graph alone as SVG, or for LaTeX slides the graph in TikZ and a tiny model's tables. Both
 * take up to 800 variables. */
lpmap_status lpmap_write_svg(const lpmap_explanation *explanation, const char *path,
                             lpmap_error *error);
lpmap_status lpmap_write_slides(const lpmap_explanation *explanation, const char *path,
                                lpmap_error *error);

LPMAP_END_DECLS

#endif
