/* Judging solvers that are not part of the calling program: plug-ins, commands and saved traces. */
#ifndef LPMAP_EXTERNAL_H
#define LPMAP_EXTERNAL_H

#include <lpmap/io.h>
#include <lpmap/verify.h>

LPMAP_BEGIN_DECLS

/* Rises whenever a structure that a plug-in shares with lpmap changes. */
#define LPMAP_PLUGIN_VERSION 2

/* What a plug-in exports. */
typedef struct lpmap_plugin {
    size_t version;
    const lpmap_solver *solver;
} lpmap_plugin;

extern const lpmap_plugin lpmap_plugin_entry;

/* Write `LPMAP_PLUGIN(my_solver);` once in a shared object. */
#define LPMAP_PLUGIN(solver)                                                                       \
    const lpmap_plugin lpmap_plugin_entry = {LPMAP_PLUGIN_VERSION, &(solver)}

/* The models on which a solver's best labeling must be optimal. */
typedef enum lpmap_optimal_on {
    LPMAP_OPTIMAL_ON_NONE,
    LPMAP_OPTIMAL_ON_ALL,
    LPMAP_OPTIMAL_ON_CHAINS, /* in their own order */
    LPMAP_OPTIMAL_ON_FORESTS,
    LPMAP_OPTIMAL_ON_SUBMODULAR,
    LPMAP_OPTIMAL_ON_TIGHT /* whose local LP equals MAP */
} lpmap_optimal_on;

/* Outcomes that become checks. Zero requires nothing. */
typedef struct lpmap_requirements {
    /* If over 0, the bound must end within this part of the way from D(0) to the local LP. */
    double reaches_lp;
    lpmap_optimal_on optimal;
    /* The bound and the energy must be as good as this solver's after as many iterations. */
    const lpmap_solver *no_worse_than;
} lpmap_requirements;

/* Adds one, written as for the command line: "reaches-lp=1e-4", "no-worse-than=trws". */
lpmap_status lpmap_parse_requirement(const char *text, lpmap_requirements *required,
                                     lpmap_error *error);

typedef struct lpmap_sink lpmap_sink;

/* Takes the next whole lines of a trace. False means that the function should return now. */
bool lpmap_put_trace(lpmap_sink *sink, const char *lines, size_t size);

/* A solver of the calling program that keeps its own loop and writes a trace, as the binding of
 * another language needs. */
typedef struct lpmap_function {
    /* Returns NULL, or why it failed, as a text that outlasts the call. The model lasts for the
     * call alone. As for a command, it has no constant, which lpmap adds to every claim. */
    const char *(*solve)(void *context, const lpmap_model *model, lpmap_sink *sink);
    void *context;
} lpmap_function;

/* The solver to be judged: exactly one of the first four fields, or a function. */
typedef struct lpmap_subject {
    const lpmap_solver *solver;
    const char *plugin; /* the path of a shared object, which runs in a child process */
    const char
        *command; /* for /bin/sh; {} is a model file; the trace is printed, or goes to {trace} */
    const char *trace; /* the path of a saved trace */

    lpmap_values command_values; /* of the command's model file; LPMAP_VALUES_AUTO for costs */
    lpmap_traits traits;         /* beyond what the solver declares itself */
    lpmap_requirements required;
    lpmap_function function;
} lpmap_subject;

#define LPMAP_DEFAULT_CHILD_SECONDS 60.0

/* Like lpmap_verify, for any subject.
 *
 * A plug-in or command that crashes, prints rubbish or prints nothing fails the check "runs". So
 * does one that has made no step for the last half of the time limit; one that is still making
 * steps leaves the verdict incomplete. All of its processes and temporary files are gone on return.
 * A plug-in that cannot be loaded and a malformed saved trace are errors. A trace that says
 * `unsuited` leaves the verdict incomplete.
 *
 * A command, a function and a trace ignore the options but for the time limit, the monitor and the
 * watcher. `save_trace`, unless NULL, is a file for what a solver, plug-in or command showed. */
lpmap_status lpmap_verify_subject(const lpmap_model *model, const lpmap_truth *truth,
                                  const lpmap_subject *subject, const lpmap_solve_options *options,
                                  const char *save_trace, lpmap_verdict *verdict,
                                  lpmap_error *error);

/* Zero is the default for every field. */
typedef struct lpmap_verify_options {
    lpmap_lp_options lp;
    /* Its time limit is for all subjects together. The two monitors are called from several
     * threads, one at a time. There must be no watcher. */
    lpmap_solve_options solving;
    size_t jobs; /* at a time, unless one is a plug-in or a command; 0 for one a processor */
} lpmap_verify_options;

/* Finds the truth, and judges the subjects side by side. The verdicts do not depend on `jobs`,
 * short of a time limit. Call lpmap_pool_evidence next. After a failure there is nothing to free.
 */
lpmap_status lpmap_verify_all(const lpmap_model *model, const lpmap_subject *subjects, size_t count,
                              const lpmap_verify_options *options, lpmap_truth *truth,
                              lpmap_verdict *verdicts, lpmap_error *error);

/* Like lpmap_solve, and writes every step to a trace file, or to standard output for "-". */
lpmap_status lpmap_solve_with_trace(const lpmap_model *model, const lpmap_solver *solver,
                                    const lpmap_solve_options *options, const char *path,
                                    lpmap_solution *solution, lpmap_error *error);

/* Saves a whole phi as a trace of one step, which also claims its bound. */
lpmap_status lpmap_write_phi(const lpmap_model *model, const double *phi, const char *path,
                             lpmap_error *error);

/* Reads the last phi of any trace that shows one, into lpmap_phi_size doubles. A trace with
 * clusters or parts is refused. Its claims are not looked at. */
lpmap_status lpmap_read_phi(const lpmap_model *model, const char *path, double *phi,
                            lpmap_error *error);

LPMAP_END_DECLS

#endif
