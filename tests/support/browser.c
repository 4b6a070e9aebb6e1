#include "browser.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    pid_t process;
    FILE *commands, *replies;
    char session[64];
    json_int_t last_id;
} browser;

/* It reads commands from descriptor 3, and replies on 4. It gets no network and no message bus,
 * and `timeout` ends it if a test hangs. The sandbox cannot start in most containers. */
static void become_browser(const char *program, int commands, int replies) {
    const int in = fcntl(commands, F_DUPFD_CLOEXEC, 5), out = fcntl(replies, F_DUPFD_CLOEXEC, 5);
    if (dup2(in, 3) == 3 && dup2(out, 4) == 4)
        execl("/bin/sh", "sh", "-c",
              "export HOME=\"$PWD\" DBUS_SESSION_BUS_ADDRESS=disabled: "
              "DBUS_SYSTEM_BUS_ADDRESS=disabled:; "
              "exec timeout 240 \"$0\" --headless --remote-debugging-pipe --no-sandbox "
              "--disable-gpu --disable-dev-shm-usage --no-first-run --disable-extensions "
              "--disable-background-networking --disable-component-update --no-proxy-server "
              "--host-resolver-rules='MAP * ~NOTFOUND' --window-size=1200,900 "
              "--user-data-dir=profile >browser.log 2>&1",
              program, (char *)NULL);
    _exit(127);
}

static json_t *next_message(void) {
    char *text = NULL;
    size_t capacity = 0;
    const bool ended = getdelim(&text, &capacity, '\0', browser.replies) < 0;
    const char *kept = ended ? "" : formatted("%s", text);
    free(text);
    if (ended)
        fail_msg("the browser ended: %.1000s", file_text("browser.log"));
    json_t *message = json_of((outcome){0, kept, ""}, 0);
    const char *event = text_at(message, "method");
    if (strcmp(event, "Runtime.exceptionThrown") == 0 || strcmp(event, "Log.entryAdded") == 0 ||
        strcmp(event, "Runtime.consoleAPICalled") == 0)
        fail_msg("the console shows %.1000s", kept);
    return message;
}

static void send_command(const char *method, json_t *parameters) {
    json_t *command =
        json_pack("{sI ss so ss*}", "id", ++browser.last_id, "method", method, "params", parameters,
                  "sessionId", browser.session[0] ? browser.session : NULL);
    json_dumpf(command, browser.commands, 0);
    json_decref(command);
    fputc('\0', browser.commands);
    fflush(browser.commands);
}

static json_t *call(const char *method, json_t *parameters) {
    send_command(method, parameters);
    json_t *reply = next_message();
    while (json_integer_value(json_object_get(reply, "id")) != browser.last_id)
        reply = next_message();
    if (!json_object_get(reply, "result"))
        fail_msg("%s: %s", method, text_at(json_object_get(reply, "error"), "message"));
    return json_object_get(reply, "result");
}

static void start_browser(void) {
    const char *found = shell("command -v chromium || command -v chromium-browser || "
                              "command -v google-chrome")
                            .out;
    if (!found[0]) {
        print_message("# there is no Chromium on PATH\n");
        skip();
    }
    int commands[2] = {-1, -1}, replies[2] = {-1, -1};
    assert_true(pipe2(commands, O_CLOEXEC) == 0 && pipe2(replies, O_CLOEXEC) == 0);
    const char *program = formatted("%.*s", (int)strcspn(found, "\n"), found);
    browser.process = fork();
    assert_true(browser.process >= 0);
    if (browser.process == 0)
        become_browser(program, commands[0], replies[1]);
    signal(SIGPIPE, SIG_IGN);
    close(commands[0]);
    close(replies[1]);
    browser.commands = fdopen(commands[1], "w");
    browser.replies = fdopen(replies[0], "r");
    const json_t *tab = call("Target.createTarget", json_pack("{ss}", "url", "about:blank"));
    const json_t *attached =
        call("Target.attachToTarget",
             json_pack("{ss sb}", "targetId", text_at(tab, "targetId"), "flatten", true));
    snprintf(browser.session, sizeof browser.session, "%s", text_at(attached, "sessionId"));
    call("Runtime.enable", json_object());
    call("Log.enable", json_object());
}

void browser_open(const char *page) {
    if (browser.process <= 0)
        start_browser();
    char path[PATH_MAX];
    assert_non_null(realpath(page, path));
    call("Page.navigate", json_pack("{ss+}", "url", "file://", path));
    while (strcmp(browser_text("location.pathname.endsWith('/%s') && document.readyState", page),
                  "complete") != 0)
        usleep(5000);
}

const char *browser_text(const char *format, ...) {
    char expression[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expression, sizeof expression, format, arguments);
    va_end(arguments);
    const json_t *reply = call(
        "Runtime.evaluate", json_pack("{ss}", "expression", formatted("String(%s)", expression)));
    const json_t *result = json_object_get(reply, "result");
    if (json_object_get(reply, "exceptionDetails"))
        fail_msg("%s: %s", expression, text_at(result, "description"));
    return text_at(result, "value");
}

void browser_press(browser_key key) {
    static const struct {
        const char *name;
        int code;
    } keys[] = {[KEY_TAB] = {"Tab", 9},           [KEY_END] = {"End", 35},
                [KEY_HOME] = {"Home", 36},        [KEY_LEFT] = {"ArrowLeft", 37},
                [KEY_RIGHT] = {"ArrowRight", 39}, [KEY_DOWN] = {"ArrowDown", 40}};
    static const char *const phases[] = {"rawKeyDown", "keyUp"};
    for (size_t k = 0; k < COUNT_OF(phases); k++)
        call("Input.dispatchKeyEvent",
             json_pack("{ss ss si}", "type", phases[k], "key", keys[key].name,
                       "windowsVirtualKeyCode", keys[key].code));
}

void browser_emulate(int width, bool is_printed, bool is_dark) {
    if (browser.process <= 0)
        start_browser();
    call("Emulation.setDeviceMetricsOverride",
         json_pack("{si si si sb}", "width", width, "height", 900, "deviceScaleFactor", 1, "mobile",
                   false));
    call("Emulation.setEmulatedMedia",
         json_pack("{ss s[{ss ss}]}", "media", is_printed ? "print" : "screen", "features", "name",
                   "prefers-color-scheme", "value", is_dark ? "dark" : "light"));
}

void browser_drag(const char *selector, int distance) {
    static const char *const phases[] = {"mousePressed", "mouseMoved", "mouseReleased"};
    char *rest;
    const double x = strtod(browser_text("((found) => { found.scrollIntoView({block: 'center'}); "
                                         "const box = found.getBoundingClientRect(); "
                                         "return `${box.x + box.width / 2} ${box.y + box.height / "
                                         "2}`; })(document.querySelector('%s'))",
                                         selector),
                            &rest);
    for (size_t k = 0; k < COUNT_OF(phases); k++)
        call("Input.dispatchMouseEvent",
             json_pack("{ss sf sf ss si si}", "type", phases[k], "x", x + (k > 0 ? distance : 0),
                       "y", strtod(rest, NULL), "button", "left", "buttons", k < 2, "clickCount",
                       1));
}

void browser_close(void) {
    if (browser.process <= 0)
        return;
    browser.session[0] = '\0';
    send_command("Browser.close", json_object());
    waitpid(browser.process, NULL, 0);
    fclose(browser.commands);
    fclose(browser.replies);
    browser.process = 0;
}
