/* A run in the terminal: which cost moved in each step, and what the bound did. */
#include "cli/explain.h"

#include <math.h>
#include <string.h>

enum { WIDEST_ROW = LPMAP_TINY_LABELS };

/* Differences in the last digits are not shown, and so must not be called a rise or a fall. */
static void print_course(const char *name, double before, double after) {
    char from[32], to[32];
    snprintf(from, sizeof from, TOTAL, before + 0.0);
    snprintf(to, sizeof to, TOTAL, after + 0.0);
    if (isnan(after))
        printf("%s is lost", name);
    else if (strcmp(from, to) == 0)
        printf("%s stays at %s", name, to);
    else
        printf("%s %s from %s to %s", name, after > before ? "rises" : "FALLS", from, to);
}

/* Said in the direction in which the amounts are mostly positive. */
static void print_move(const lpmap_model *model, const lpmap_move *move) {
    const size_t labels = lpmap_label_count(model, move->link->variable);
    const lpmap_term_name node = lpmap_name_term(model, move->link->variable);
    const lpmap_term_name factor =
        lpmap_name_term(model, lpmap_variable_count(model) + move->link->factor);
    double total = 0, amount[WIDEST_ROW];
    for (size_t a = 0; a < labels; a++)
        total += move->amount[a];
    printf("  %s gives %s ", total < 0 ? node.text : factor.text,
           total < 0 ? factor.text : node.text);
    if (labels > WIDEST_ROW) {
        printf("%zu amounts\n", labels);
        return;
    }
    for (size_t a = 0; a < labels; a++)
        amount[a] = total < 0 ? -move->amount[a] : move->amount[a];
    print_entries(amount, labels, labels);
    putchar('\n');
}

static void print_change(const lpmap_model *model, const lpmap_change *change) {
    const size_t size = lpmap_table_size(model, change->term);
    const size_t columns = lpmap_table_columns(model, change->term);
    printf("    %-10s ", lpmap_name_term(model, change->term).text);
    if (change->after && columns <= WIDEST_ROW) {
        print_entries(change->before, size, columns);
        fputs(" -> ", stdout);
        print_entries(change->after, size, columns);
        fputs("  ", stdout);
    }
    printf("min " ENTRY, change->least_before + 0.0);
    if (change->least_after != change->least_before)
        printf(" -> " ENTRY, change->least_after + 0.0);
    putchar('\n');
}

static void print_step(const lpmap_model *model, const lpmap_history *history,
                       const lpmap_frame *frame) {
    const lpmap_frame *previous = frame - 1;
    printf("step %zu%s%s: ", frame->last_step, frame->note[0] ? ", " : "", frame->note);
    if (frame->changed_terms > 0)
        print_course("the bound", previous->bound, frame->bound);
    else if (history->regions_from > 0 && frame->last_step >= history->regions_from)
        fputs("the tables of clusters and parts are not shown", stdout);
    else
        fputs("nothing moves", stdout);
    putchar('\n');
    for (size_t k = 0; k < frame->move_count; k++)
        print_move(model, &frame->moves[k]);
    for (size_t k = 0; k < frame->change_count; k++)
        print_change(model, &frame->changes[k]);
    if (frame->changed_terms > frame->change_count)
        printf("    and %zu more tables\n", frame->changed_terms - frame->change_count);
    const bool claim_is_plain = !history->bound_is_claimed &&
                                fabs(frame->claim - frame->bound) <= 1e-10 * fabs(frame->bound);
    if (!isnan(frame->claim) && !claim_is_plain)
        printf("  it claims the bound " TOTAL "\n", frame->claim + 0.0);
    if (frame->energy < previous->energy)
        printf("  it finds a labeling of energy " TOTAL "\n", frame->energy + 0.0);
}

static void print_jump(const lpmap_history *history, const lpmap_frame *from,
                       const lpmap_frame *to) {
    if (from == to)
        return;
    if (from->last_step + 1 >= to->last_step)
        printf("step %zu: ", to->last_step);
    else
        printf("steps %zu to %zu: ", from->last_step + 1, to->last_step);
    if (history->bound_is_claimed)
        fputs("not shown", stdout);
    else
        print_course("the bound", from->bound, to->bound);
    putchar('\n');
}

static bool fails_at(const lpmap_verdict *verdict, size_t step) {
    for (size_t k = 0; k < verdict->violation_count; k++)
        if (verdict->violations[k].step == step)
            return true;
    return false;
}

void print_steps(const lpmap_explanation *whole, size_t solver, size_t first, size_t count) {
    const lpmap_history *history = &whole->histories[solver];
    const lpmap_verdict *verdict = &whole->verdicts[solver];
    const lpmap_frame *shown = history->frames, *end = history->frames + history->frame_count;
    printf("\n%s starts at D(0) = " TOTAL, verdict->name, shown->bound + 0.0);
    print_minima(whole->model, NULL);
    putchar('\n');
    for (const lpmap_frame *frame = shown + 1; frame < end; frame++) {
        const size_t step = frame->last_step;
        const bool is_chosen = step == 0 || (step >= first && step - first < count);
        if (frame->first_step == step && (is_chosen || fails_at(verdict, step))) {
            print_jump(history, shown, frame - 1);
            print_step(whole->model, history, frame);
            shown = frame;
        }
    }
    print_jump(history, shown, end - 1);
}
