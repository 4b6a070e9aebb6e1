/* Headless Chromium, driven through its DevTools protocol on a pipe. It opens local files only. */
#ifndef TESTS_BROWSER_H
#define TESTS_BROWSER_H

#include "support.h"

/* Opens a page of the scratch folder, and waits until it has loaded. The first call starts the
 * browser, or skips the test if PATH has none. An uncaught exception or a message in the console
 * fails the test, here and in every call below. */
void browser_open(const char *page);

/* The value of a JavaScript expression, as text. */
const char *browser_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

typedef enum browser_key { KEY_TAB, KEY_END, KEY_HOME, KEY_LEFT, KEY_RIGHT, KEY_DOWN } browser_key;

void browser_press(browser_key key);

/* Lays pages out at this width from now on, as on paper or in dark mode if so asked. */
void browser_emulate(int width, bool is_printed, bool is_dark);

/* Presses the mouse in the middle of an element, and lets go this many pixels to the right. */
void browser_drag(const char *selector, int distance);

/* Ends the browser, if it was started. */
void browser_close(void);

#endif
