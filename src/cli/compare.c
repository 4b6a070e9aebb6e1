#include "cli/compare_report.h"
#include "cli/json.h"
#include "cli/subjects.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct logbook {
    lpmap_monitor terminal;
    size_t done;
} logbook;

/* A batch job has no terminal, so its log gets a line for each model. */
static bool log_progress(void *context, const lpmap_progress *progress) {
    logbook *log = context;
    if (progress->iteration > log->done && !isatty(STDERR_FILENO))
        fprintf(stderr, "%s after %.0f s\n", progress->stage, progress->seconds);
    log->done = progress->iteration > log->done ? progress->iteration : log->done;
    return log->terminal.report(log->terminal.context, progress);
}

static exit_code conduct(lpmap_compare_options options, bool json) {
    logbook log = {begin_progress(), 0};
    options.monitor = (lpmap_monitor){log_progress, &log};
    lpmap_comparison comparison;
    lpmap_error error;
    const lpmap_status status = lpmap_compare(&options, &comparison, &error);
    end_progress();
    if (status != LPMAP_OK)
        return complain_of(&error);
    exit_code code = comparison_exit_code(&comparison);
    if (json)
        code = print_json(comparison_as_json(&comparison), code);
    else
        print_comparison(&comparison, options.folder);
    lpmap_comparison_free(&comparison);
    return code;
}

static exit_code compare(subject_options *given, lpmap_compare_options options, bool json) {
    static const char *const usual[] = {"trws", "mplp", "diffusion"};
    if (given->names.count + given->plugins.count + given->commands.count == 0)
        for (size_t k = 0; k < COUNT_OF(usual); k++)
            given->names.items[given->names.count++] = usual[k];
    lpmap_subject subjects[MAX_SUBJECTS];
    options.subjects = subjects;
    if (!list_subjects(given, subjects, &options.subject_count))
        return EXIT_BAD_INPUT;
    return options.folder ? conduct(options, json) : complain("compare needs -o DIR");
}

static exit_code run_on(const command *self, char **arguments, operand_list *models) {
    subject_options given;
    lpmap_compare_options options = {0};
    const char *shard = "0/1";
    int format = -1, values = -1, dialect = -1;
    bool json = false;
    init_subject_options(&given);
    const option own[] = {
        {.more = given.table},
        {"time-limit", "S", "for each run (default 60)", .number = &options.time_limit,
         .least = 1e-9, .most = 1e9},
        {"iterations", "N", "at most N for each run (default: 2000, or any with --time-limit)",
         .count = &options.iterations, .least = 1, .most = 1e15},
        no_local_search_option(&options.no_local_search),
        {"threads", "N", "for each run of trws (default 1)", .count = &options.threads, .least = 1,
         .most = 1024},
        {"check-time", "S", "for judging the steps of each run (default 10)",
         .number = &options.check_seconds, .least = 1e-9, .most = 1e9},
        {"lp-time", "S", "for each model's LP (default 60)", .number = &options.lp_seconds,
         .least = 1e-9, .most = 1e9},
        {"proof-time", "S", "for proving each model's MAP (default 10)",
         .number = &options.proof_seconds, .least = 1e-9, .most = 1e9},
        {"jobs", "N", "models at a time (default 1, since more disturb the times)",
         .count = &options.jobs, .least = 1, .most = LPMAP_MAX_JOBS},
        {"shard", "I/N", "only every N-th model; I runs from 0 to N-1, or from 1 to N",
         .text = &shard},
        {"fresh", NULL, "run a model even if DIR has its results", .flag = &options.fresh},
        format_option(&format),
        values_option(&values),
        dialect_option(&dialect),
        {"output", "DIR", "for the tables, the plots and each model's results", 'o',
         .output = &options.folder, .may_be_folder = true},
        {"json", NULL, "print one JSON object", .flag = &json},
        {0}};
    exit_code code;
    if (!parse_open_command(self, arguments, own, models, &code))
        return code;
    options.models = models->items;
    options.model_count = models->count;
    options.reading = (lpmap_read_options){.values = values_at(values),
                                           .format = (lpmap_format)(LPMAP_FORMAT_UAI + format),
                                           .dialect = (lpmap_dialect)(LPMAP_DIALECT_UAI + dialect)};
    return parse_shard(shard, &options.shard, &options.shard_count) ? compare(&given, options, json)
                                                                    : EXIT_BAD_INPUT;
}

static exit_code run(const command *self, char **arguments) {
    operand_list models = {.least = 1, .most = 1};
    while (arguments && arguments[models.most])
        models.most++;
    models.items = calloc(models.most, sizeof *models.items);
    const exit_code code =
        models.items ? run_on(self, arguments, &models) : complain("out of memory");
    free(models.items);
    return code;
}

const command compare_command = {
    "compare", "MODEL|FOLDER... -o DIR", "Time and judge solvers on many models, for a paper",
    "Writes runs.csv, curves.csv, table.tex, curves.tex and index.html. With no solver named, it\n"
    "takes trws, mplp and diffusion. The same command resumes after an interruption, and shards\n"
    "with the same DIR merge by themselves.\n"
    "Exit status: 0 every run passed or was unsuited, 1 one failed, 3 neither.",
    .run = run};
