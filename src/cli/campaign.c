#include "cli/campaign_report.h"
#include "cli/subjects.h"

#include <errno.h>
#include <string.h>

static bool parse_with(const char *text, unsigned *with) {
    static const char *const names[] = {"forbidden", "higher-order", NULL};
    while (*text) {
        char word[32];
        const size_t length = strcspn(text, ", ");
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        const int choice = lpmap_find_word(names, word);
        if (choice < 0) {
            complain("--with takes forbidden and higher-order, not '%s'", word);
            return false;
        }
        *with |= choice == 0 ? LPMAP_TWIST_FORBIDDEN : LPMAP_TWIST_HIGHER_ORDER;
        text += length + strspn(text + length, ", ");
    }
    return true;
}

static bool choose_subject(subject_options *given, const text_list *with,
                           lpmap_campaign_options *options) {
    lpmap_subject subjects[MAX_SUBJECTS];
    size_t count;
    if (!list_subjects(given, subjects, &count))
        return false;
    if (count != 1) {
        complain("a campaign takes exactly one of --solver, --plugin and --exec");
        return false;
    }
    options->subject = subjects[0];
    options->with = options->subject.solver ? ANY_MODEL : 0;
    for (size_t k = 0; k < with->count; k++)
        if (!parse_with(with->items[k], &options->with))
            return false;
    return true;
}

/* A choice of -1 was not made. */
static lpmap_model_class class_of(int graph, int costs, size_t labels) {
    return (lpmap_model_class){.has_graph = graph >= 0,
                               .has_costs = costs >= 0,
                               .graph = (lpmap_graph_family)(graph >= 0 ? graph : 0),
                               .costs = (lpmap_cost_family)(costs >= 0 ? costs : 0),
                               .labels = labels};
}

static exit_code conduct(lpmap_campaign_options *options, const char *junit, bool json) {
    lpmap_campaign campaign;
    lpmap_error error;
    options->program = program_invocation_name;
    options->monitor = begin_progress();
    if (lpmap_run_campaign(options, &campaign, &error) != LPMAP_OK)
        return complain_of(&error);
    end_progress();
    exit_code code = campaign_exit_code(&campaign);
    if (json)
        code = print_json(campaign_as_json(&campaign), code);
    else if (!is_standard_output(junit))
        print_campaign(options, &campaign);
    const output_place place = plan_output(junit);
    if (junit &&
        lpmap_write_junit(&campaign, settle_output(&place, !was_interrupted()), &error) != LPMAP_OK)
        code = complain_of(&error);
    lpmap_campaign_free(&campaign);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    subject_options given;
    lpmap_campaign_options options = {0};
    text_list with = {0};
    const char *shard = "0/1", *junit = NULL;
    static const char *const kinds[] = {"loose", "tight", "stalling", NULL};
    int only = -1, graph = -1, costs = -1;
    size_t seed = 1;
    bool json = false;
    init_subject_options(&given);
    const option own[] = {
        {.more = given.table},
        {"cases", "N", "how many, over all shards (default 100)", .count = &options.cases,
         .least = 1, .most = 1e9},
        {"seed", "S", "chooses the series of cases (default 1)", .count = &seed, .most = 9e18},
        {"with", "LIST", "forbidden,higher-order: what an outside solver takes", .list = &with},
        {"only", NULL, "draw only cases whose LP is so, or on which ascent stalls under it",
         .choice = &only, .choices = kinds},
        {"graph", NULL, "draw only cases with this graph", .choice = &graph,
         .choices = graph_names},
        {"costs", "NAME", "or with these costs on the edges, as for generate", .choice = &costs,
         .choices = cost_names},
        {"labels", "K", "or with K labels for every variable", .count = &options.within.labels,
         .least = 1, .most = (double)LPMAP_MAX_CASE_LABELS},
        {"no-shrink", NULL, "save a failing case as it is", .flag = &options.no_shrinking},
        {"models", "DIR", "use the model files of this folder as the cases",
         .text = &options.models},
        {"jobs", "N", "cases at a time (default: one per processor)", .count = &options.jobs,
         .least = 1, .most = LPMAP_MAX_JOBS},
        {"shard", "I/N", "only every N-th case; I runs from 0 to N-1, or from 1 to N",
         .text = &shard},
        {"iterations", "N", "at most N for each case (default 200)", .count = &options.iterations,
         .least = 1, .most = 1e15},
        {"time-limit", "S", "for each case (default 10; 60 with --models)",
         .number = &options.time_limit, .least = 1e-3, .most = 1e9},
        proof_time_option(&options.proof_seconds),
        {"output", "DIR", "for the shrunk failures (default lpmap-failures)", 'o',
         .output = &options.output, .may_be_folder = true},
        {"junit", "FILE", "also write the result as JUnit XML", .output = &junit},
        {"json", NULL, "print one JSON object", .flag = &json},
        {0}};
    exit_code code;
    if (!parse_command(self, arguments, own, NULL, 0, &code))
        return code;
    options.seed = seed;
    options.only = (lpmap_case_kind)(LPMAP_CASES_LOOSE + only);
    options.within = class_of(graph, costs, options.within.labels);
    if (options.proof_seconds == 0)
        options.proof_seconds = options.time_limit;
    if (!choose_subject(&given, &with, &options) ||
        !parse_shard(shard, &options.shard, &options.shard_count))
        return EXIT_BAD_INPUT;
    return conduct(&options, junit, json);
}

const command campaign_command = {"campaign",
                                  "(--solver NAME | --plugin FILE | --exec 'COMMAND {}')",
                                  "Check one solver on many small models, and shrink its failures",
                                  "A sound solver is compared with the built-in ones.", .run = run};
