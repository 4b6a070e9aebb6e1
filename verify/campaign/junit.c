/* A campaign as JUnit XML, for a solver's own CI. */
#include <lpmap/campaign.h>

#include "io/output.h"

#include <string.h>

/* Bytes become characters one by one, so that the file is well formed whatever a solver printed. */
static void write_escaped(FILE *file, const char *text) {
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (byte == '\n' || byte > '~' || strchr("<>&\"'", byte))
            fprintf(file, "&#%d;", byte);
        else
            fputc(byte < ' ' ? ' ' : byte, file);
    }
}

static const lpmap_failure *failure_of(const lpmap_campaign *campaign, lpmap_check check) {
    for (size_t k = 0; k < campaign->failure_count; k++)
        if (campaign->failures[k].violation.check == check)
            return &campaign->failures[k];
    return NULL;
}

static bool is_unfinished(const lpmap_campaign *campaign) {
    return campaign->failure_count == 0 && !lpmap_campaign_passed(campaign);
}

static bool is_skipped(const lpmap_campaign *campaign, lpmap_check check) {
    return !failure_of(campaign, check) && campaign->skipped[check] > 0 &&
           campaign->skipped[check] == campaign->cases - campaign->unsuited;
}

static void write_test_case(FILE *file, const lpmap_campaign *campaign, lpmap_check check) {
    const lpmap_failure *failure = failure_of(campaign, check);
    fprintf(file, "  <testcase classname=\"lpmap\" name=\"%s\">", lpmap_check_name(check));
    if (failure) {
        fputs("<failure message=\"", file);
        write_escaped(file, failure->violation.message);
        fprintf(file, "\">Failed in %zu cases, first in case %zu. Step %zu of: ", failure->cases,
                failure->first_case, failure->violation.step);
        write_escaped(file, failure->replay);
        fputs("</failure>", file);
    } else if (check == LPMAP_CHECK_RUNS && is_unfinished(campaign)) {
        fputs("<error message=\"not every case ran to its end, or none suited the solver\"/>",
              file);
    } else if (is_skipped(campaign, check)) {
        fputs("<skipped message=\"", file);
        write_escaped(file, campaign->skip_reasons[check]);
        fputs("\"/>", file);
    }
    fputs("</testcase>\n", file);
}

static lpmap_status write_suite(FILE *file, void *context, lpmap_error *error) {
    (void)error;
    const lpmap_campaign *campaign = *(const lpmap_campaign **)context;
    size_t skipped = 0;
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        skipped += is_skipped(campaign, check);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"lpmap campaign ", file);
    write_escaped(file, campaign->standings[0].name);
    fprintf(file, "\" tests=\"%d\" failures=\"%zu\" errors=\"%d\" skipped=\"%zu\" time=\"%.3f\">\n",
            LPMAP_CHECK_COUNT, campaign->failure_count, is_unfinished(campaign), skipped,
            campaign->seconds);
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        write_test_case(file, campaign, check);
    fputs("</testsuite>\n", file);
    return LPMAP_OK;
}

lpmap_status lpmap_write_junit(const lpmap_campaign *campaign, const char *path,
                               lpmap_error *error) {
    return write_file(path, write_suite, &campaign, error);
}
