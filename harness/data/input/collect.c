#include "harness/data/input/collect.h"

#include "harness/base/support.h"
#include "kernels/runtime/team.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_COUNT = 4096 };

typedef struct {
    const input_facts *facts;
    number_list *numbers;
    uint64_t capacity;
    int64_t for_missing;
    // A bit per element: an i64 forgets the sign of -0, which it needs if it turns into f64.
    unsigned char *negative;
} collection;

static sf_status fail_on_limit(const input_facts *facts, uint64_t most) {
    return sf_fail(SF_INVALID, "%s has more numbers than the limit of 2^%u", facts->name,
                   sf_tree_depth(most));
}

// The room grows with what has come, since a header in a pipe may promise anything.
static sf_status make_room(collection *list) {
    const input_facts *facts = list->facts;
    number_list *numbers = list->numbers;
    if (numbers->count + BATCH_COUNT <= list->capacity)
        return SF_OK;
    uint64_t bytes = sf_type_bytes(numbers->type);
    if ((facts->knows_count ? facts->count : numbers->count) >
        sf_host_topology()->memory_bytes / 2 / bytes)
        return sf_fail(SF_NO_MEMORY, "%s has more numbers than fit in memory", facts->name);
    list->capacity += list->capacity / 4 + BATCH_COUNT;
    numbers->elements = reallocate(numbers->elements, list->capacity * bytes);
    if (facts->undecided)
        list->negative = reallocate(list->negative, list->capacity / 8 + 1);
    return SF_OK;
}

static void keep_signs(const collection *list, const number_batch *batch) {
    unsigned char *negative = list->negative + list->numbers->count / 8;
    memset(negative, 0, sf_divide_up(batch->count, 8));
    for (size_t i = 0; i < batch->count; i++)
        negative[i / 8] |= (signbit(batch->as_f64[i]) != 0) << i % 8;
}

static void widen_to_f64(const collection *list) {
    number_list *numbers = list->numbers;
    for (uint64_t i = 0; i < numbers->count; i++) {
        double real = copysign((double)((const int64_t *)numbers->elements)[i],
                               list->negative[i / 8] >> i % 8 & 1 ? -1 : 1);
        memcpy((char *)numbers->elements + i * sizeof real, &real, sizeof real);
    }
    numbers->type = SF_F64;
}

static void fill_gaps(const collection *list, const number_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        if (batch->missing[i] && batch->type == SF_I32)
            ((int32_t *)batch->elements)[i] = (int32_t)list->for_missing;
        else if (batch->missing[i] && batch->type == SF_I64)
            ((int64_t *)batch->elements)[i] = list->for_missing;
    }
}

static sf_status collect(number_reader *reader, uint64_t most, collection *list) {
    number_list *numbers = list->numbers;
    double as_f64[BATCH_COUNT];
    bool missing[BATCH_COUNT];
    number_batch batch = {.capacity = BATCH_COUNT, .as_f64 = as_f64, .missing = missing};
    do {
        SF_TRY(make_room(list));
        batch.elements = (char *)numbers->elements + numbers->count * sf_type_bytes(numbers->type);
        SF_TRY(reader_next(reader, &batch));
        if (batch.count > most - numbers->count)
            return fail_on_limit(list->facts, most);
        if (reader_skips_missing(reader))
            fill_gaps(list, &batch);
        if (list->negative && batch.undecided)
            keep_signs(list, &batch);
        else if (list->negative && batch.type != numbers->type)
            widen_to_f64(list);
        numbers->count += batch.count;
    } while (batch.count == batch.capacity);
    return SF_OK;
}

sf_status collect_numbers(number_reader *reader, uint64_t most, int64_t for_missing,
                          number_list *numbers) {
    collection list = {
        .facts = reader_facts(reader), .numbers = numbers, .for_missing = for_missing};
    *numbers = (number_list){.type = list.facts->type};
    if (list.facts->knows_count && list.facts->count > most)
        return fail_on_limit(list.facts, most);
    sf_status status = collect(reader, most, &list);
    free(list.negative);
    return status;
}
