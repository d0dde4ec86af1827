#include "harness/data/input/collect.h"

#include "harness/base/support.h"
#include "kernels/runtime/team.h"

#include <math.h>

enum { BATCH_COUNT = 4096 };

static sf_status fail_on_limit(const input_facts *facts, uint64_t most) {
    return sf_fail(SF_INVALID, "%s has more numbers than the limit of 2^%u", facts->name,
                   sf_tree_depth(most));
}

// The room grows with what has come, since a header in a pipe may promise anything.
static sf_status make_room(const input_facts *facts, uint64_t *capacity, number_list *numbers) {
    if (numbers->count + BATCH_COUNT <= *capacity)
        return SF_OK;
    uint64_t bytes = sf_type_bytes(numbers->type);
    if ((facts->knows_count ? facts->count : numbers->count) >
        sf_host_topology()->memory_bytes / 2 / bytes)
        return sf_fail(SF_NO_MEMORY, "%s has more numbers than fit in memory", facts->name);
    *capacity += *capacity / 4 + BATCH_COUNT;
    numbers->elements = reallocate(numbers->elements, *capacity * bytes);
    return SF_OK;
}

// An i64 forgets the sign of -0, which it needs if it turns into f64.
static void keep_negative_zeros(const number_batch *batch, uint64_t first, GArray *zeros) {
    for (size_t i = 0; i < batch->count; i++)
        if (batch->as_f64[i] == 0 && signbit(batch->as_f64[i]))
            g_array_append_val(zeros, (uint64_t){first + i});
}

static void widen_to_f64(const GArray *zeros, number_list *numbers) {
    any_element *elements = numbers->elements;
    for (uint64_t i = 0; i < numbers->count; i++)
        elements[i].f64 = (double)elements[i].i64;
    for (size_t i = 0; i < zeros->len; i++)
        elements[g_array_index(zeros, uint64_t, i)].f64 = -0.0;
    numbers->type = SF_F64;
}

static void fill_gaps(const number_batch *batch, int64_t for_missing) {
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->missing[i] && batch->type == SF_I32)
            ((int32_t *)batch->elements)[i] = (int32_t)for_missing;
        else if (batch->missing[i] && batch->type == SF_I64)
            ((int64_t *)batch->elements)[i] = for_missing;
    }
}

sf_status collect_numbers(number_reader *reader, uint64_t most, int64_t for_missing,
                          number_list *numbers) {
    const input_facts *facts = reader_facts(reader);
    *numbers = (number_list){.type = facts->type};
    if (facts->knows_count && facts->count > most)
        return fail_on_limit(facts, most);
    uint64_t capacity = 0;
    g_autoptr(GArray) negative_zeros = g_array_new(false, false, sizeof(uint64_t));
    double as_f64[BATCH_COUNT];
    bool missing[BATCH_COUNT];
    number_batch batch = {.capacity = BATCH_COUNT, .as_f64 = as_f64, .missing = missing};
    do {
        SF_TRY(make_room(facts, &capacity, numbers));
        batch.elements = (char *)numbers->elements + numbers->count * sf_type_bytes(numbers->type);
        SF_TRY(reader_next(reader, &batch));
        if (batch.count > most - numbers->count)
            return fail_on_limit(facts, most);
        if (reader_skips_missing(reader))
            fill_gaps(&batch, for_missing);
        if (batch.undecided)
            keep_negative_zeros(&batch, numbers->count, negative_zeros);
        else if (batch.type != numbers->type)
            widen_to_f64(negative_zeros, numbers);
        numbers->count += batch.count;
    } while (batch.count == batch.capacity);
    return SF_OK;
}
