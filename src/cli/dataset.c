#include "cli/learning.h"

#include <string.h>

static exit_code run(const command *self, char **arguments) {
    const char *name = NULL, *output = NULL;
    size_t count = 0, seed = 0;
    bool json = false;
    const option table[] = {{"output", "PATH", "the file to write; for segmentation, a folder", 'o',
                             .output = &output, .may_be_folder = true},
                            {"count", "N", "examples (300; 1000 progressions; 60 images)",
                             .count = &count, .least = 1, .most = 1e6},
                            {"seed", "S", "of the examples (0)", .count = &seed, .most = 1.8e19},
                            {"json", NULL, "print one JSON object", .flag = &json},
                            {0}};
    exit_code code;
    if (!parse_command(self, arguments, table, &name, 1, &code))
        return code;
    const bool is_progressions = lpmap_find_word((const char *[]){"progressions", NULL}, name) == 0;
    const int task = is_progressions ? LPMAP_TASK_WORDS : lpmap_find_word(lpmap_task_names, name);
    if (task < 0)
        return complain("the task must be words, multilabel, tagging or segmentation, or the set "
                        "progressions, not '%s'",
                        name);
    if (!output)
        return complain("dataset needs -o PATH; see 'lpmap dataset --help'");
    if (strcmp(output, "-") == 0 && task == LPMAP_TASK_SEGMENTATION)
        return complain("-o - cannot take a folder of images");
    lpmap_error error;
    const lpmap_status status =
        is_progressions ? lpmap_write_progressions(output, count, seed, &error)
                        : lpmap_write_synthetic_data((lpmap_task)task, output, count, seed, &error);
    if (status != LPMAP_OK)
        return complain_of(&error);
    return json ? print_json(JSON_OBJECT({"task", json_text(lpmap_task_names[task])},
                                         {"output", json_text(output)}),
                             EXIT_DONE)
                : EXIT_DONE;
}

const command dataset_command = {
    "dataset",
    "TASK",
    "Write a small synthetic data set for train and predict",
    "The tasks are words, multilabel, tagging and segmentation. Another seed gives test data.\n"
    "progressions gives words that only a nonlinear top reads well.",
    .run = run,
    .takes_names = true};
