/* OpenGM's HDF5 files. */
#include "io/formats.h"

lpmap_status read_opengm(const char *path, reading *into, lpmap_error *error) {
    (void)into;
    return FAIL(error, LPMAP_ERROR_INPUT, "%s: this lpmap was built without HDF5", path);
}
