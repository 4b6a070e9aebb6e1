#include "cli/campaign_report.h"

#include "cli/conclusion.h"
#include "cli/failing_step.h"
#include "cli/report.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

exit_code campaign_exit_code(const lpmap_campaign *campaign) {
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

json_t *campaign_as_json(const lpmap_campaign *campaign) {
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
        {"judged", json_size(campaign->cases - campaign->unsuited)},
        {"loose", json_size(campaign->loose)}, {"caveat", json_caveat(campaign->caveat)},
        {"incomplete", json_size(campaign->incomplete)},
        {"inconclusive", json_size(campaign->inconclusive)},
        {"undecided", undecided_as_json(campaign)}, {"skipped", skipped},
        {"comparison", comparison}, {"seconds", json_number(campaign->seconds)},
        {"cut_short", json_boolean(campaign->cut_short)});
}

/* ---- Text ---- */

static void print_failure(const lpmap_failure *failure, bool is_shrunk) {
    printf("\nFAILED %s in %zu case%s, first in ", lpmap_check_name(failure->violation.check),
           failure->cases, plural(failure->cases));
    if (failure->source)
        fputs(failure->source, stdout);
    else
        printf("case %zu", failure->first_case);
    printf("; %s %zu variable%s", is_shrunk ? "shrunk from" : "it has", failure->original_variables,
           plural(failure->original_variables));
    if (is_shrunk)
        printf(" to %zu", failure->variables);
    printf(", with %zu factor%s.\n", failure->factors, plural(failure->factors));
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
    printf("%-10s %zu ", "cases", campaign->cases - campaign->unsuited);
    if (options->models)
        printf("from %s", options->models);
    else
        printf("of seed %" PRIu64, options->seed);
    if (options->shard_count > 1)
        printf(", shard %zu/%zu", options->shard, options->shard_count);
    printf(", %zu of them loose, in %.1f s\n", campaign->loose, campaign->seconds);
    if (campaign->cut_short && campaign->cases > campaign->unsuited)
        print_field("cut short", "%s", was_interrupted() ? "by an interrupt" : "at the first hang");
    if (campaign->unsuited > 0)
        print_field("unsuited", "%zu more, which the solver does not take%s", campaign->unsuited,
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
static void print_conclusion(const lpmap_campaign_options *options,
                             const lpmap_campaign *campaign) {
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
    print_caveat(campaign->name, campaign->caveat);
    if (options->models && judged > 0 && campaign->unsuited > judged)
        printf(" It took only %zu of the %zu models.", judged, campaign->cases);
}

void print_campaign(const lpmap_campaign_options *options, const lpmap_campaign *campaign) {
    print_heading(options, campaign);
    for (size_t k = 0; k < campaign->failure_count; k++)
        print_failure(&campaign->failures[k], !options->no_shrinking);
    if (campaign->standing_count > 0)
        print_comparison(campaign);
    putchar('\n');
    if (campaign->failure_count > 0)
        print_failed();
    else
        print_conclusion(options, campaign);
    putchar('\n');
}
