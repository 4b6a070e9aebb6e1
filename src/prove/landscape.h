/* A problem in doubles and flat tables, for searches that move one labeling about in it. */
#ifndef LPMAP_PROVE_LANDSCAPE_H
#define LPMAP_PROVE_LANDSCAPE_H

#include "prove/problem.h"

typedef struct land_term {
    size_t arity, size;
    const size_t *variables, *strides;
    double *costs;
    const table *exact;
} land_term;

/* A term, as one of its variables sees it. */
typedef struct land_link {
    size_t term, stride;
} land_link;

typedef struct landscape {
    size_t variable_count, term_count;
    size_t *first_label, *first_link; /* by variable, and one more */
    land_term *terms;                 /* the variables' own come first */
    land_link *links;
    pool memory;
} landscape;

/* No variable of the problem may be gone. Free the memory after a failure too. */
bool landscape_init(landscape *self, const problem *source);

size_t land_entry(const land_term *term, const size_t *labels);
double land_energy(const landscape *self, const size_t *labels);

static inline size_t land_labels(const landscape *self, size_t variable) {
    return self->first_label[variable + 1] - self->first_label[variable];
}

#define FOR_EACH_LAND_LINK(link, self, variable)                                                   \
    for (const land_link *link = (self)->links + (self)->first_link[variable];                     \
         link < (self)->links + (self)->first_link[(variable) + 1]; link++)

#endif
