/* Output for people. */
#include "cli/cli.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The library names an option by its field, in backquotes. Returns how much it took. */
static size_t print_as_flag(const char *text) {
    static const char *const flags[][2] = {{"`blur`", "--blur"},
                                           {"`command_values`", "--exec-values"},
                                           {"`decimals`", "--decimals"},
                                           {"`drop_bound`", "--drop-bound"},
                                           {"`dialect`", "--dialect"},
                                           {"`format`", "--format"},
                                           {"`label_count`", "--labels"},
                                           {"`length`", "--length"},
                                           {"`require`", "--require"},
                                           {"`shift`", "--shift"},
                                           {"`underflow`", "--underflow"},
                                           {"`values`", "--values"},
                                           {"`vipr_path`", "--vipr"},
                                           {"`from`", "--from"},
                                           {"`hidden`", "--hidden"},
                                           {"`pairs`", "--pairs"},
                                           {"`second_order`", "--order"},
                                           {"`sigmoid_top`", "--sigmoid-top"},
                                           {"`top_hidden`", "--top-hidden"},
                                           {"`transform`", "--transform"}};
    for (size_t k = 0; k < COUNT_OF(flags); k++)
        if (strncmp(text, flags[k][0], strlen(flags[k][0])) == 0) {
            fputs(flags[k][1], stderr);
            return strlen(flags[k][0]);
        }
    const size_t plain = 1 + strcspn(text + 1, "`");
    fwrite(text, 1, plain, stderr);
    return plain;
}

exit_code complain(const char *format, ...) {
    char message[3 * sizeof(lpmap_path)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    end_progress();
    fputs("lpmap: ", stderr);
    for (const char *rest = message; *rest;)
        rest += print_as_flag(rest);
    fputc('\n', stderr);
    return EXIT_BAD_INPUT;
}

exit_code complain_of(const lpmap_error *error) {
    /* The library holds SIGPIPE back, but "lpmap ... | head" should end quietly, as others do. */
    struct pollfd reader = {.fd = STDOUT_FILENO};
    if (ferror(stdout) && poll(&reader, 1, 0) > 0 && (reader.revents & POLLERR))
        raise(SIGPIPE);
    return complain("%s", error->message);
}

void print_field(const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("%-10s ", name);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

void print_indented(const char *lines) {
    while (*lines) {
        const size_t length = strcspn(lines, "\n");
        printf("    %.*s\n", (int)length, lines);
        lines += length + (lines[length] != '\0');
    }
}

bool has_names(const lpmap_model *model) {
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        if (lpmap_variable_name(model, i))
            return true;
        for (size_t a = 0; a < lpmap_label_count(model, i); a++)
            if (lpmap_label_name(model, i, a))
                return true;
    }
    return false;
}

/* The number stands for a missing name. Quotes keep a name from passing for two. */
void print_name(const char *name, size_t number) {
    if (!name) {
        printf("%zu", number);
    } else if (!strpbrk(name, " =\"")) {
        fputs(name, stdout);
    } else {
        putchar('"');
        for (; *name; name++)
            printf(strchr("\"\\", *name) ? "\\%c" : "%c", *name);
        putchar('"');
    }
}

void print_labels(const lpmap_model *model, const size_t *labeling) {
    enum { SHOWN = 1000 };
    const size_t count = lpmap_own_variable_count(model);
    const bool named = has_names(model);
    for (size_t i = 0; i < count && i < SHOWN; i++) {
        putchar(' ');
        if (named) {
            print_name(lpmap_variable_name(model, i), i);
            putchar('=');
        }
        print_name(lpmap_label_name(model, i, labeling[i]), labeling[i]);
    }
    if (count > SHOWN)
        printf(" ... (--json has all %zu)", count);
}

void print_labeling(const lpmap_model *model, const size_t *labeling) {
    printf("%-10s", "labeling");
    print_labels(model, labeling);
    putchar('\n');
    print_payments(model, labeling);
}

double *function_costs(const lpmap_model *model, const size_t *labeling) {
    double *costs = calloc(lpmap_function_count(model) + 1, sizeof *costs);
    if (costs)
        lpmap_function_costs(model, labeling, costs);
    return costs;
}

void print_payments(const lpmap_model *model, const size_t *labeling) {
    enum { SHOWN = 20 };
    double *costs = function_costs(model, labeling);
    size_t count = 0;
    for (size_t k = 0; costs && k < lpmap_function_count(model); k++)
        count += costs[k] == INFINITY;
    const bool is_forbidden = count > 0; /* then what forbids it must not be crowded out */
    count = 0;
    for (size_t k = 0; costs && k < lpmap_function_count(model); k++)
        if ((is_forbidden ? isinf(costs[k]) : costs[k] != 0) && count++ < SHOWN)
            print_field(count == 1 ? "pays" : "", "%.12g to %s", costs[k],
                        lpmap_function_name(model, k));
    if (count > SHOWN)
        print_field("", "and to %zu more, which --json lists", count - SHOWN);
    free(costs);
}

void print_objective(const lpmap_model *model, double energy) {
    if (lpmap_maximized(model) && isfinite(energy))
        print_field(lpmap_maximized(model), "%.15g", lpmap_objective(model, energy));
}

void print_terms(const lpmap_model *model, const size_t *terms, size_t count, size_t most) {
    for (size_t k = 0; k < count && k < most; k++) {
        const char *joint = k + 1 == count ? " and" : ",";
        printf("%s %s", k ? joint : "", lpmap_name_term(model, terms[k]).text);
    }
    if (count > most)
        printf(" and %zu more", count - most);
}

void print_conflict(const lpmap_model *model) {
    enum { SHOWN = 8 };
    const lpmap_conflict *conflict = lpmap_model_conflict(model);
    if (!conflict)
        return;
    if (conflict->variable == LPMAP_NONE) {
        print_field("conflict", "a factor over no variables forbids every labeling");
        return;
    }
    const bool is_own = conflict->variable < lpmap_own_variable_count(model);
    printf("%-10s %s", "conflict",
           is_own ? "variable " : lpmap_name_term(model, conflict->variable).text);
    if (is_own)
        print_name(lpmap_variable_name(model, conflict->variable), conflict->variable);
    fputs(" runs out of labels, through", stdout);
    print_terms(model, conflict->terms, conflict->direct_count, SHOWN);
    if (conflict->term_count > conflict->direct_count) {
        printf("\n%-10s after other variables lost labels through", "");
        print_terms(model, conflict->terms + conflict->direct_count,
                    conflict->term_count - conflict->direct_count, SHOWN);
    }
    putchar('\n');
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

bool has_suffix(const char *path, const char *suffix) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, suffix) == 0;
}
