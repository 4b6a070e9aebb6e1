/* A campaign as JUnit XML, for a solver's own CI. */
#include <lpmap/campaign.h>

#include "base/error.h"
#include "io/output.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <wchar.h>

typedef struct suite {
    const lpmap_campaign *campaign;
    iconv_t decoder; /* from UTF-8 */
} suite;

/* Takes one character off the text; U+FFFD for a byte that starts none. */
static wchar_t next_character(iconv_t decoder, char **text, size_t *left) {
    wchar_t character;
    char *target = (char *)&character;
    size_t room = sizeof character;
    iconv(decoder, text, left, &target, &room);
    if (room == 0)
        return character;
    ++*text;
    --*left;
    return 0xFFFD;
}

static bool is_allowed_in_xml(wchar_t character) {
    return character == '\t' || character == '\n' || (character >= ' ' && character < 0xD800) ||
           (character >= 0xE000 && character <= 0xFFFD) ||
           (character >= 0x10000 && character <= 0x10FFFF);
}

/* The file is well formed whatever a solver printed. */
static void write_escaped(FILE *file, iconv_t decoder, const char *text) {
    union { /* iconv does not write to its input, but is declared as if it did */
        const char *given;
        char *rest;
    } input = {text};
    for (size_t left = strlen(text); left > 0;) {
        const wchar_t character = next_character(decoder, &input.rest, &left);
        if (character >= ' ' && character <= '~' && !strchr("<>&\"", (int)character))
            fputc((int)character, file);
        else
            fprintf(file, "&#%d;", is_allowed_in_xml(character) ? (int)character : 0xFFFD);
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
    return !failure_of(campaign, check) && campaign->claims[check].undecided == 0 &&
           campaign->skipped[check] > 0 &&
           campaign->skipped[check] == campaign->cases - campaign->unsuited;
}

static void write_test_case(FILE *file, iconv_t decoder, const lpmap_campaign *campaign,
                            lpmap_check check) {
    const lpmap_failure *failure = failure_of(campaign, check);
    fprintf(file, "  <testcase classname=\"lpmap\" name=\"%s\">", lpmap_check_name(check));
    if (failure) {
        fputs("<failure message=\"", file);
        write_escaped(file, decoder, failure->violation.message);
        fprintf(file,
                "\">Failed in %zu of %zu cases, first in case %zu. Step %zu of: ", failure->cases,
                campaign->cases, failure->first_case, failure->violation.step);
        write_escaped(file, decoder, failure->replay ? failure->replay : failure->model);
        fputs("</failure>", file);
    } else if (check == LPMAP_CHECK_RUNS && is_unfinished(campaign)) {
        fputs("<error message=\"over a tenth of the cases are inconclusive, one did not run to its "
              "end, or none suited the solver\"/>",
              file);
    } else if (campaign->claims[check].undecided > 0) {
        fprintf(file, "<system-out>Undecided in %zu of %zu cases, first in case %zu: ",
                campaign->claims[check].undecided, campaign->cases,
                campaign->claims[check].first_case);
        write_escaped(file, decoder, campaign->claims[check].first.reason);
        fputs("</system-out>", file);
    } else if (is_skipped(campaign, check)) {
        fputs("<skipped message=\"", file);
        write_escaped(file, decoder, campaign->skip_reasons[check]);
        fputs("\"/>", file);
    } else if (campaign->skipped[check] > 0) {
        fprintf(file,
                "<system-out>Not fully checked in %zu of %zu cases: ", campaign->skipped[check],
                campaign->cases);
        write_escaped(file, decoder, campaign->skip_reasons[check]);
        fputs("</system-out>", file);
    }
    fputs("</testcase>\n", file);
}

static lpmap_status write_suite(FILE *file, void *context, lpmap_error *error) {
    (void)error;
    const lpmap_campaign *campaign = ((const suite *)context)->campaign;
    iconv_t decoder = ((const suite *)context)->decoder;
    size_t skipped = campaign->unsuited;
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        skipped += is_skipped(campaign, check);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"lpmap campaign ", file);
    write_escaped(file, decoder, campaign->name);
    fprintf(file,
            "\" tests=\"%zu\" failures=\"%zu\" errors=\"%d\" skipped=\"%zu\" time=\"%.3f\">\n",
            LPMAP_CHECK_COUNT + campaign->unsuited, campaign->failure_count,
            is_unfinished(campaign), skipped, campaign->seconds);
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        write_test_case(file, decoder, campaign, check);
    for (size_t k = 0; k < campaign->unsuited; k++)
        fprintf(file,
                "  <testcase classname=\"lpmap\" name=\"unsuited case %zu of %zu\"><skipped "
                "message=\"the solver does not take this model\"/></testcase>\n",
                k + 1, campaign->unsuited);
    fputs("</testsuite>\n", file);
    return LPMAP_OK;
}

lpmap_status lpmap_write_junit(const lpmap_campaign *campaign, const char *path,
                               lpmap_error *error) {
    suite results = {campaign, iconv_open("WCHAR_T", "UTF-8")};
    if ((intptr_t)results.decoder == -1)
        return FAIL_SYSTEM(error, errno, path, "cannot decode UTF-8");
    const lpmap_status status = write_file(path, write_suite, &results, error);
    iconv_close(results.decoder);
    return status;
}
