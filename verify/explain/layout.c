#include "verify/explain/layout.h"

#include <lpmap/image.h>

#include <math.h>

enum { FEW_NODES = 8, ROUNDS = 30, MOST_CAREFUL_LINKS = 200, DIRECTIONS = 12, RINGS = 3 };

static double share_of(size_t index, size_t count) {
    return count > 1 ? (double)index / (double)(count - 1) : 0.5;
}

static double distance(point a, point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

/* A long chain winds from row to row. */
static void as_rows(point *points, size_t count, size_t across, bool winds) {
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / across,
                     column = winds && row % 2 ? across - 1 - i % across : i % across;
        points[i] = (point){share_of(column, across), share_of(row, (count + across - 1) / across)};
    }
}

static void as_circle(point *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        points[i] = (point){sin(2 * M_PI * (double)i / (double)count),
                            -cos(2 * M_PI * (double)i / (double)count)};
}

static void stretch(point *points, size_t count) {
    point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        low = (point){fmin(low.x, points[i].x), fmin(low.y, points[i].y)};
        high = (point){fmax(high.x, points[i].x), fmax(high.y, points[i].y)};
    }
    for (size_t i = 0; i < count; i++)
        points[i] = (point){high.x - low.x > 1e-9 ? (points[i].x - low.x) / (high.x - low.x) : 0.5,
                            high.y - low.y > 1e-9 ? (points[i].y - low.y) / (high.y - low.y) : 0.5};
}

/* Sets the number of factors on a shortest path to each variable, plus 1, and returns the most. */
static double count_hops(const lpmap_model *model, size_t source, double *hops, size_t *queue) {
    size_t end = 0;
    hops[queue[end++] = source] = 1;
    for (size_t next = 0; next < end; next++)
        FOR_EACH_LINK (link, model, queue[next])
            for (size_t k = 0; k < factor_arity(model, link->factor); k++) {
                const size_t other = factor_scope(model, link->factor)[k];
                if (hops[other] == 0)
                    hops[queue[end++] = other] = hops[queue[next]] + 1;
            }
    return hops[queue[end - 1]];
}

/* Moves two points, by a share of what it takes to put them at a distance. */
static void nudge(point *a, point *b, double wanted, double share) {
    const point apart = {a->x == b->x ? 1e-6 : a->x - b->x, a->y - b->y};
    const double pull = share / 2 * (1 - wanted / hypot(apart.x, apart.y));
    *a = (point){a->x - pull * apart.x, a->y - pull * apart.y};
    *b = (point){b->x + pull * apart.x, b->y + pull * apart.y};
}

/* Distances on the page come to follow distances in the graph, near ones most closely. Separate
 * parts count as a little further than the rest. */
static void relax(const lpmap_model *model, point *points, pool *memory) {
    const size_t count = model->variable_count;
    double *hops = pool_allocate(memory, count * count, sizeof *hops), most = 2;
    size_t *queue = pool_allocate(memory, count, sizeof *queue);
    if (memory->failed)
        return;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, count_hops(model, i, hops + i * count, queue) - 1);
    for (size_t round = 0; round < ROUNDS; round++) {
        const double rate = most * most * pow(0.02 / (most * most), share_of(round, ROUNDS));
        for (size_t k = 0; k < count; k++)
            for (size_t i = (k * 7919 + round * 31) % count, j = 0; j < i; j++) {
                const double wanted =
                    hops[i * count + j] > 0 ? hops[i * count + j] - 1 : fmax(2, 0.7 * most);
                nudge(&points[i], &points[j], wanted, fmin(1, rate / (wanted * wanted)));
            }
    }
    stretch(points, count);
    const double room = 0.82 / sqrt((double)count);
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < i; j++)
                if (distance(points[i], points[j]) < room)
                    nudge(&points[i], &points[j], room, 1);
}

static double distance_to_line(point at, point from, point to) {
    const point along = {to.x - from.x, to.y - from.y};
    const double share = ((at.x - from.x) * along.x + (at.y - from.y) * along.y) /
                         fmax(1e-12, along.x * along.x + along.y * along.y);
    const double within = fmin(1, fmax(0, share));
    return distance(at, (point){from.x + within * along.x, from.y + within * along.y});
}

/* From the nodes, the edges, and the hubs of the factors before this one. */
static double clearance(const lpmap_model *model, const point *points, size_t factor, point at) {
    double least = INFINITY;
    for (size_t i = 0; i < model->variable_count; i++)
        least = fmin(least, distance(at, points[i]) / 1.5);
    for (size_t f = 0; f < model->factor_count; f++) {
        const size_t *scope = factor_scope(model, f);
        if (factor_arity(model, f) == 2)
            least = fmin(least, distance_to_line(at, points[scope[0]], points[scope[1]]));
        else if (f < factor)
            least = fmin(least, distance(at, points[factor_term(model, f)]));
    }
    return least;
}

/* A hub leaves the middle of its variables until it is clear of all else, or as clear as it gets.
 */
static point place_hub(const lpmap_model *model, const point *points, size_t factor, point middle) {
    const double enough = 0.25 / sqrt((double)model->variable_count);
    point best = middle;
    double most = clearance(model, points, factor, middle);
    for (size_t ring = 1; ring <= RINGS && most < enough; ring++)
        for (size_t k = 0; k < DIRECTIONS; k++) {
            const double angle = 2 * M_PI * (double)k / DIRECTIONS,
                         radius = 0.7 * enough * (double)ring;
            const point at = {middle.x + radius * sin(angle), middle.y - radius * cos(angle)};
            const double room = fmax(fabs(at.x - 0.5), fabs(at.y - 0.5)) > 0.5
                                    ? 0
                                    : clearance(model, points, factor, at);
            best = room > most ? at : best;
            most = fmax(room, most);
        }
    return best;
}

static void place_factors(const lpmap_model *model, point *points) {
    for (size_t f = 0; f < model->factor_count; f++) {
        const size_t arity = factor_arity(model, f);
        point middle = {0, 0};
        for (size_t k = 0; k < arity; k++) {
            middle.x += points[factor_scope(model, f)[k]].x / (double)arity;
            middle.y += points[factor_scope(model, f)[k]].y / (double)arity;
        }
        const bool is_moved = arity > 2 && model->link_count <= MOST_CAREFUL_LINKS;
        points[factor_term(model, f)] = is_moved ? place_hub(model, points, f, middle) : middle;
    }
}

point *lay_out(const lpmap_model *model, pool *memory) {
    const size_t count = model->variable_count;
    size_t rows = 0, columns = 0;
    point *points = pool_allocate(memory, term_count(model), sizeof *points);
    if (!points || count == 0)
        return points;
    lpmap_grid_shape(model, &rows, &columns, NULL);
    if (columns == count && model_is_pairwise(model)) {
        as_rows(points, count, count <= FEW_NODES ? count : (size_t)ceil(sqrt(1.3 * (double)count)),
                true);
    } else if (columns > 0 && columns < count) {
        as_rows(points, count, columns, false);
    } else {
        as_circle(points, count);
        if (count > FEW_NODES && 5 * model->factor_count <= 2 * count * count)
            relax(model, points, memory);
        stretch(points, count);
    }
    place_factors(model, points);
    return memory->failed ? NULL : points;
}

double closest_nodes(const lpmap_model *model, const point *points, point frame) {
    double least = INFINITY;
    for (size_t i = 0; i < model->variable_count; i++)
        for (size_t j = 0; j < i; j++)
            least = fmin(least, hypot((points[i].x - points[j].x) * frame.x,
                                      (points[i].y - points[j].y) * frame.y));
    return least;
}
