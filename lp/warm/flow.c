/* Shortest augmenting paths in phases. A phase measures every node's distance to a deficit, so it
 * serves paths of all lengths at once, and a grid needs few phases. */
#include "lp/warm/flow.h"

#include "model/sum.h"

typedef struct search {
    network *net;
    size_t *distance; /* LPMAP_NONE where no deficit can be reached */
    size_t *next_arc;
    size_t *queue, *path;
} search;

/* Returns how many nodes reach a deficit. They are in the queue, nearest first. */
static size_t measure_distances(search *state) {
    const network *net = state->net;
    size_t count = 0;
    for (size_t node = 0; node < net->nodes; node++) {
        state->next_arc[node] = net->first_arc[node];
        state->distance[node] = net->excess[node] < 0 ? 0 : LPMAP_NONE;
        if (net->excess[node] < 0)
            state->queue[count++] = node;
    }
    for (size_t k = 0; k < count; k++) {
        const size_t node = state->queue[k];
        for (size_t at = net->first_arc[node]; at < net->first_arc[node + 1]; at++) {
            const arc *out = &net->arcs[at];
            if (state->distance[out->head] == LPMAP_NONE && net->arcs[out->reverse].capacity > 0) {
                state->distance[out->head] = state->distance[node] + 1;
                state->queue[count++] = out->head;
            }
        }
    }
    return count;
}

static void augment(search *state, size_t from, size_t to, size_t length) {
    network *net = state->net;
    double amount = lesser(net->excess[from], -net->excess[to]);
    for (size_t k = 0; k < length; k++)
        amount = lesser(amount, net->arcs[state->path[k]].capacity);
    for (size_t k = 0; k < length; k++) {
        arc *step = &net->arcs[state->path[k]];
        step->capacity -= amount;
        step->flow += amount;
        net->arcs[step->reverse].capacity += amount;
        net->arcs[step->reverse].flow -= amount;
    }
    net->excess[from] -= amount;
    net->excess[to] += amount;
}

/* The next arc that leads one step nearer to a deficit, or LPMAP_NONE. */
static size_t arc_downhill(search *state, size_t node) {
    const network *net = state->net;
    if (state->distance[node] == 0)
        return LPMAP_NONE;
    for (size_t *at = &state->next_arc[node]; *at < net->first_arc[node + 1]; ++*at)
        if (net->arcs[*at].capacity > 0 &&
            state->distance[net->arcs[*at].head] == state->distance[node] - 1)
            return *at;
    return LPMAP_NONE;
}

static void drain(search *state, size_t source) {
    const network *net = state->net;
    size_t length = 0;
    while (net->excess[source] > 0 && state->distance[source] != LPMAP_NONE) {
        const size_t node = length == 0 ? source : net->arcs[state->path[length - 1]].head;
        const size_t step = arc_downhill(state, node);
        if (net->excess[node] < 0) {
            augment(state, source, node, length);
            length = 0;
        } else if (step != LPMAP_NONE) {
            state->path[length++] = step;
        } else {
            state->distance[node] = LPMAP_NONE;
            length -= length > 0;
        }
    }
}

bool flow_maximize(network *net, stage *work, pool *memory) {
    search state = {.net = net};
    POOL_ARRAY(memory, state.distance, net->nodes);
    POOL_ARRAY(memory, state.next_arc, net->nodes);
    POOL_ARRAY(memory, state.queue, net->nodes);
    POOL_ARRAY(memory, state.path, net->nodes);
    for (bool moved = true; moved;) {
        if (memory->failed || !stage_continues(work))
            return false;
        moved = false;
        const size_t reached = measure_distances(&state);
        for (size_t k = 0; k < reached; k++)
            if (net->excess[state.queue[k]] > 0) {
                drain(&state, state.queue[k]);
                moved = true;
            }
    }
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
