/* The files of page/, each ended by a NUL. The build writes their definitions. */
#ifndef VERIFY_EXPLAIN_EMBEDDED_H
#define VERIFY_EXPLAIN_EMBEDDED_H

extern const unsigned char embedded_html[], embedded_style[], embedded_script[];

#endif
