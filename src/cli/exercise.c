#include "cli/json.h"

#include <stdio.h>
#include <string.h>

/* In the order of lpmap_exercise_kind. */
static const char *const kinds[] = {"tight", "loose", "stall", "tightening", "branching", NULL};

typedef struct exercise_request {
    lpmap_exercise_kind kind;
    size_t seed;
    const char *sheet, *solution, *model;
    bool json;
} exercise_request;

/* Such as "-", a device or a pipe. */
static bool has_no_suffix(const char *path) {
    const char *slash = strrchr(path, '/');
    return strchr(slash ? slash : path, '.') == NULL;
}

static bool is_document(const char *path) {
    return !path || has_suffix(path, ".tex") || has_suffix(path, ".html") ||
           has_suffix(path, ".htm") || has_no_suffix(path);
}

static lpmap_status write_model(const lpmap_model *model, const char *path, lpmap_error *error) {
    const lpmap_write_options options = {.format = has_no_suffix(path) ? LPMAP_FORMAT_LG
                                                                       : LPMAP_FORMAT_AUTO};
    return lpmap_write_model_as(model, path, &options, NULL, error);
}

static lpmap_status write_document(const lpmap_exercise *made, bool is_solution, const char *path,
                                   lpmap_error *error) {
    return path ? lpmap_write_exercise(made, is_solution, has_suffix(path, ".tex"), path, error)
                : LPMAP_OK;
}

static exit_code report(const exercise_request *request, const lpmap_exercise_facts *facts) {
    if (request->json)
        return print_json(
            JSON_OBJECT(
                {"kind", json_text(kinds[request->kind])}, {"seed", json_size(request->seed)},
                {"path", json_text(request->sheet)},
                {"bound_at_zero", json_number(facts->bound_at_zero)},
                {"lp", json_number(facts->lp)}, {"map", json_number(facts->map)},
                {"labeling", json_labeling(facts->model, facts->labeling)},
                {"triplet",
                 json_sizes(request->kind == LPMAP_EXERCISE_TIGHTENING ? facts->triplet : NULL, 3)},
                {"variable", request->kind == LPMAP_EXERCISE_BRANCHING ? json_size(facts->variable)
                                                                       : json_null()}),
            EXIT_DONE);
    const char *const paths[] = {request->sheet, request->solution, request->model};
    for (size_t k = 0; k < COUNT_OF(paths); k++)
        if (is_standard_output(paths[k]))
            return EXIT_DONE;
    for (size_t k = 0; k < COUNT_OF(paths); k++)
        if (paths[k])
            printf("wrote %s\n", paths[k]);
    return EXIT_DONE;
}

static exit_code make(const exercise_request *request) {
    lpmap_exercise *made;
    lpmap_error error;
    if (lpmap_make_exercise(request->kind, request->seed, &made, &error) != LPMAP_OK)
        return complain_of(&error);
    const lpmap_exercise_facts facts = lpmap_facts_of(made);
    const bool is_written =
        (!request->model || write_model(facts.model, request->model, &error) == LPMAP_OK) &&
        write_document(made, false, request->sheet, &error) == LPMAP_OK &&
        write_document(made, true, request->solution, &error) == LPMAP_OK;
    const exit_code code = is_written ? report(request, &facts) : complain_of(&error);
    lpmap_exercise_free(made);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    exercise_request request = {.seed = 1};
    const option own[] = {
        {"output", "FILE", "the sheet, as .tex or .html; HTML without a suffix", 'o',
         .output = &request.sheet},
        {"solution", "FILE", "also write the worked solution, as .tex or .html",
         .output = &request.solution},
        {"write-model", "FILE", "also write the model, in the format of its suffix, or as .LG",
         .output = &request.model},
        {"seed", "S", "each gives another sheet (default 1)", .count = &request.seed, .most = 1e15},
        {"json", NULL, "print the answers as one JSON object", .flag = &request.json},
        {0}};
    const char *name;
    exit_code code;
    if (!parse_command(self, arguments, own, &name, 1, &code))
        return code;
    const int kind = lpmap_find_word(kinds, name);
    if (kind < 0)
        return complain("the kind must be tight, loose, stall, tightening or branching, not '%s'",
                        name);
    if (!request.sheet && !request.solution && !request.model && !request.json)
        return complain("exercise needs -o FILE");
    if (!is_document(request.sheet) || !is_document(request.solution))
        return complain("a sheet and its solution must end in .tex or .html");
    request.kind = (lpmap_exercise_kind)kind;
    return make(&request);
}

const command exercise_command = {"exercise",
                                  "KIND -o FILE",
                                  "Write a homework sheet on LP duality, and its solution",
                                  "KIND is tight, loose, stall, tightening or branching.",
                                  .run = run,
                                  .takes_names = true};
