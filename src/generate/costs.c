/* Edge costs. They use no libm function that rounds, so a seed means the same on every machine. */
#include "generate/families.h"

#include <math.h>

bool costs_are_binary(lpmap_cost_family family) {
    return family == LPMAP_COSTS_ISING || family == LPMAP_COSTS_SPIN_GLASS;
}

bool costs_are_shared(lpmap_cost_family family) {
    return family == LPMAP_COSTS_POTTS || family == LPMAP_COSTS_TRUNCATED_LINEAR ||
           family == LPMAP_COSTS_TRUNCATED_QUADRATIC;
}

/* The first row and column are free. Every other entry is the one that would make its 2 by 2 square
 * modular, less a random amount; the first ones are raised so that the diagonal stays cheap. */
static void draw_submodular(double weight, rng *random, size_t rows, size_t columns,
                            double *costs) {
    const double across = weight / (double)columns, down = weight / (double)rows;
    const double dip = 4 * weight / (double)(rows * columns);
    for (size_t a = 0; a < rows; a++)
        for (size_t b = 0; b < columns; b++) {
            double *entry = &costs[a * columns + b];
            const double draw = random_unit(random);
            if (a == 0)
                *entry = b == 0 ? 0 : entry[-1] + 2 * across * draw;
            else if (b == 0)
                *entry = *(entry - columns) + 2 * down * draw;
            else
                *entry = entry[-1] + *(entry - columns) - *(entry - columns - 1) -
                         dip * (0.01 + 0.99 * draw);
        }
}

/* In units of the coupling. `strength` is drawn once an edge. */
static double unit_cost(const lpmap_recipe *recipe, rng *random, double strength, double distance) {
    switch (recipe->costs) {
    case LPMAP_COSTS_POTTS:
        return distance > 0;
    case LPMAP_COSTS_TRUNCATED_LINEAR:
        return fmin(distance, recipe->truncation);
    case LPMAP_COSTS_TRUNCATED_QUADRATIC:
        return fmin(distance * distance, recipe->truncation);
    case LPMAP_COSTS_ISING:
        return distance > 0 ? strength : 0;
    case LPMAP_COSTS_SPIN_GLASS:
        return distance > 0 ? 1 - 2 * strength : 2 * strength - 1;
    default:
        return random_unit(random);
    }
}

void draw_costs(const lpmap_recipe *recipe, rng *random, size_t rows, size_t columns,
                double *costs) {
    if (recipe->costs == LPMAP_COSTS_SUBMODULAR) {
        draw_submodular(recipe->coupling, random, rows, columns, costs);
        return;
    }
    const double strength = random_unit(random);
    for (size_t a = 0; a < rows; a++)
        for (size_t b = 0; b < columns; b++)
            costs[a * columns + b] =
                recipe->coupling * unit_cost(recipe, random, strength, fabs((double)a - (double)b));
}
