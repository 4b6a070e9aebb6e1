/* What a campaign found, as text and as JSON. */
#ifndef LPMAP_CLI_CAMPAIGN_REPORT_H
#define LPMAP_CLI_CAMPAIGN_REPORT_H

#include "cli/json.h"

enum { ANY_MODEL = LPMAP_TWIST_FORBIDDEN | LPMAP_TWIST_HIGHER_ORDER };

exit_code campaign_exit_code(const lpmap_campaign *campaign);
json_t *campaign_as_json(const lpmap_campaign *campaign);
void print_campaign(const lpmap_campaign_options *options, const lpmap_campaign *campaign);

#endif
