/* Push-relabel, first in first out. Excess that can reach no deficit stays where it is, which
 * serves a reparametrization as well as a flow does. */
#include "lp/warm/flow.h"

#include "base/sum.h"

typedef struct preflow {
    network *net;
    size_t *height; /* at most the distance to a deficit; the node count if there is none */
    size_t *queue;  /* a ring of the nodes that have an excess and may still pass it on */
    size_t head, waiting;
    size_t relabels; /* since the heights were exact */
} preflow;

static void enqueue(preflow *state, size_t node) {
    const size_t at = state->head + state->waiting++;
    state->queue[at < state->net->nodes ? at : at - state->net->nodes] = node;
}

/* Sets exact heights, and the queue from them. */
static void measure_heights(preflow *state) {
    const network *net = state->net;
    size_t count = 0;
    for (size_t node = 0; node < net->nodes; node++) {
        state->height[node] = net->excess[node] < 0 ? 0 : net->nodes;
        if (net->excess[node] < 0)
            state->queue[count++] = node;
    }
    for (size_t k = 0; k < count; k++) {
        const size_t node = state->queue[k];
        for (size_t at = net->first_arc[node]; at < net->first_arc[node + 1]; at++) {
            const arc *out = &net->arcs[at];
            if (state->height[out->head] == net->nodes && net->arcs[out->reverse].capacity > 0) {
                state->height[out->head] = state->height[node] + 1;
                state->queue[count++] = out->head;
            }
        }
    }
    state->head = state->waiting = state->relabels = 0;
    for (size_t node = 0; node < net->nodes; node++)
        if (net->excess[node] > 0 && state->height[node] < net->nodes)
            enqueue(state, node);
}

static void push(preflow *state, size_t node, arc *out) {
    network *net = state->net;
    const double amount = lesser(net->excess[node], out->capacity);
    const bool was_waiting = net->excess[out->head] > 0;
    out->capacity -= amount;
    out->flow += amount;
    net->arcs[out->reverse].capacity += amount;
    net->arcs[out->reverse].flow -= amount;
    net->excess[node] -= amount;
    net->excess[out->head] += amount;
    if (!was_waiting && net->excess[out->head] > 0)
        enqueue(state, out->head);
}

static void discharge(preflow *state, size_t node) {
    network *net = state->net;
    while (state->height[node] < net->nodes) {
        size_t lowest = net->nodes - 1;
        for (size_t at = net->first_arc[node]; at < net->first_arc[node + 1]; at++) {
            arc *out = &net->arcs[at];
            if (out->capacity > 0 && state->height[out->head] < state->height[node])
                push(state, node, out);
            if (!(net->excess[node] > 0))
                return;
            if (out->capacity > 0)
                lowest = min_size(lowest, state->height[out->head]);
        }
        state->height[node] = lowest + 1;
        state->relabels++;
    }
}

bool flow_maximize(network *net, stage *work, pool *memory) {
    preflow state = {.net = net};
    POOL_ARRAY(memory, state.height, net->nodes);
    POOL_ARRAY(memory, state.queue, net->nodes);
    do {
        if (memory->failed || !stage_continues(work))
            return false;
        measure_heights(&state);
        while (state.waiting > 0 && state.relabels <= net->nodes / 2) {
            const size_t node = state.queue[state.head];
            state.head = state.head + 1 < net->nodes ? state.head + 1 : 0;
            state.waiting--;
            discharge(&state, node);
        }
    } while (state.waiting > 0);
    return true;
}

/* Tarjan's algorithm, with its recursion on `calls`. */
typedef struct walk {
    size_t *visit, *lowest; /* from 1; 0 for a node not seen yet */
    size_t *next_arc;
    size_t *calls, *open;
    size_t depth, open_count, visits, components;
    size_t *component;
} walk;

static void enter(walk *state, const network *net, size_t node) {
    state->visit[node] = state->lowest[node] = ++state->visits;
    state->next_arc[node] = net->first_arc[node];
    state->component[node] = LPMAP_NONE;
    state->calls[state->depth++] = state->open[state->open_count++] = node;
}

static void leave(walk *state, size_t node) {
    if (--state->depth > 0) {
        size_t *callers = &state->lowest[state->calls[state->depth - 1]];
        *callers = min_size(*callers, state->lowest[node]);
    }
    if (state->lowest[node] != state->visit[node])
        return;
    while (state->component[node] == LPMAP_NONE)
        state->component[state->open[--state->open_count]] = state->components;
    state->components++;
}

bool flow_number_components(const network *net, double least, size_t *component, pool *memory) {
    walk state = {0};
    state.component = component;
    POOL_ARRAY(memory, state.visit, net->nodes);
    POOL_ARRAY(memory, state.lowest, net->nodes);
    POOL_ARRAY(memory, state.next_arc, net->nodes);
    POOL_ARRAY(memory, state.calls, net->nodes);
    POOL_ARRAY(memory, state.open, net->nodes);
    for (size_t root = 0; root < net->nodes && !memory->failed; root++) {
        if (!state.visit[root])
            enter(&state, net, root);
        while (state.depth > 0) {
            const size_t node = state.calls[state.depth - 1];
            if (state.next_arc[node] == net->first_arc[node + 1]) {
                leave(&state, node);
                continue;
            }
            const arc *out = &net->arcs[state.next_arc[node]++];
            if (out->capacity > least && !state.visit[out->head])
                enter(&state, net, out->head);
            else if (out->capacity > least && component[out->head] == LPMAP_NONE)
                state.lowest[node] = min_size(state.lowest[node], state.visit[out->head]);
        }
    }
    return !memory->failed;
}
