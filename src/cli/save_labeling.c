#include "cli/cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A file that holds a dearer labeling of this model is no loss. */
static bool improves_on(const output_place *place, const lpmap_model *model, double energy) {
    if (strcmp(place->asked, place->beside.text) == 0)
        return true;
    size_t *old = calloc(lpmap_variable_count(model) + 1, sizeof *old);
    const bool improves =
        old && lpmap_read_labeling(model, place->asked, old, NULL, &(lpmap_error){0}) == LPMAP_OK &&
        energy < lpmap_energy(model, old);
    free(old);
    return improves;
}

exit_code save_labeling(labeling_writer *write, const lpmap_model *model, const size_t *labeling,
                        bool is_final, const char *path, exit_code code) {
    const double energy = labeling ? lpmap_energy(model, labeling) : INFINITY;
    const output_place place = plan_output(path);
    const bool replaces = is_final || improves_on(&place, model, energy);
    lpmap_error error;
    if (isinf(energy))
        complain("warning: no finite labeling was found, so %s was not written", path);
    else if (write(model, labeling, settle_output(&place, replaces), &error) != LPMAP_OK)
        return complain_of(&error);
    return code;
}
