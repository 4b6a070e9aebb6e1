/* A short name for a model's costs, which tells most other models from it. */
#include "verify/proof/checker.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

static uLong with_word(uLong sum, uint64_t bits) {
    bits = htole64(bits);
    return crc32(sum, (const Bytef *)&bits, sizeof bits);
}

/* Costs go to zlib in blocks, since a call for each would take longer than the check. */
static uLong with_costs(uLong sum, const double *costs, size_t count) {
    enum { BLOCK = 256 };
    uint64_t block[BLOCK];
    for (size_t done = 0; done < count; done += BLOCK) {
        const size_t size = min_size(BLOCK, count - done);
        for (size_t k = 0; k < size; k++) {
            const double cost = costs[done + k] + 0.0;
            memcpy(&block[k], &cost, sizeof cost);
            block[k] = htole64(block[k]);
        }
        sum = crc32_z(sum, (const Bytef *)block, size * sizeof *block);
    }
    return sum;
}

model_digest digest_of(const lpmap_model *model) {
    uLong sum = with_costs(0, &model->constant, 1);
    for (size_t i = 0; i < model->variable_count; i++)
        sum = with_costs(with_word(sum, label_count(model, i)), lpmap_unary_costs(model, i),
                         label_count(model, i));
    for (size_t f = 0; f < model->factor_count; f++) {
        const cost_table *table = factor_table(model, f);
        for (size_t k = 0; k < table->arity; k++)
            sum = with_word(sum, factor_scope(model, f)[k]);
        sum = with_costs(sum, table->values, table->value_count);
    }
    model_digest digest;
    snprintf(digest.text, sizeof digest.text, "%08lx", sum);
    return digest;
}
