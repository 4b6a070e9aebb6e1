#include "io/hdf5/group.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_EXPANSION = 1100, /* by one filter; deflate reaches 1032 */
    MAX_GROUPS = 1000,    /* that are searched for a model */
    NAME_SIZE = 256
};
#define MAX_NUMBERS ((hsize_t)1000000000) /* of one dataset */

/* ---- Errors ---- */

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *entry, void *cause) {
    if (depth == 0 && entry->desc)
        snprintf(cause, NAME_SIZE, "%.*s", (int)strcspn(entry->desc, "\n"), entry->desc);
    return 0;
}

static lpmap_status refuse_external(const char *what, lpmap_error *error) {
    return FAIL(error, LPMAP_ERROR_INPUT,
                "%s is an external link or is stored in another file, which lpmap does not open",
                what);
}

/* Must follow the call that failed at once, since the next call clears the cause. */
static lpmap_status fail_in_hdf5(const char *what, lpmap_error *error) {
    char cause[NAME_SIZE] = "it is damaged";
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, cause);
    if (strstr(cause, "link class"))
        return refuse_external(what, error);
    return FAIL(error, LPMAP_ERROR_INPUT, "HDF5 cannot read %s: %s", what, cause);
}

/* ---- Datasets ---- */

typedef struct dataset {
    const char *name;
    hid_t id, space, type, properties;
} dataset;

/* HDF5 would fill in whatever was never written. */
static bool is_stored_whole(const hdf5_group *group, const dataset *set, hsize_t count) {
    const hsize_t stored = H5Dget_storage_size(set->id), width = H5Tget_size(set->type);
    hsize_t expansion = 1;
    for (int k = 0; k < H5Pget_nfilters(set->properties) && k < 2; k++)
        expansion *= MAX_EXPANSION;
    if (stored > group->file_size || width == 0 || count > stored * expansion / width ||
        H5Pget_external_count(set->properties) != 0)
        return false;
    hsize_t chunk = 0, chunks = 0;
    if (H5Pget_chunk(set->properties, 1, &chunk) < 0)
        return true;
    return chunk > 0 && H5Dget_num_chunks(set->id, set->space, &chunks) >= 0 &&
           chunks > (count - 1) / chunk;
}

/* HDF5 trusts the layout of bits that a file states, and overruns its stack on a damaged one. */
static bool is_plain_number(hid_t type) {
    const H5T_class_t kind = H5Tget_class(type);
    const size_t bits = 8 * H5Tget_size(type);
    if (bits > 64 || H5Tget_precision(type) != bits || H5Tget_offset(type) != 0)
        return false;
    if (kind != H5T_FLOAT)
        return kind == H5T_INTEGER;
    size_t sign_at, exponent_at, exponent_bits, mantissa_at, mantissa_bits;
    return H5Tget_fields(type, &sign_at, &exponent_at, &exponent_bits, &mantissa_at,
                         &mantissa_bits) >= 0 &&
           mantissa_at == 0 && exponent_at == mantissa_bits &&
           sign_at == exponent_at + exponent_bits && sign_at == bits - 1;
}

static lpmap_status measure(const hdf5_group *group, const dataset *set, size_t *count,
                            lpmap_error *error) {
    const int rank = H5Sget_simple_extent_ndims(set->space);
    const hsize_t promised = (hsize_t)H5Sget_simple_extent_npoints(set->space);
    if (!is_plain_number(set->type) || rank != 1)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s is not a list of numbers", set->name);
    *count = (size_t)promised;
    if (promised > 0 && !is_stored_whole(group, set, promised))
        return FAIL(error, LPMAP_ERROR_INPUT, "%s promises %zu numbers, more than the file holds",
                    set->name, *count);
    if (promised > MAX_NUMBERS)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%s has %zu numbers, past the limit of %zu",
                    set->name, *count, (size_t)MAX_NUMBERS);
    return LPMAP_OK;
}

lpmap_status hdf5_read(hdf5_group *group, const hdf5_request *request, pool *memory,
                       double **numbers, size_t *count, lpmap_error *error) {
    const char *name = request->name;
    *count = 0;
    if (request->optional && H5Lexists(group->id, name, H5P_DEFAULT) == 0)
        return LPMAP_OK;
    dataset set = {.name = name, .id = H5Dopen2(group->id, name, H5P_DEFAULT)};
    if (set.id < 0)
        return fail_in_hdf5(name, error);
    set.properties = H5Dget_create_plist(set.id);
    const bool is_virtual = H5Pget_layout(set.properties) == H5D_VIRTUAL;
    set.space = is_virtual ? -1 : H5Dget_space(set.id); /* which would open its sources */
    set.type = H5Dget_type(set.id);
    lpmap_status status =
        is_virtual ? refuse_external(name, error) : measure(group, &set, count, error);
    if (status == LPMAP_OK && !POOL_ARRAY(memory, *numbers, *count))
        status = FAIL_MEMORY(error);
    if (status == LPMAP_OK && *count > 0 &&
        H5Dread(set.id, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, *numbers) < 0)
        status = fail_in_hdf5(name, error);
    H5Pclose(set.properties);
    H5Tclose(set.type);
    H5Sclose(set.space);
    H5Dclose(set.id);
    return status;
}

/* ---- The file and its group ---- */

static bool has_header(hid_t file, const char *group) {
    char path[NAME_SIZE + sizeof "/header"];
    snprintf(path, sizeof path, "%s/header", group);
    return H5Lexists(file, path, H5P_DEFAULT) > 0;
}

static lpmap_status find_group(hid_t file, char *found, lpmap_error *error) {
    snprintf(found, NAME_SIZE, "gm");
    if (has_header(file, found))
        return LPMAP_OK;
    if (H5Lexists(file, found, H5P_DEFAULT) > 0 && H5Gopen2(file, found, H5P_DEFAULT) < 0 &&
        fail_in_hdf5(found, error) != LPMAP_OK && strstr(error->message, "external"))
        return error->status;
    *error = (lpmap_error){0};
    H5G_info_t root;
    if (H5Gget_info(file, &root) < 0)
        return fail_in_hdf5("the list of groups", error);
    if (root.nlinks > MAX_GROUPS)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "no group is called gm, and %zu others are past the limit of %d",
                    (size_t)root.nlinks, MAX_GROUPS);
    found[0] = '\0';
    for (hsize_t k = 0; k < root.nlinks; k++) {
        char name[NAME_SIZE];
        if (H5Lget_name_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, k, name, sizeof name,
                               H5P_DEFAULT) < 0)
            return fail_in_hdf5("the list of groups", error);
        if (!has_header(file, name))
            continue;
        if (found[0])
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "the groups %s and %s each hold a model, and none is called gm", found,
                        name);
        snprintf(found, NAME_SIZE, "%s", name);
    }
    return found[0] ? LPMAP_OK
                    : FAIL(error, LPMAP_ERROR_INPUT, "not an OpenGM model: no group has a header");
}

lpmap_status open_hdf5_group(const char *path, hdf5_group *group, lpmap_error *error) {
    if (H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 || H5Lunregister(H5L_TYPE_EXTERNAL) < 0)
        return FAIL(error, LPMAP_ERROR_SYSTEM, "cannot start HDF5");
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT); /* closed as the process ends */
    if (file < 0)
        return fail_in_hdf5("it", error);
    char name[NAME_SIZE];
    TRY(find_group(file, name, error));
    group->id = H5Gopen2(file, name, H5P_DEFAULT);
    return group->id < 0 ? fail_in_hdf5(name, error) : LPMAP_OK;
}
