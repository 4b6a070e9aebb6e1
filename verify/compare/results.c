#include "verify/compare/results.h"

#include "base/json.h"
#include "base/memory.h"
#include "io/output.h"
#include "verify/compare/entry.h"

#include <math.h>
#include <string.h>

#define FORMAT "lpmap-results"
enum { RESULTS_VERSION = 1 };

static json_t *point_as_json(const lpmap_curve_point *point) {
    return json_pack("[oooo]", json_number(point->seconds), json_size(point->iteration),
                     json_number(point->bound), json_number(point->energy));
}

static json_t *entry_as_json(const lpmap_entry *entry) {
    json_t *points = json_array();
    for (size_t k = 0; k < entry->point_count; k++)
        points = json_with_item(points, point_as_json(&entry->points[k]));
    return JSON_OBJECT({"name", json_text(entry->name)},
                       {"status", json_text(lpmap_entry_status_name(entry->status))},
                       {"reason", json_text(entry->reason)}, {"stop", json_text(entry->stop)},
                       {"own_clock", json_boolean(entry->has_own_clock)},
                       {"checked", json_size(entry->checked_iterations)}, {"curve", points});
}

static lpmap_status dump(FILE *file, void *results, lpmap_error *error) {
    return json_dumpf(results, file, JSON_COMPACT) == 0 || ferror(file) ? LPMAP_OK
                                                                        : FAIL_MEMORY(error);
}

lpmap_status save_results(const lpmap_contest *contest, size_t entries, const char *path,
                          lpmap_error *error) {
    json_t *runs = json_array();
    for (size_t k = 0; k < entries; k++)
        runs = json_with_item(runs, entry_as_json(&contest->entries[k]));
    json_t *results = JSON_OBJECT(
        {"format", json_text(FORMAT)}, {"version", json_size(RESULTS_VERSION)},
        {"model", json_text(contest->model)}, {"first_bound", json_number(contest->first_bound)},
        {"lp", json_number(contest->lp)}, {"map", json_number(contest->map)}, {"runs", runs});
    const lpmap_status status =
        results ? write_file(path, dump, results, error) : FAIL_MEMORY(error);
    json_decref(results);
    return status;
}

/* The reverse of json_number. */
static double number_of(const json_t *value) {
    if (json_is_string(value))
        return json_string_value(value)[0] == '-' ? -INFINITY : INFINITY;
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static bool read_point(json_t *value, lpmap_curve_point *point) {
    json_t *bound, *energy;
    json_int_t iteration;
    if (json_unpack(value, "[FIoo]", &point->seconds, &iteration, &bound, &energy) != 0)
        return false;
    *point =
        (lpmap_curve_point){point->seconds, (size_t)iteration, number_of(bound), number_of(energy)};
    return true;
}

static bool read_entry(json_t *value, lpmap_entry *entry) {
    const char *name, *status, *reason, *stop;
    int has_own_clock;
    json_int_t checked;
    json_t *points;
    if (json_unpack(value, "{ss ss ss ss sb sI so}", "name", &name, "status", &status, "reason",
                    &reason, "stop", &stop, "own_clock", &has_own_clock, "checked", &checked,
                    "curve", &points) != 0)
        return false;
    snprintf(entry->name, sizeof entry->name, "%s", name);
    snprintf(entry->reason, sizeof entry->reason, "%s", reason);
    snprintf(entry->stop, sizeof entry->stop, "%s", stop);
    entry->has_own_clock = has_own_clock;
    entry->checked_iterations = (size_t)checked;
    while (entry->status < LPMAP_ENTRY_STATUS_COUNT &&
           strcmp(status, lpmap_entry_status_name(entry->status)) != 0)
        entry->status++;
    entry->points = allocate(json_array_size(points), sizeof *entry->points);
    while (entry->points && read_point(json_array_get(points, entry->point_count), &entry->end))
        entry->points[entry->point_count++] = entry->end;
    return entry->status < LPMAP_ENTRY_STATUS_COUNT &&
           entry->point_count == json_array_size(points);
}

static bool read_contest(json_t *results, size_t entries, lpmap_contest *contest) {
    const char *format;
    int version;
    json_t *first_bound, *lp, *map, *runs;
    if (json_unpack(results, "{ss si so so so so}", "format", &format, "version", &version,
                    "first_bound", &first_bound, "lp", &lp, "map", &map, "runs", &runs) != 0 ||
        strcmp(format, FORMAT) != 0 || version != RESULTS_VERSION ||
        json_array_size(runs) != entries)
        return false;
    contest->first_bound = number_of(first_bound);
    contest->lp = number_of(lp);
    contest->map = number_of(map);
    for (size_t k = 0; k < entries; k++)
        if (!read_entry(json_array_get(runs, k), &contest->entries[k]))
            return false;
    return true;
}

bool load_results(const char *path, const char *model, size_t entries, lpmap_contest *contest) {
    if (contest_init(contest, model, entries, NULL) != LPMAP_OK)
        return false;
    json_t *results = json_load_file(path, 0, NULL);
    const bool is_whole = read_contest(results, entries, contest);
    json_decref(results);
    if (!is_whole)
        contest_free(contest, entries);
    return is_whole;
}
