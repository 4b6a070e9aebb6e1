#include "lp/rational.h"

#include "base/process.h"

#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

static size_t size_for(size_t lines) {
    return sizeof(rational_answer) + lines * sizeof(((rational_answer *)NULL)->lines[0]);
}

static void take_answer(glp_prob *problem, rational_answer *answer) {
    answer->status = glp_get_status(problem);
    answer->primal_status = glp_get_prim_stat(problem);
    for (size_t row = 0; row < answer->rows; row++) {
        answer->lines[row].value = glp_get_row_dual(problem, (int)row + 1);
        answer->lines[row].basis_status = glp_get_row_stat(problem, (int)row + 1);
    }
    for (size_t column = 0, at = answer->rows; column < answer->columns; column++, at++) {
        answer->lines[at].value = glp_get_col_prim(problem, (int)column + 1);
        answer->lines[at].basis_status = glp_get_col_stat(problem, (int)column + 1);
    }
}

typedef struct rational_job {
    glp_prob *problem;
    rational_answer *answer;
} rational_job;

static int be_child(void *context) {
    glp_prob *problem = ((rational_job *)context)->problem;
    rational_answer *answer = ((rational_job *)context)->answer;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    closefrom(0);
    /* Under "ulimit -v" a thread may get no arena, and each small number then takes a whole page.
     */
    mallopt(M_ARENA_MAX, 1);
    glp_term_hook(NULL, NULL);
    glp_error_hook(NULL, NULL);
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.msg_lev = GLP_MSG_OFF;
    int code = glp_exact(problem, &settings);
    if (code == GLP_EBADB || code == GLP_ESING) {
        glp_std_basis(problem);
        code = glp_exact(problem, &settings);
    }
    if (code == 0)
        take_answer(problem, answer);
    answer->is_complete = true;
    return 0;
}

static void wait_for(pid_t child, stage *work) {
    enum { FIRST_NANOSECONDS = 100000, MOST_NANOSECONDS = 20000000 };
    for (long pause = FIRST_NANOSECONDS; !has_exited(child);) {
        if (!stage_continues(work))
            kill(child, SIGKILL);
        nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
        pause += pause < MOST_NANOSECONDS ? pause / 4 : 0;
    }
    reap(child);
}

static void give_basis(glp_prob *problem, const rational_answer *answer) {
    for (size_t row = 0; row < answer->rows; row++)
        glp_set_row_stat(problem, (int)row + 1, answer->lines[row].basis_status);
    for (size_t column = 0; column < answer->columns; column++)
        glp_set_col_stat(problem, (int)column + 1,
                         answer->lines[answer->rows + column].basis_status);
}

rational_answer *solve_rationally(glp_prob *problem, stage *work) {
    const size_t rows = (size_t)glp_get_num_rows(problem),
                 columns = (size_t)glp_get_num_cols(problem);
    rational_answer *answer = mmap(NULL, size_for(rows + columns), PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (answer == MAP_FAILED)
        return NULL;
    *answer = (rational_answer){false, GLP_UNDEF, GLP_UNDEF, rows, columns};
    const pid_t child = start_child(be_child, &(rational_job){problem, answer});
    if (child < 0) {
        rational_answer_free(answer);
        return NULL;
    }
    wait_for(child, work);
    if (answer->is_complete && answer->status != GLP_UNDEF)
        give_basis(problem, answer);
    return answer;
}

void rational_answer_free(rational_answer *answer) {
    if (answer)
        munmap(answer, size_for(answer->rows + answer->columns));
}
