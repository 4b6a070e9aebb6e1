/* Chooses the format, builds the program and writes it. */
#include "base/error.h"
#include "io/compression.h"
#include "lp/export/writers.h"
#include "model/regions.h"

static const struct {
    const char *suffix;
    program_writer *write;
} formats[] = {[LPMAP_EXPORT_LP] = {".lp", write_cplex},
               [LPMAP_EXPORT_MPS] = {".mps", write_mps},
               [LPMAP_EXPORT_MATHPROG] = {".mod", write_mathprog},
               [LPMAP_EXPORT_LATEX] = {".tex", write_latex}};

static lpmap_status complete_options(const char *path, lpmap_export_options *options,
                                     lpmap_error *error) {
    if ((unsigned)options->format > LPMAP_EXPORT_LATEX ||
        (unsigned)options->problem > LPMAP_EXPORT_INTEGER ||
        (unsigned)options->polytope > LPMAP_POLYTOPE_MARGINAL)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "there is no export with format %d, problem %d and polytope %d",
                    (int)options->format, (int)options->problem, (int)options->polytope);
    for (int k = LPMAP_EXPORT_LP; k <= LPMAP_EXPORT_LATEX && !options->format; k++)
        if (ends_with(path, length_without_compression(path), formats[k].suffix))
            options->format = (lpmap_export_format)k;
    if (!options->format)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: no format is given, and the name does not end in .lp, .mps, .mod or .tex",
                    path);
    if (options->links &&
        (options->polytope != LPMAP_POLYTOPE_LOCAL || options->problem == LPMAP_EXPORT_INTEGER ||
         options->format == LPMAP_EXPORT_MATHPROG))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "the LP of a solver's links is written as itself or as its dual, to .lp, .mps "
                    "or .tex");
    if (options->links && options->links->is_incomplete)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "the solver's links are past the limits, or its phi is not finite");
    if (options->links && (options->links->serials == 0 || options->links->model->infeasible))
        options->links = NULL;
    return LPMAP_OK;
}

static lpmap_status write_program(FILE *file, void *context, lpmap_error *error) {
    (void)error;
    const program *lp = context;
    formats[lp->options.format].write(file, lp);
    return LPMAP_OK;
}

lpmap_status lpmap_export(const lpmap_model *model, const char *path,
                          const lpmap_export_options *options, lpmap_export_notes *notes,
                          lpmap_error *error) {
    lpmap_export_options chosen = options ? *options : (lpmap_export_options){0};
    TRY(complete_options(path, &chosen, error));
    program lp;
    lpmap_status status = program_build(&lp, model, chosen, error);
    if (status == LPMAP_OK)
        status = write_file(path, write_program, &lp, error);
    if (status == LPMAP_OK && notes)
        *notes = (lpmap_export_notes){chosen.format,
                                      constraints_of(&lp)->count - lp.has_constant + lp.has_cap,
                                      variables_of(&lp)->count - lp.has_constant};
    program_free(&lp);
    return status;
}
