#include "cli/conclusion.h"
#include "cli/failing_step.h"
#include "cli/report.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { ANY_MODEL = LPMAP_TWIST_FORBIDDEN | LPMAP_TWIST_HIGHER_ORDER };

static exit_code campaign_exit_code(const lpmap_campaign *campaign) {
    if (campaign->failure_count > 0)
        return EXIT_CHECK_FAILED;
    return lpmap_campaign_passed(campaign) ? EXIT_DONE : EXIT_LIMIT;
}

/* ---- JSON ---- */

static json_t *failure_as_json(const lpmap_failure *failure) {
    return JSON_OBJECT(
        {"check", json_text(lpmap_check_name(failure->violation.check))},
        {"model", json_text(failure->model)}, {"variables", json_size(failure->variables)},
        {"factors", json_size(failure->factors)}, {"trace", json_text(failure->trace)},
        {"replay", json_text(failure->replay)}, {"explain", json_text(failure->explain)},
        {"step", json_size(failure->violation.step)},
        {"message", json_text(failure->violation.message)},
        {"expected", json_number(failure->violation.expected)},
        {"found", json_number(failure->violation.found)}, {"case", json_size(failure->first_case)},
        {"source", json_text(failure->source)}, {"count", json_size(failure->cases)});
}

static json_t *standing_as_json(const lpmap_standing *standing) {
    return JSON_OBJECT({"name", json_text(standing->name)}, {"cases", json_size(standing->cases)},
                       {"reached", json_number(standing->reached)},
                       {"mean_gap", json_number(standing->mean_shortfall)},
                       {"median_steps", json_number(standing->median_steps)},
                       {"median_updates", json_number(standing->median_updates)},
                       {"optimal", json_number(standing->optimal)});
}

static json_t *undecided_as_json(const lpmap_campaign *campaign) {
    json_t *list = json_array();
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++) {
        const lpmap_claim_tally *cases = &campaign->claims[check];
        if (cases->undecided == 0)
            continue;
        list = json_with_item(
            list, JSON_OBJECT({"claim", json_text(lpmap_check_name(check))},
                              {"count", json_size(cases->undecided)},
                              {"case", json_size(cases->first_case)},
                              {"reason", json_text(cases->first.reason)},
                              {"remedy", json_text(lpmap_need_text(cases->first.need))}));
    }
    return list;
}

static json_t *as_json(const lpmap_campaign *campaign) {
    const exit_code code = campaign_exit_code(campaign);
    json_t *failures = json_array(), *comparison = json_array(), *skipped = json_array();
    for (size_t k = 0; k < campaign->failure_count; k++)
        failures = json_with_item(failures, failure_as_json(&campaign->failures[k]));
    for (size_t k = 0; k < campaign->standing_count; k++)
        comparison = json_with_item(comparison, standing_as_json(&campaign->standings[k]));
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        if (campaign->skipped[check] > 0)
            skipped = json_with_item(skipped, json_string(lpmap_check_name(check)));
    return JSON_OBJECT(
        {"name", json_text(campaign->name)},
        {"passed", code == EXIT_LIMIT ? json_null() : json_boolean(code == EXIT_DONE)},
        {"cases", json_size(campaign->cases)}, {"failures", failures},
        {"unsuited", json_size(campaign->unsuited)},
        {"incomplete", json_size(campaign->incomplete)},
        {"inconclusive", json_size(campaign->inconclusive)},
        {"undecided", undecided_as_json(campaign)}, {"skipped", skipped},
        {"comparison", comparison}, {"seconds", json_number(campaign->seconds)},
        {"cut_short", json_boolean(campaign->cut_short)});
}

/* ---- Text ---- */

static void print_failure(const lpmap_failure *failure) {
    printf("\nFAILED %s in %zu case%s, first in ", lpmap_check_name(failure->violation.check),
           failure->cases, plural(failure->cases));
    if (failure->source)
        fputs(failure->source, stdout);
    else
        printf("case %zu", failure->first_case);
    printf("; shrunk from %zu variable%s to %zu, with %zu factor%s.\n", failure->original_variables,
           plural(failure->original_variables), failure->variables, failure->factors,
           plural(failure->factors));
    printf("  At step %zu:\n", failure->violation.step);
    print_indented(failure->violation.message);
    print_failing_step(failure);
    print_field("  model", "%s", failure->model);
    if (failure->trace)
        print_field("  trace", "%s", failure->trace);
    if (failure->replay)
        print_field("  replay", "%s", failure->replay);
    if (failure->explain)
        print_field("  explain", "%s", failure->explain);
}

static void print_cell(double value, int decimals, const char *unit) {
    enum { WIDTH = 15 };
    if (isnan(value))
        printf("%*s", WIDTH, "-");
    else if (isinf(value))
        printf("%*s", WIDTH, "never");
    else
        printf("%*.*f%s", WIDTH - (int)strlen(unit), decimals, value, unit);
}

static void print_comparison(const lpmap_campaign *campaign) {
    const int width = (int)fmax(10, (double)strlen(campaign->standings[0].name));
    printf("\nOn the %zu case%s in which the LP is above the starting bound D(0):\n",
           campaign->standings[0].cases, plural(campaign->standings[0].cases));
    printf("%-*s%15s%15s%15s%15s%15s\n", width, "solver", "reaches LP", "mean gap", "steps to LP",
           "updates to LP", "finds MAP");
    for (size_t k = 0; k < campaign->standing_count; k++) {
        const lpmap_standing *standing = &campaign->standings[k];
        printf("%-*s", width, standing->name);
        print_cell(100 * standing->reached, 1, "%");
        print_cell(100 * standing->mean_shortfall, 3, "%");
        print_cell(standing->median_steps, 0, "");
        print_cell(standing->median_updates, 0, "");
        print_cell(100 * standing->optimal, 1, "%");
        putchar('\n');
    }
    puts("The gap is the part of the way from D(0) to the LP that is left at the end.\n"
         "Steps and updates (vectors of phi set) are medians over these cases.");
}

static void print_heading(const lpmap_campaign_options *options, const lpmap_campaign *campaign) {
    if (campaign->name[0])
        print_field("solver", "%s", campaign->name);
    printf("%-10s %zu ", "cases", campaign->cases);
    if (options->models)
        printf("from %s", options->models);
    else
        printf("of seed %" PRIu64, options->seed);
    if (options->shard_count > 1)
        printf(", shard %zu/%zu", options->shard, options->shard_count);
    printf(", in %.1f s\n", campaign->seconds);
    if (campaign->cut_short)
        print_field("cut short", "%s", was_interrupted() ? "by an interrupt" : "at the first hang");
    if (campaign->unsuited > 0)
        print_field("unsuited", "%zu, which the solver does not take%s", campaign->unsuited,
                    options->models && options->with != ANY_MODEL ? " (see --with)" : "");
    if (campaign->incomplete > 0)
        print_field("incomplete", "%zu, whose LP or solver reached the time limit",
                    campaign->incomplete);
}

static void print_skipped_checks(const lpmap_campaign *campaign) {
    const char *mostly[LPMAP_CHECK_COUNT] = {0}, *sometimes[LPMAP_CHECK_COUNT] = {0};
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++) {
        const bool is_usual = 2 * campaign->skipped[check] > campaign->cases - campaign->unsuited;
        (is_usual ? mostly : sometimes)[check] = campaign->skip_reasons[check];
    }
    print_skipped("most or all cases", mostly);
    print_skipped("some cases", sometimes);
}

static findings print_undecided_claims(const lpmap_campaign *campaign) {
    findings found = {0};
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++) {
        const lpmap_claim_tally *cases = &campaign->claims[check];
        if (cases->confirmed > 0)
            add_finding(&found, check, &(lpmap_claim){.state = LPMAP_CLAIM_CONFIRMED});
        if (cases->undecided == 0)
            continue;
        add_finding(&found, check, &cases->first);
        printf("Undecided: %s in %zu case%s, first in case %zu:\n", lpmap_check_name(check),
               cases->undecided, plural(cases->undecided), cases->first_case);
        print_indented(cases->first.reason);
    }
    return found;
}

/* For a campaign in which nothing failed. */
static void print_conclusion(const lpmap_campaign *campaign) {
    const size_t judged = campaign->cases - campaign->unsuited;
    print_skipped_checks(campaign);
    const findings found = print_undecided_claims(campaign);
    char extent[96] = "";
    if (lpmap_campaign_passed(campaign)) {
        if (campaign->inconclusive > 0)
            snprintf(extent, sizeof extent, " in %zu of %zu cases", judged - campaign->inconclusive,
                     judged);
        print_passed(found, extent);
    } else if (judged == 0) {
        print_inconclusive(found, "the solver was tried on no case");
    } else {
        snprintf(extent, sizeof extent, "%zu of %zu cases are inconclusive", campaign->inconclusive,
                 judged);
        print_inconclusive(found, campaign->cut_short ? "the campaign was cut short" : extent);
    }
}

static void print_text(const lpmap_campaign_options *options, const lpmap_campaign *campaign) {
    print_heading(options, campaign);
    for (size_t k = 0; k < campaign->failure_count; k++)
        print_failure(&campaign->failures[k]);
    if (campaign->standing_count > 0)
        print_comparison(campaign);
    putchar('\n');
    if (campaign->failure_count > 0)
        print_failed();
    else
        print_conclusion(campaign);
    putchar('\n');
}

/* ---- Options ---- */

/* Shards count from 0 or from 1, as job arrays do: N/N is 0/N. */
static bool parse_shard(const char *text, lpmap_campaign_options *options) {
    char shard[32];
    const size_t length = strcspn(text, "/");
    snprintf(shard, sizeof shard, "%.*s", (int)length, text);
    if (!text[length] || !parse_count(shard, &options->shard) ||
        !parse_count(text + length + 1, &options->shard_count) || options->shard_count == 0 ||
        options->shard > options->shard_count || options->shard_count > 1000000000) {
        complain("--shard must be I/N with I at most N, like 3/8, not '%s'", text);
        return false;
    }
    options->shard %= options->shard_count;
    return true;
}

static bool parse_with(const char *text, unsigned *with) {
    static const char *const names[] = {"forbidden", "higher-order", NULL};
    while (*text) {
        char word[32];
        const size_t length = strcspn(text, ", ");
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        const int choice = find_choice(names, word);
        if (choice < 0) {
            complain("--with takes forbidden and higher-order, not '%s'", word);
            return false;
        }
        *with |= choice == 0 ? LPMAP_TWIST_FORBIDDEN : LPMAP_TWIST_HIGHER_ORDER;
        text += length + strspn(text + length, ", ");
    }
    return true;
}

static bool choose_subject(const subject_options *given, const text_list *with,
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
        code = print_json(as_json(&campaign), code);
    else if (!is_standard_output(junit))
        print_text(options, &campaign);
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
    size_t seed = 1;
    bool json = false;
    init_subject_options(&given);
    const option own[] = {
        {.more = given.table},
        {"cases", "N", "how many, over all shards (default 100)", .count = &options.cases,
         .least = 1, .most = 1e9},
        {"seed", "S", "chooses the series of cases (default 1)", .count = &seed, .most = 9e18},
        {"with", "LIST", "forbidden,higher-order: what an outside solver takes", .list = &with},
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
    if (options.proof_seconds == 0)
        options.proof_seconds = options.time_limit;
    if (!choose_subject(&given, &with, &options) || !parse_shard(shard, &options))
        return EXIT_BAD_INPUT;
    return conduct(&options, junit, json);
}

const command campaign_command = {"campaign",
                                  "(--solver NAME | --plugin FILE | --exec 'COMMAND {}')",
                                  "Check one solver on many small models, and shrink its failures",
                                  "A sound solver is compared with the built-in ones.", .run = run};
