/* Runs the verified checker beside ours, on the same bytes, and compares what they say. */
#include "base/process.h"
#include "base/temporary.h"
#include "io/source.h"
#include "verify/proof/checker.h"
#include "verify/proof/exact_model.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MODEL_DESCRIPTOR = 3, NO_VERDICT_CODE = 2, NO_PROGRAM_CODE = 127 };

typedef struct comparison {
    const char *program;
    const char *model_path; /* NULL for `model` */
    FILE *certificate, *model, *answer;
    char *said; /* the answer's text */
} comparison;

/* The certificate may be compressed or a pipe, and each checker must read it. */
static lpmap_status copy_certificate(const char *path, FILE *copy, lpmap_error *error) {
    source *input;
    TRY(source_open(path, NULL, &input, error));
    char block[1 << 14];
    size_t size;
    lpmap_status status;
    do
        status = source_read(input, block, sizeof block, &size, error);
    while (status == LPMAP_OK && size > 0 && fwrite(block, 1, size, copy) == size);
    source_close(input);
    return status;
}

static lpmap_status go_to_start(FILE *file, lpmap_error *error) {
    return fflush(file) == 0 && !ferror(file) && fseek(file, 0, SEEK_SET) == 0
               ? LPMAP_OK
               : FAIL_SYSTEM(error, errno ? errno : EIO, "a temporary file", "cannot write");
}

static lpmap_status read_copy(void *copy, char *buffer, size_t capacity, size_t *size,
                              lpmap_error *error) {
    const ssize_t got = read(fileno(copy), buffer, capacity);
    *size = got < 0 ? 0 : (size_t)got;
    return got < 0 ? FAIL_SYSTEM(error, errno, "a temporary file", "cannot read") : LPMAP_OK;
}

static int run_program(void *context) {
    const comparison *job = context;
    const int model = job->model_path ? open(job->model_path, O_RDONLY) : fileno(job->model);
    const int inherited[] = {fileno(job->certificate), fileno(job->answer), fileno(job->answer),
                             model};
    int copies[MODEL_DESCRIPTOR + 1];
    for (int k = 0; k <= MODEL_DESCRIPTOR; k++)
        copies[k] = fcntl(inherited[k], F_DUPFD, MODEL_DESCRIPTOR + 1);
    for (int k = 0; k <= MODEL_DESCRIPTOR; k++)
        if (dup2(copies[k], k) < 0)
            return NO_VERDICT_CODE;
    closefrom(MODEL_DESCRIPTOR + 1);
    lseek(STDIN_FILENO, 0, SEEK_SET);
    execlp(job->program, job->program, "/dev/fd/3", "-", (char *)NULL);
    return NO_PROGRAM_CODE;
}

static lpmap_status read_answer(comparison *job, lpmap_error *error) {
    TRY(go_to_start(job->answer, error));
    free(job->said);
    job->said = NULL;
    if (getdelim(&job->said, &(size_t){0}, '\0', job->answer) >= 0)
        return LPMAP_OK;
    free(job->said);
    job->said = strdup("");
    return job->said ? LPMAP_OK : FAIL_MEMORY(error);
}

static lpmap_status ask(comparison *job, lpmap_error *error) {
    if (job->answer)
        fclose(job->answer);
    job->answer = NULL;
    TRY(open_temporary_file(&job->answer, error));
    const pid_t child = start_child(run_program, job);
    if (child < 0)
        return FAIL_SYSTEM(error, errno, job->program, "cannot start");
    const int ending = reap(child);
    if (!WIFEXITED(ending))
        return FAIL(error, LPMAP_ERROR_SYSTEM, "%s was ended by signal %d", job->program,
                    WTERMSIG(ending));
    if (WEXITSTATUS(ending) == NO_PROGRAM_CODE)
        return FAIL(error, LPMAP_ERROR_SYSTEM, "cannot run %s; it is built only with Coq",
                    job->program);
    TRY(read_answer(job, error));
    return WEXITSTATUS(ending) == NO_VERDICT_CODE || strncmp(job->said, "status ", 7) != 0
               ? FAIL(error, LPMAP_ERROR_UNSUITED, "the verified checker gave no verdict: %.*s",
                      (int)strcspn(job->said, "\n"), job->said)
               : LPMAP_OK;
}

/* It gets the user's own file if it can read that, and otherwise the exact form. */
static lpmap_status ask_about(comparison *job, exact_model model, lpmap_error *error) {
    if (job->model_path) {
        const lpmap_status status = ask(job, error);
        if (status != LPMAP_ERROR_UNSUITED)
            return status;
    }
    job->model_path = NULL;
    TRY(open_temporary_file(&job->model, error));
    TRY(write_exact_model(job->model, &model, error));
    TRY(go_to_start(job->model, error));
    return ask(job, error);
}

static void print_labels(FILE *text, const lpmap_model *model, const size_t *labels) {
    fputs("labeling", text);
    for (size_t i = 0; i < own_variable_count(model); i++)
        fprintf(text, " %zu", labels[i]);
    fputc('\n', text);
}

/* What the verified checker prints if it agrees, up to its reason for a rejection. */
static char *expected_answer(const lpmap_model *model, const lpmap_proof_verdict *ours) {
    char *expected = NULL;
    size_t length;
    FILE *text = open_memstream(&expected, &length);
    if (!text)
        return NULL;
    fprintf(text, "status %s\n", lpmap_proof_status_name(ours->status));
    if (ours->status != LPMAP_PROOF_REJECTED)
        fprintf(text, "lower %s\nupper %s\n", ours->exact_lower, ours->exact_upper);
    if (ours->labeling && !ours->lists_best)
        print_labels(text, model, ours->labeling);
    for (size_t k = 0; k < ours->best_count; k++)
        print_labels(text, model, ours->best_labelings + k * model->variable_count);
    const bool is_whole = !ferror(text);
    if (fclose(text) == 0 && is_whole)
        return expected;
    free(expected);
    return NULL;
}

static int shown_length(const char *line) {
    return (int)min_size(strcspn(line, "\n"), LPMAP_MESSAGE_SIZE / 4);
}

/* Neither verdict can stand, so the first line in which they differ takes their place. */
static void reject_both(const char *ours, const char *theirs, lpmap_proof_verdict *verdict) {
    size_t line = 0;
    for (size_t k = 0; ours[k] && ours[k] == theirs[k]; k++)
        line = ours[k] == '\n' ? k + 1 : line;
    lpmap_proof_verdict_free(verdict);
    snprintf(verdict->reason, sizeof verdict->reason,
             "the checkers disagree, which is a fault in lpmap: its own says '%.*s', and the "
             "verified one '%.*s'",
             shown_length(ours + line), ours + line, shown_length(theirs + line), theirs + line);
}

static lpmap_status compare(comparison *job, const checker *proof, lpmap_agreement *agreement,
                            lpmap_error *error) {
    TRY(ask_about(job, (exact_model){proof->model, proof->decimals}, error));
    char *expected = expected_answer(proof->model, proof->verdict);
    if (!expected)
        return FAIL_MEMORY(error);
    const bool is_rejected = proof->verdict->status == LPMAP_PROOF_REJECTED;
    *agreement = (lpmap_agreement){
        .agrees = strncmp(expected, job->said, strlen(expected) + !is_rejected) == 0,
        .was_converted = !job->model_path};
    if (!agreement->agrees)
        reject_both(expected, job->said, proof->verdict);
    free(expected);
    return LPMAP_OK;
}

static lpmap_status check_twice(comparison *job, checker *proof, const char *path,
                                lpmap_agreement *agreement, lpmap_error *error) {
    TRY(open_temporary_file(&job->certificate, error));
    TRY(copy_certificate(path, job->certificate, error));
    TRY(go_to_start(job->certificate, error));
    proof->certificate.context = job->certificate;
    TRY(check_with_bound(proof, error));
    const lpmap_status status = compare(job, proof, agreement, error);
    if (status != LPMAP_OK)
        lpmap_proof_verdict_free(proof->verdict);
    return status;
}

lpmap_status lpmap_check_verified(const lpmap_model *model, const lpmap_verified_options *options,
                                  const char *path, lpmap_proof_verdict *verdict,
                                  lpmap_agreement *agreement, lpmap_error *error) {
    comparison job = {options->program ? options->program : "lpmap-verified-check",
                      .model_path = options->wcsp_path};
    checker proof = {model, options->decimals, .verdict = verdict,
                     .certificate = {input_name(path), .read = read_copy}};
    const lpmap_status status = check_twice(&job, &proof, path, agreement, error);
    FILE *files[] = {job.certificate, job.model, job.answer};
    for (size_t k = 0; k < sizeof files / sizeof(FILE *); k++)
        if (files[k])
            fclose(files[k]);
    free(job.said);
    return status;
}
