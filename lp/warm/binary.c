/* Each variable has two literals, one for each live label, and `literal ^ 1` is the other one.
 *
 * phi first makes one diagonal of every edge zero. A cost on the pair (p, q) is then an arc from p
 * to q^1 and one from q to p^1: whoever takes one literal is led to the other's opposite. A cost on
 * p is a deficit at p and an excess at p^1. The flow through an edge's two arcs moves cost as phi
 * does, and what capacity a maximum flow leaves is a 2-SAT formula. Its strong components give a
 * half-integral mu of zero slack: a half wherever p and p^1 share a component. */
#include "lp/warm/binary.h"

#include "base/error.h"
#include "lp/warm/flow.h"

/* Of a fine cost. A capacity under it is what rounding left of a tie. */
#define SPENT_CAPACITY 1e-13

typedef struct edge_arcs {
    size_t p, q;   /* the entries (p, q^1) and (p^1, q) are the zero diagonal */
    size_t arc[2]; /* from p and from q; LPMAP_NONE if a variable has one live label */
} edge_arcs;

typedef struct binary_lp {
    const lpmap_model *model;
    double *phi;
    size_t *label; /* by literal; the same twice for a variable with one live label */
    edge_arcs *edges;
    network net;
    size_t *next_arc, *component; /* by literal */
    pool memory;
} binary_lp;

bool suits_flow(const lpmap_model *model) {
    for (size_t i = 0; i < model->variable_count; i++) {
        size_t live = 0;
        FOR_EACH_ENTRY (entry, model, i)
            if (++live > 2)
                return false;
    }
    return model->max_arity <= 2;
}

static bool is_fixed(const binary_lp *lp, size_t literal) {
    return lp->label[literal] == lp->label[literal ^ 1];
}

static double pair_cost(const binary_lp *lp, size_t factor, size_t p, size_t q) {
    return table_row(factor_table(lp->model, factor), lp->label[p])[lp->label[q]];
}

static double *phi_at(const binary_lp *lp, size_t factor, size_t position, size_t literal) {
    return lp->phi + factor_link(lp->model, factor, position)->offset + lp->label[literal];
}

static size_t add_arc(binary_lp *lp, size_t from, size_t to, double forth, double back) {
    const size_t out = lp->next_arc[from]++, in = lp->next_arc[to]++;
    lp->net.arcs[out] = (arc){.head = to, .reverse = in, .capacity = forth};
    lp->net.arcs[in] = (arc){.head = from, .reverse = out, .capacity = back};
    return out;
}

static void add_edge(binary_lp *lp, size_t f) {
    const size_t p = 2 * factor_scope(lp->model, f)[0];
    size_t q = 2 * factor_scope(lp->model, f)[1];
    const double corner = pair_cost(lp, f, p, q);
    if (is_fixed(lp, p) || is_fixed(lp, q)) {
        lp->edges[f] = (edge_arcs){p, q, {LPMAP_NONE, LPMAP_NONE}};
        *phi_at(lp, f, 0, p ^ 1) = pair_cost(lp, f, p ^ 1, q) - corner;
        *phi_at(lp, f, 1, q ^ 1) = pair_cost(lp, f, p, q ^ 1) - corner;
        return;
    }
    /* The cheaper diagonal is finite, since both labels of each variable are live. */
    q ^= corner + pair_cost(lp, f, p ^ 1, q ^ 1) <
         pair_cost(lp, f, p, q ^ 1) + pair_cost(lp, f, p ^ 1, q);
    const double upper = pair_cost(lp, f, p, q ^ 1), lower = pair_cost(lp, f, p ^ 1, q);
    const double forth = pair_cost(lp, f, p, q) - upper;
    const double back = pair_cost(lp, f, p ^ 1, q ^ 1) - lower;
    const double shift = lesser(forth, greater(-back, 0)); /* the least that leaves both >= 0 */
    *phi_at(lp, f, 0, p) = upper - lower + shift;
    *phi_at(lp, f, 1, q ^ 1) = -shift;
    const double capacity[2] = {forth - shift, greater(back + shift, 0)};
    lp->edges[f] = (edge_arcs){p, q, {0, 0}};
    lp->edges[f].arc[0] = add_arc(lp, p, q ^ 1, capacity[0], capacity[1]);
    lp->edges[f].arc[1] = add_arc(lp, q, p ^ 1, capacity[0], capacity[1]);
}

static void set_excess(binary_lp *lp, size_t variable) {
    const size_t *label = lp->label + 2 * variable;
    const double *unary = lpmap_unary_costs(lp->model, variable);
    wide_sum second_over_first = {unary[label[1]] - unary[label[0]], 0};
    FOR_EACH_LINK (link, lp->model, variable)
        sum_add(&second_over_first,
                lp->phi[link->offset + label[1]] - lp->phi[link->offset + label[0]]);
    lp->net.excess[2 * variable] = sum_value(second_over_first);
    lp->net.excess[2 * variable + 1] = -sum_value(second_over_first);
}

/* Each literal has room for an arc per factor, and a last one for `add_unary_clauses`. */
static bool build_network(binary_lp *lp) {
    const lpmap_model *model = lp->model;
    const size_t literals = lp->net.nodes = 2 * model->variable_count;
    POOL_ARRAY(&lp->memory, lp->label, literals);
    POOL_ARRAY(&lp->memory, lp->edges, model->factor_count);
    POOL_ARRAY(&lp->memory, lp->next_arc, literals);
    POOL_ARRAY(&lp->memory, lp->component, literals);
    POOL_ARRAY(&lp->memory, lp->net.first_arc, literals + 1);
    POOL_ARRAY(&lp->memory, lp->net.arcs, 2 * model->link_count + literals);
    POOL_ARRAY(&lp->memory, lp->net.excess, literals);
    if (lp->memory.failed)
        return false;
    for (size_t p = 0; p < literals; p++) {
        lp->next_arc[p] = lp->net.first_arc[p];
        lp->net.first_arc[p + 1] = lp->net.first_arc[p] + lpmap_degree(model, p / 2) + 1;
        for (size_t at = lp->net.first_arc[p]; at < lp->net.first_arc[p + 1]; at++)
            lp->net.arcs[at] = (arc){.head = p ^ 1, .reverse = at};
        FOR_EACH_ENTRY (entry, model, p / 2) {
            lp->label[p] = entry->index;
            if (p % 2 == 0)
                break;
        }
    }
    for (size_t f = 0; f < model->factor_count; f++)
        add_edge(lp, f);
    for (size_t i = 0; i < model->variable_count; i++)
        set_excess(lp, i);
    return true;
}

static void average_capacities(arc *one, arc *other) {
    one->capacity = other->capacity = (one->capacity + other->capacity) / 2;
}

/* The mean of a maximum flow and its mirror image is one too. */
static void move_flow_into_phi(binary_lp *lp) {
    for (size_t f = 0; f < lp->model->factor_count; f++) {
        const edge_arcs *edge = &lp->edges[f];
        if (edge->arc[0] == LPMAP_NONE)
            continue;
        arc *one = &lp->net.arcs[edge->arc[0]], *other = &lp->net.arcs[edge->arc[1]];
        const double flow = (one->flow + other->flow) / 2;
        *phi_at(lp, f, 0, edge->p) += flow;
        *phi_at(lp, f, 1, edge->q ^ 1) -= flow;
        average_capacities(one, other);
        average_capacities(&lp->net.arcs[one->reverse], &lp->net.arcs[other->reverse]);
    }
}

/* A literal that still has a cost leads to its opposite. */
static void add_unary_clauses(binary_lp *lp) {
    network *net = &lp->net;
    for (size_t p = 0; p < net->nodes; p++)
        net->arcs[net->first_arc[p + 1] - 1].capacity = (net->excess[p ^ 1] - net->excess[p]) / 2;
}

static double literal_weight(const binary_lp *lp, size_t p) {
    if (is_fixed(lp, p))
        return p % 2 == 0;
    if (lp->component[p] == lp->component[p ^ 1])
        return 0.5;
    return lp->component[p] < lp->component[p ^ 1];
}

static double pair_weight(const binary_lp *lp, const edge_arcs *edge, size_t p, size_t q) {
    const double product = literal_weight(lp, p) * literal_weight(lp, q);
    if (product != 0.25)
        return product;
    return (p == edge->p) != (q == edge->q) ? 0.5 : 0;
}

static bool read_mu(const binary_lp *lp, support *mu) {
    const lpmap_model *model = lp->model;
    bool ok = true;
    for (size_t p = 0; p < lp->net.nodes; p++)
        ok = ok && support_add(mu, (lpmap_weight){p / 2, lp->label[p], literal_weight(lp, p)});
    for (size_t f = 0; f < model->factor_count; f++)
        for (size_t corner = 0; corner < 4; corner++) {
            const size_t p = 2 * factor_scope(model, f)[0] + corner / 2;
            const size_t q = 2 * factor_scope(model, f)[1] + corner % 2;
            const size_t entry = lp->label[p] * factor_table(model, f)->columns + lp->label[q];
            ok = ok && support_add(mu, (lpmap_weight){factor_term(model, f), entry,
                                                      pair_weight(lp, &lp->edges[f], p, q)});
        }
    return ok;
}

lpmap_status solve_by_flow(const lpmap_model *model, stage *work, double *phi, support *mu,
                           lpmap_error *error) {
    binary_lp lp = {.model = model};
    lp.phi = phi;
    bool fits = true;
    if (build_network(&lp) && flow_maximize(&lp.net, work, &lp.memory)) {
        move_flow_into_phi(&lp);
        add_unary_clauses(&lp);
        fits = flow_number_components(&lp.net, SPENT_CAPACITY * model->fine_cost, lp.component,
                                      &lp.memory) &&
               read_mu(&lp, mu);
    }
    fits = fits && !lp.memory.failed;
    pool_free(&lp.memory);
    return fits ? LPMAP_OK : FAIL_MEMORY(error);
}
