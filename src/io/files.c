/* Chooses a model file's format by its name. */
#include "io/compression.h"
#include "io/formats.h"
#include "io/output.h"
#include "io/source.h"
#include "model/builder.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

typedef struct file_format {
    const char *suffix, *other_suffix;
    lpmap_values values;
    bool has_whole_units;
    text_parser *parse; /* NULL for HDF5 */
    const token_syntax *syntax;
    file_writer *write; /* NULL for a format that is only read */
} file_format;

static const token_syntax plain = {0}, with_c_lines = {.comment_line = 'c'},
                          edge_lines = {.separators = ",;", .comment = "#%", .comment_line = 'c'};

static const file_format formats[] = {
    [LPMAP_FORMAT_UAI] = {".uai", NULL, LPMAP_VALUES_PROB, false, parse_uai, &with_c_lines,
                          write_uai_file},
    [LPMAP_FORMAT_LG] = {".lg", NULL, LPMAP_VALUES_LOG, false, parse_uai, &with_c_lines,
                         write_uai_file},
    [LPMAP_FORMAT_WCSP] = {".wcsp", NULL, LPMAP_VALUES_COST, true, parse_wcsp, &plain, write_wcsp},
    [LPMAP_FORMAT_CFN] = {".cfn", NULL, LPMAP_VALUES_COST, true, parse_cfn, &cfn_syntax, write_cfn},
    [LPMAP_FORMAT_FG] = {".fg", NULL, LPMAP_VALUES_PROB, false, parse_fg, &plain, NULL},
    [LPMAP_FORMAT_HDF5] = {".h5", ".hdf5", LPMAP_VALUES_COST, false, NULL, NULL, NULL},
    [LPMAP_FORMAT_WCNF] = {".wcnf", ".cnf", LPMAP_VALUES_COST, true, parse_wcnf, &with_c_lines,
                           NULL},
    [LPMAP_FORMAT_QPBO] = {".qpbo", ".sparse", LPMAP_VALUES_COST, false, parse_qpbo, &edge_lines,
                           NULL},
    [LPMAP_FORMAT_MAXCUT] = {".mc", ".maxcut", LPMAP_VALUES_COST, false, parse_maxcut, &edge_lines,
                             NULL},
    [LPMAP_FORMAT_BIF] = {".bif", NULL, LPMAP_VALUES_PROB, false, parse_bif, &bif_syntax, NULL},
    [LPMAP_FORMAT_DD] = {".dd", NULL, LPMAP_VALUES_COST, false, parse_dd, &with_c_lines, NULL},
    [LPMAP_FORMAT_AD3] = {".ad3", NULL, LPMAP_VALUES_LOG, false, parse_ad3, &plain, NULL}};

enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

lpmap_format lpmap_format_of_name(const char *path) {
    const size_t length = length_without_compression(path);
    for (int k = LPMAP_FORMAT_UAI; k < FORMAT_COUNT; k++)
        if (ends_with(path, length, formats[k].suffix) ||
            (formats[k].other_suffix && ends_with(path, length, formats[k].other_suffix)))
            return (lpmap_format)k;
    return ends_with(path, length, ".gm") ? LPMAP_FORMAT_HDF5 : LPMAP_FORMAT_AUTO;
}

/* What the entries of a file in the UAI layout are taken for, if nothing else says. */
static lpmap_values values_of_name(const char *path) {
    if (ends_with(path, length_without_compression(path), COSTS_SUFFIX))
        return LPMAP_VALUES_COST;
    return lpmap_format_of_name(path) == LPMAP_FORMAT_LG ? LPMAP_VALUES_LOG : LPMAP_VALUES_PROB;
}

static lpmap_status check_choices(lpmap_format format, lpmap_values values, lpmap_error *error) {
    if ((unsigned)format >= FORMAT_COUNT || (unsigned)values > LPMAP_VALUES_COST)
        return FAIL(error, LPMAP_ERROR_INPUT, "there is no format %d with values %d", (int)format,
                    (int)values);
    return LPMAP_OK;
}

static bool has_uai_layout(lpmap_format format) {
    return format == LPMAP_FORMAT_UAI || format == LPMAP_FORMAT_LG;
}

typedef struct read_job {
    const char *path, *evidence;
    lpmap_read_notes notes;
    reading into;
} read_job;

static lpmap_status read_files(lpmap_builder *builder, void *context, lpmap_error *error) {
    read_job *job = context;
    const file_format *format = &formats[job->notes.format];
    job->into.builder = builder;
    TRY(format->parse ? scan_file(job->path, *format->syntax, format->parse, &job->into, error)
                      : read_opengm(job->path, &job->into, error));
    job->into.is_recognised = true;
    return job->evidence ? read_evidence(job->evidence, &job->into, error) : LPMAP_OK;
}

/* What is known before the file is opened. */
static void choose_reading(const char *path, const lpmap_read_options *options,
                           lpmap_read_notes *notes) {
    lpmap_format format = options->format ? options->format : lpmap_format_of_name(path);
    if (format == LPMAP_FORMAT_AUTO)
        format = LPMAP_FORMAT_UAI;
    *notes =
        (lpmap_read_notes){.format = format,
                           .values = formats[format].values,
                           .upper_bound = INFINITY,
                           .whole_units = options->whole_units && formats[format].has_whole_units};
    if (!options->values && format == LPMAP_FORMAT_UAI && lpmap_format_of_name(path) == format)
        notes->values = values_of_name(path);
    else if (options->values && (has_uai_layout(format) || format == LPMAP_FORMAT_HDF5))
        notes->values = options->values;
    else if (options->values && options->values != notes->values)
        snprintf(notes->warning, sizeof notes->warning,
                 "%s: ignored `values`, since this format says what its entries are",
                 input_name(path));
}

static lpmap_status read_as(const char *path, const lpmap_read_options *options, read_job *job,
                            lpmap_model **model, lpmap_error *error) {
    *job = (read_job){path, options->evidence,
                      .into = {.notes = &job->notes,
                               .values_are_given = options->values != LPMAP_VALUES_AUTO,
                               .dialect = options->dialect}};
    choose_reading(path, options, &job->notes);
    return build_model(read_files, job, model, error);
}

static bool is_regular_file(const char *path) {
    struct stat file;
    return strcmp(path, "-") != 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           file.st_size > 0;
}

/* AD3 shares libDAI's suffix. No file with a factor can be read as both. */
static lpmap_status read_as_ad3(const char *path, lpmap_read_options options, read_job *job,
                                lpmap_status refusal, lpmap_model **model, lpmap_error *error) {
    lpmap_error cause;
    options.format = LPMAP_FORMAT_AD3;
    const lpmap_status status = read_as(path, &options, job, model, &cause);
    if (status == LPMAP_OK)
        return status;
    return job->into.is_recognised || status == LPMAP_ERROR_MEMORY
               ? FAIL(error, status, "%s", cause.message)
               : refusal;
}

static lpmap_status read_in_any_way(const char *path, lpmap_read_options options, read_job *job,
                                    lpmap_model **model, lpmap_error *error) {
    const lpmap_status status = read_as(path, &options, job, model, error);
    const bool is_refused = status == LPMAP_ERROR_INPUT || status == LPMAP_ERROR_LIMIT;
    if (!is_refused || job->into.is_recognised || !is_regular_file(path))
        return status;
    if (job->notes.format == LPMAP_FORMAT_FG && !options.format)
        return read_as_ad3(path, options, job, status, model, error);
    if (!job->into.needs_doubles)
        return status;
    options.whole_units = false;
    TRY(read_as(path, &options, job, model, error));
    job->notes.decimals = 0;
    return LPMAP_OK;
}

/* toulbar2 would load "a.uai.evid" unasked. */
static void look_for_evidence(const char *path, lpmap_read_notes *notes) {
    const size_t plain_length = length_without_compression(path);
    const char *slash = strrchr(path, '/'), *dot = memrchr(path, '.', plain_length);
    const size_t lengths[] = {strlen(path), plain_length,
                              dot && (!slash || dot > slash) ? (size_t)(dot - path) : plain_length};
    for (size_t k = 0; k < sizeof lengths / sizeof *lengths && !notes->evidence_beside[0]; k++) {
        lpmap_path beside;
        snprintf(beside.text, sizeof beside.text, "%.*s.evid", (int)lengths[k], path);
        if (is_regular_file(beside.text))
            snprintf(notes->evidence_beside, sizeof notes->evidence_beside, "%.255s",
                     beside.text + (slash ? slash + 1 - path : 0));
    }
}

lpmap_status lpmap_read_model(const char *path, const lpmap_read_options *options,
                              lpmap_model **model, lpmap_read_notes *notes, lpmap_error *error) {
    const lpmap_read_options chosen = options ? *options : (lpmap_read_options){0};
    read_job job;
    *model = NULL;
    TRY(check_choices(chosen.format, chosen.values, error));
    TRY(read_in_any_way(path, chosen, &job, model, error));
    if (!chosen.evidence && is_regular_file(path))
        look_for_evidence(path, &job.notes);
    if (notes)
        *notes = job.notes;
    return LPMAP_OK;
}

/* Replaces each AUTO of the options, and refuses those that do not go together. */
static lpmap_status choose_writing(const char *path, lpmap_write_options *options,
                                   lpmap_error *error) {
    TRY(check_choices(options->format, options->values, error));
    if (!options->format)
        options->format = lpmap_format_of_name(path);
    if (!options->format &&
        (options->values || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0))
        options->format = LPMAP_FORMAT_LG;
    if (!formats[options->format].write)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: the name must end in .LG (exact), .uai (probabilities), .wcsp or .cfn, "
                    "unless one of these formats is chosen",
                    path);
    const bool is_uai = has_uai_layout(options->format);
    if (!options->values)
        options->values = is_uai && options->format == lpmap_format_of_name(path)
                              ? values_of_name(path)
                              : formats[options->format].values;
    if (!is_uai && options->values != LPMAP_VALUES_COST)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s: this format holds costs only", path);
    if (is_uai && options->round)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s: `decimals` is for .wcsp and .cfn files", path);
    if (options->round && options->decimals > LPMAP_MAX_DECIMALS)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu decimals are past the limit of %d",
                    options->decimals, LPMAP_MAX_DECIMALS);
    return LPMAP_OK;
}

static size_t count_names(const name_list *list) {
    size_t count = 0;
    for (size_t k = 0; k < list->count; k++)
        count += name_at(list, k) != NULL;
    return count;
}

/* A bound that some labeling is under changes neither the optimum nor that there is one. */
static lpmap_status check_bound_can_go(const writing *job, lpmap_error *error) {
    const lpmap_model *model = job->model;
    const size_t *solution = job->options.solution;
    job->notes->bound_dropped =
        has_uai_layout(job->options.format) && lpmap_bound_may_bind(model) &&
        !(solution && lpmap_is_under_bound(model, lpmap_energy(model, solution)));
    if (!job->notes->bound_dropped || job->options.drop_bound)
        return LPMAP_OK;
    return FAIL(error, LPMAP_ERROR_INPUT,
                "%s: this format has no upper bound, and no labeling is known to be under the "
                "model's %.15g, so an infeasible model might become feasible; write a .wcsp or "
                ".cfn file, or pass `drop_bound`",
                job->name, lpmap_upper_bound(model));
}

lpmap_status lpmap_write_model_as(const lpmap_model *model, const char *path,
                                  const lpmap_write_options *options, lpmap_write_notes *notes,
                                  lpmap_error *error) {
    lpmap_write_notes found = {.scale = 1,
                               .names_lost = count_names(&model->variable_names) +
                                             count_names(&model->label_names) +
                                             model->functions.count};
    writing job = {model,
                   strcmp(path, "-") == 0 ? "standard output" : path,
                   options ? *options : (lpmap_write_options){0},
                   &found,
                   values_of_name(path),
                   false};
    TRY(choose_writing(path, &job.options, error));
    TRY(check_bound_can_go(&job, error));
    if (model->was_rounded && !job.options.blur)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: costs from 2^53 up were rounded on reading, so the optimum might move; "
                    "pass `blur` to write them so",
                    job.name);
    TRY(write_file(path, formats[job.options.format].write, &job, error));
    found.blurred |= model->was_rounded;
    if (notes)
        *notes = found;
    return LPMAP_OK;
}

lpmap_status lpmap_write_model(const lpmap_model *model, const char *path, lpmap_values values,
                               lpmap_error *error) {
    return lpmap_write_model_as(model, path, &(lpmap_write_options){.values = values}, NULL, error);
}
