/* Chooses the command. */
#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const command *const commands[] = {&verify_command,
                                          &campaign_command,
                                          &compare_command,
                                          &solve_command,
                                          &lp_command,
                                          &certify_command,
                                          &check_command,
                                          &export_command,
                                          &explain_command,
                                          &exercise_command,
                                          &info_command,
                                          &generate_command,
                                          &convert_command,
                                          &train_command,
                                          &predict_command,
                                          &dataset_command,
                                          NULL};

static void print_usage(FILE *stream) {
    fputs("Usage: lpmap COMMAND [arguments]\n\n"
          "Says whether a MAP-inference solver is right, against the local-polytope LP.\n\n"
          "Commands:\n",
          stream);
    for (const command *const *entry = commands; *entry; entry++)
        fprintf(stream, "  %-10s%s\n", (*entry)->name, (*entry)->summary);
    fputs("\n'lpmap COMMAND --help' lists a command's options, and 'lpmap --version' the version.\n"
          "Exit status: 0 done, 1 a check failed, 2 wrong call or bad input, 3 undecided, "
          "or a limit was reached.\n",
          stream);
}

static exit_code dispatch(char **words) {
    if (!words[0]) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    for (const command *const *entry = commands; *entry; entry++)
        if (strcmp(words[0], (*entry)->name) == 0)
            return (*entry)->run(*entry, words);
    if (strcmp(words[0], "--version") == 0)
        printf("lpmap %s\n", lpmap_version());
    else if (strcmp(words[0], "--manual-sections") == 0) /* for the build */
        for (const command *const *entry = commands; *entry; entry++)
            (*entry)->run(*entry, NULL);
    else if (lpmap_find_word((const char *[]){"--help", "-h", "help", NULL}, words[0]) >= 0)
        print_usage(stdout);
    else
        return complain("there is no command '%s'; see 'lpmap --help'", words[0]);
    return EXIT_DONE;
}

static void do_nothing(int signal_number) {
    (void)signal_number;
}

int main(int count, char **words) {
    /* Under "ulimit -f", a write should fail and be cleaned up. Children would inherit SIG_IGN. */
    signal(SIGXFSZ, do_nothing);
    const exit_code code = count > 0 ? dispatch(words + 1) : EXIT_BAD_INPUT;
    if ((fflush(stdout) != 0 || ferror(stdout)) && code != EXIT_BAD_INPUT)
        return complain("standard output: cannot write: %s", strerror(errno));
    return (int)code;
}
