/* toulbar2's global functions, whose parameters are the same in .wcsp and .cfn files. */
#ifndef LPMAP_IO_GLOBALS_H
#define LPMAP_IO_GLOBALS_H

#include "io/parameters.h"

/* Refuses a function that is not supported, by its name. */
lpmap_status check_global(scanner *text, const char *keyword);

/* Reads the parameters that follow the current token, and adds the function. */
lpmap_status read_global(const parameter_source *from, const char *keyword, lpmap_scope scope);

#endif
