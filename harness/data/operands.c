#include "harness/data/operands.h"

#include "harness/base/support.h"

#include <stdlib.h>
#include <string.h>

// Large enough to keep a device busy, and 16 MiB at most.
enum { BATCH_COUNT = 2 << 20 };

static void make_room(operands *source) {
    for (unsigned i = 0; i < source->inputs; i++)
        source->batches[i] = (number_batch){BATCH_COUNT, allocate(BATCH_COUNT, sizeof(double)),
                                            .as_f64 = allocate(BATCH_COUNT, sizeof(double))};
}

// Two files of different types meet in the wide one of their kind, or else in f64.
static void agree_on_type(number_reader *const readers[2]) {
    sf_type one = reader_facts(readers[0])->type;
    sf_type other = reader_facts(readers[1])->type;
    bool has_float = sf_type_is_float(one) || sf_type_is_float(other);
    for (int i = 0; i < 2 && one != other; i++)
        if (has_float || !reader_facts(readers[i])->undecided)
            reader_convert(readers[i], has_float ? SF_F64 : SF_I64);
}

sf_status operands_open(operands *source, char *const *paths, unsigned inputs,
                        const sf_type *wanted) {
    *source = (operands){.inputs = inputs};
    if (inputs == 2 && strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
        return sf_fail(SF_INVALID, "the two inputs cannot both come from standard input");
    for (unsigned i = 0; i < inputs; i++)
        SF_TRY(reader_open(paths[i], wanted, &source->readers[i]));
    make_room(source);
    if (inputs == 1)
        return SF_OK;
    agree_on_type(source->readers);
    const input_facts *one = reader_facts(source->readers[0]);
    const input_facts *other = reader_facts(source->readers[1]);
    if (one->knows_count && other->knows_count && one->count != other->count)
        return sf_fail(SF_INVALID,
                       "the inputs differ in length: %s has %llu numbers, and %s has %llu",
                       one->name, (unsigned long long)one->count, other->name,
                       (unsigned long long)other->count);
    return SF_OK;
}

sf_status operands_generate(operands *source, sf_device *host, sf_recipe recipe, unsigned inputs) {
    *source = (operands){inputs, .recipe = recipe, .host = host};
    make_room(source);
    return sf_recipe_check(&recipe);
}

void operands_close(operands *source) {
    for (unsigned i = 0; i < source->inputs; i++) {
        reader_close(source->readers[i]);
        free(source->batches[i].elements);
        free(source->batches[i].as_f64);
    }
}

static sf_status generate_next(operands *source) {
    sf_recipe part = source->recipe;
    part.count = part.count < BATCH_COUNT ? part.count : BATCH_COUNT;
    for (unsigned i = 0; i < source->inputs; i++, part.seed++) {
        sf_buffer room;
        source->elements[i] = source->batches[i].elements;
        SF_TRY(sf_buffer_wrap(source->host, source->batches[i].elements,
                              BATCH_COUNT * sizeof(double), &room));
        SF_TRY(sf_generate(&part, &room));
    }
    source->recipe.first += part.count;
    source->recipe.count -= part.count;
    source->count = part.count;
    source->type = part.type;
    source->is_last = source->recipe.count == 0;
    return SF_OK;
}

static const void *reading_as_f64(operands *source, number_batch *batch) {
    if (batch->type == SF_F64)
        return batch->elements;
    for (size_t i = 0; !batch->undecided && i < batch->count; i++) {
        int64_t integer = ((const int64_t *)batch->elements)[i];
        batch->as_f64[i] = (double)integer;
        source->has_rounded_integer |= (__int128)batch->as_f64[i] != integer;
    }
    return batch->as_f64;
}

static sf_status read_next(operands *source) {
    number_batch *batches = source->batches;
    number_batch *last = &batches[source->inputs - 1];
    for (unsigned i = 0; i < source->inputs; i++)
        SF_TRY(reader_next(source->readers[i], &batches[i]));
    if (batches->count != last->count)
        return sf_fail(SF_INVALID, "the inputs differ in length: %s ends first",
                       reader_facts(source->readers[last->count < batches->count])->name);
    source->count = batches->count;
    source->is_last = batches->count < batches->capacity;
    source->type = last->type == SF_F64 ? SF_F64 : batches->type;
    source->may_turn_f64 =
        source->type == SF_I64 && !source->is_last && (batches->undecided || last->undecided);
    for (unsigned i = 0; i < source->inputs; i++) {
        if (source->type == SF_F64 || source->may_turn_f64)
            source->as_f64[i] = reading_as_f64(source, &batches[i]);
        source->elements[i] = source->type == SF_F64 ? source->as_f64[i] : batches[i].elements;
    }
    if (source->type == SF_F64 && source->has_rounded_integer)
        return sf_fail(SF_INVALID,
                       "one input has fractions, and the other an integer that f64 cannot hold");
    return SF_OK;
}

sf_status operands_next(operands *source) {
    return source->readers[0] ? read_next(source) : generate_next(source);
}
