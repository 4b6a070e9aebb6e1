#include "cli/learning.h"

#include <malloc.h>
#include <string.h>

void init_learning_input(learning_input *input) {
    *input = (learning_input){.method = -1, .solver = lpmap_default_solver()->name};
    lpmap_data_options *selection = &input->selection;
    lpmap_inference_options *inference = &input->inference;
    const option table[] = {
        {"data", "PATH", "a letter table, an ARFF file, or a folder with images/ and masks/",
         .text = &input->path},
        {"folds", "LIST", "only the words of these folds, as in 0,2-9", .text = &selection->folds},
        {"examples", "LIST", "only the examples at these places, counted from 0",
         .text = &selection->examples},
        {"length", "N", "only the words of N letters", .count = &selection->length, .least = 1,
         .most = LPMAP_MAX_WORD},
        {"limit", "N", "only the first N of those", .count = &selection->limit, .least = 1,
         .most = 1e15},
        {"inference", NULL, "how the best score of a nonlinear top is sought",
         .choice = &input->method, .choices = lpmap_inference_names + 1},
        {"steps", "N", "of that method (10, or in training 2; 100; 500)",
         .count = &inference->steps, .least = 1, .most = 1e6},
        {"step-size", "X", "of saddle (0.5) or spen (0.1)", .number = &inference->step_size,
         .least = 1e-9, .most = 1},
        {"solver", "NAME", "of each inner MAP (trws)", .text = &input->solver},
        {"iterations", "N", "of that solver, at most (10 in training, else 100)",
         .count = &inference->iterations, .least = 1, .most = 1e9},
        {"seed", "S", "of every random choice (0)", .count = &input->seed, .most = 1.8e19},
        {"time-limit", "S", "stop after S seconds with what there is, and exit status 3",
         .number = &input->time_limit, .least = 1e-9, .most = 1e9},
        {"json", NULL, "print one JSON object", .flag = &input->json},
        {0}};
    _Static_assert(sizeof table == sizeof input->table, "the table has its room");
    memcpy(input->table, table, sizeof table);
}

bool finish_learning_input(const command *self, learning_input *input) {
    if (!input->path) {
        complain("%s needs --data PATH; see 'lpmap %s --help'", self->name, self->name);
        return false;
    }
    /* Every inner model is freed and made again. Handing its pages back to the system each time
     * would cost a fifth of the run on images. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    input->inference.method = (lpmap_inference_method)(input->method + 1);
    input->inference.solver = find_solver(input->solver);
    return input->inference.solver != NULL;
}
