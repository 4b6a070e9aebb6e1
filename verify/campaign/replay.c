#include "verify/campaign/replay.h"

#include "base/error.h"
#include "base/memory.h"
#include "verify/external/command_line.h"

#include <string.h>

static void write_option(FILE *line, const char *name, const char *value) {
    if (!value)
        return;
    fprintf(line, " %s ", name);
    write_shell_word(line, value);
}

/* With a decimal point in any locale. */
static void write_quantity(FILE *line, const char *name, const char *prefix, double value) {
    char text[48];
    snprintf(text, sizeof text, "%s%.15g", prefix, value);
    if (strchr(text, ','))
        *strchr(text, ',') = '.';
    write_option(line, name, value > 0 ? text : NULL);
}

bool is_private(const lpmap_subject *subject) {
    return subject->function.solve ||
           (subject->solver && subject->solver != lpmap_solver_named(subject->solver->name));
}

static void write_subject(FILE *line, const lpmap_subject *subject, const char *trace) {
    static const char *const values[] = {
        [LPMAP_VALUES_PROB] = "prob", [LPMAP_VALUES_LOG] = "log", [LPMAP_VALUES_COST] = NULL};
    if (is_private(subject))
        write_option(line, "--trace", trace);
    else if (subject->solver)
        write_option(line, "--solver", subject->solver->name);
    write_option(line, "--plugin", subject->plugin);
    write_option(line, "--exec", subject->command);
    write_option(line, "--exec-values", values[subject->command_values]);
    write_option(line, "--monotone", subject->traits.not_monotone ? "no" : NULL);
    write_option(line, "--relaxation", subject->traits.tighter ? "tighter" : NULL);
    write_quantity(line, "--precision", "", subject->traits.precision);
}

static void write_requirements(FILE *line, const lpmap_requirements *required) {
    static const char *const kinds[] = {
        NULL, "optimal", "optimal=chain", "optimal=forest", "optimal=submodular", "optimal=tight"};
    write_quantity(line, "--require", "reaches-lp=", required->reaches_lp);
    write_option(line, "--require", kinds[required->optimal]);
    if (required->no_worse_than) {
        char word[96];
        snprintf(word, sizeof word, "no-worse-than=%s", required->no_worse_than->name);
        write_option(line, "--require", word);
    }
}

static void write_run(FILE *line, const lpmap_campaign_options *options,
                      const lpmap_failure *failure) {
    write_subject(line, &options->subject, failure->trace);
    if (!options->subject.command && !is_private(&options->subject) && options->iterations > 0)
        fprintf(line, " --iterations %zu", options->iterations);
    if (violation_is_hang(&failure->violation))
        write_quantity(line, "--time-limit", "", options->time_limit);
}

lpmap_status compose_command(const trial *job, const lpmap_failure *failure, const char *page,
                             char **command, lpmap_error *error) {
    size_t size;
    FILE *line = open_memstream(command, &size);
    if (!line)
        return FAIL_MEMORY(error);
    write_shell_word(line, job->options->program);
    write_option(line, page ? "explain" : "verify", failure->model);
    if (page && failure->trace)
        write_option(line, "--trace", failure->trace);
    else
        write_run(line, job->options, failure);
    write_requirements(line, &job->options->subject.required);
    if (page)
        fprintf(line, " --step %zu", max_size(1, failure->violation.step));
    write_option(line, "-o", page);
    const bool whole = !ferror(line);
    return fclose(line) == 0 && whole && *command ? LPMAP_OK : FAIL_MEMORY(error);
}
