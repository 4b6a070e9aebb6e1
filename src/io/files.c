/* Chooses a model file's format by its name. */
#include "io/formats.h"
#include "io/output.h"
#include "model/builder.h"

#include <string.h>

/* Whether the first `length` characters end so, in any letter case. Not strncasecmp, which follows
 * the locale: a Turkish capital I is not the capital of i. */
static bool ends_with(const char *path, size_t length, const char *lower_case_suffix) {
    const size_t count = strlen(lower_case_suffix);
    for (size_t k = 0; k < count && count <= length; k++) {
        const char letter = path[length - count + k];
        if ((letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) != lower_case_suffix[k])
            return false;
    }
    return count <= length;
}

static size_t length_without_compression(const char *path) {
    static const char *const suffixes[] = {".gz", ".xz", ".bz2"};
    const size_t length = strlen(path);
    for (size_t k = 0; k < sizeof suffixes / sizeof *suffixes; k++)
        if (ends_with(path, length, suffixes[k]))
            return length - strlen(suffixes[k]);
    return length;
}

static bool is_hdf5_name(const char *path) {
    return ends_with(path, strlen(path), ".h5") || ends_with(path, strlen(path), ".hdf5");
}

bool is_model_name(const char *path) {
    const size_t length = length_without_compression(path);
    return ends_with(path, length, ".uai") || ends_with(path, length, ".lg") || is_hdf5_name(path);
}

typedef struct read_job {
    const char *path, *evidence;
    lpmap_read_notes *notes;
} read_job;

static lpmap_status read_files(lpmap_builder *builder, void *context, lpmap_error *error) {
    const read_job *job = context;
    reading into = {builder, job->notes};
    TRY(is_hdf5_name(job->path) ? read_opengm(job->path, &into, error)
                                : scan_file(job->path, (token_syntax){0}, parse_uai, &into, error));
    return job->evidence ? scan_file(job->evidence, (token_syntax){.separators = ",;"},
                                     parse_evidence, &into, error)
                         : LPMAP_OK;
}

lpmap_status lpmap_read_model(const char *path, const lpmap_read_options *options,
                              lpmap_model **model, lpmap_read_notes *notes, lpmap_error *error) {
    const lpmap_read_options chosen = options ? *options : (lpmap_read_options){0};
    lpmap_read_notes found = {.values = chosen.values};
    if (is_hdf5_name(path))
        found.values = LPMAP_VALUES_COST;
    if (found.values == LPMAP_VALUES_AUTO)
        found.values = ends_with(path, length_without_compression(path), ".lg") ? LPMAP_VALUES_LOG
                                                                                : LPMAP_VALUES_PROB;
    TRY(build_model(read_files, &(read_job){path, chosen.evidence, &found}, model, error));
    if (notes)
        *notes = found;
    return LPMAP_OK;
}

lpmap_status lpmap_write_model(const lpmap_model *model, const char *path, lpmap_values values,
                               lpmap_error *error) {
    const size_t length = strlen(path);
    if (values == LPMAP_VALUES_AUTO && (strcmp(path, "-") == 0 || ends_with(path, length, ".lg")))
        values = LPMAP_VALUES_LOG;
    if (values == LPMAP_VALUES_AUTO && ends_with(path, length, ".uai"))
        values = LPMAP_VALUES_PROB;
    if (values == LPMAP_VALUES_AUTO)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: the name must end in .LG (exact) or .uai (probabilities)", path);
    return write_file(path, write_uai, &(uai_layout){model, values, false}, error);
}
