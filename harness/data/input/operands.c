#include "harness/data/input/operands.h"

#include "harness/base/support.h"

#include <stdlib.h>
#include <string.h>

// Large enough to keep a device busy, and 16 MiB at most.
enum { BATCH_COUNT = 2 << 20 };

// Pages that are never touched cost nothing.
static void make_room(operands *source) {
    for (unsigned i = 0; i < source->inputs; i++)
        source->batches[i] = (number_batch){BATCH_COUNT, allocate(BATCH_COUNT, sizeof(double)),
                                            allocate(BATCH_COUNT, sizeof(double)),
                                            .missing = allocate(BATCH_COUNT, sizeof(bool))};
}

// Of two files with different types, each widens within its kind, so that no value changes.
static void widen_types(number_reader *const readers[2]) {
    if (reader_facts(readers[0])->type == reader_facts(readers[1])->type)
        return;
    for (int i = 0; i < 2; i++) {
        const input_facts *facts = reader_facts(readers[i]);
        if (!facts->undecided)
            reader_convert(readers[i], sf_type_is_float(facts->type) ? SF_F64 : SF_I64);
    }
}

sf_status operands_open(operands *source, const input_request *requests, unsigned inputs,
                        bool keeps_indices) {
    *source = (operands){.inputs = inputs, .keeps_indices = keeps_indices};
    input_request first = requests[0];
    input_request second = requests[inputs - 1];
    first.counts_rows = second.counts_rows = keeps_indices || inputs == 2;
    if (inputs == 2 && strcmp(first.path, second.path) == 0) {
        SF_TRY(share_input(&first, &source->shared));
        second.copy = first.copy;
        second.is_repeat = true;
    }
    SF_TRY(reader_open(&first, &source->readers[0]));
    make_room(source);
    if (inputs == 1)
        return SF_OK;
    SF_TRY(reader_open(&second, &source->readers[1]));
    widen_types(source->readers);
    const input_facts *one = reader_facts(source->readers[0]);
    const input_facts *other = reader_facts(source->readers[1]);
    if (one->shape && other->shape && strcmp(one->shape, other->shape) != 0 &&
        (strchr(one->shape, 'x') || strchr(other->shape, 'x')))
        return sf_fail(SF_INVALID,
                       "the inputs differ in shape: %s is %s, and %s is %s; --column all reads "
                       "both flat",
                       one->name, one->shape, other->name, other->shape);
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
        free(source->batches[i].missing);
        free(source->remainders[i]);
    }
    source_close(&source->shared);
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
    source->total_count += part.count;
    source->type = part.type;
    source->is_last = source->recipe.count == 0;
    return SF_OK;
}

// Cuts each integer that f64 cannot hold in two of its own sign, so that an infinite partner gives
// no NaN. The remainders join the batch's further pairs.
static void split_integers(operands *source, unsigned input) {
    number_batch *batch = &source->batches[input];
    const double *partners = source->as_f64[1 - input];
    for (size_t i = 0; i < batch->count; i++) {
        int64_t integer = ((const int64_t *)batch->elements)[i];
        if ((__int128)batch->as_f64[i] == integer)
            continue;
        for (unsigned side = 0; side < 2 && !source->remainders[side]; side++)
            source->remainders[side] = allocate(2 * BATCH_COUNT, sizeof(double));
        int64_t remainder = integer % (1 << 11);
        batch->as_f64[i] = (double)(integer - remainder);
        source->remainders[input][source->remainder_count] = (double)remainder;
        source->remainders[1 - input][source->remainder_count++] = partners[i];
        source->was_split[input] = true;
    }
}

static sf_status read_as_f64(operands *source) {
    for (unsigned i = 0; i < source->inputs; i++) {
        number_batch *batch = &source->batches[i];
        if (batch->type == SF_F64 && source->was_split[i])
            return sf_fail(SF_INVALID,
                           "%s starts with integers that f64 cannot hold, and has fractions "
                           "later; give --type f64 to have them rounded",
                           reader_facts(source->readers[i])->name);
        for (size_t k = 0; batch->type == SF_I64 && !batch->undecided && k < batch->count; k++)
            batch->as_f64[k] = (double)((const int64_t *)batch->elements)[k];
        source->as_f64[i] = batch->type == SF_F64 ? batch->elements : batch->as_f64;
    }
    for (unsigned i = 0; source->inputs == 2 && i < 2; i++)
        if (source->batches[i].type == SF_I64)
            split_integers(source, i);
    return SF_OK;
}

static void move_value(number_batch *batch, size_t bytes, size_t from, size_t to) {
    memmove((char *)batch->elements + to * bytes, (char *)batch->elements + from * bytes, bytes);
    if (batch->undecided)
        batch->as_f64[to] = batch->as_f64[from];
}

// Where one input lacks a value, the other loses its own.
static void drop_missing(number_batch *batches, unsigned inputs) {
    for (unsigned input = 0; input < inputs; input++) {
        number_batch *batch = &batches[input];
        size_t bytes = sf_type_bytes(batch->type);
        size_t kept = 0;
        for (size_t i = 0; i < batch->count; i++)
            if (!batches[0].missing[i] && !batches[inputs - 1].missing[i])
                move_value(batch, bytes, i, kept++);
        batch->count = kept;
    }
}

// Keeps every index but for a shift by `leading`: a gap repeats the value before it, and a repeat
// never wins a search for the first of equals. Returns how many values were there.
static size_t fill_missing(gap_filler *filler, number_batch *batch) {
    size_t bytes = sf_type_bytes(batch->type);
    size_t kept = 0;
    size_t present = 0;
    if (batch->type == SF_F64) // it may have been an i64 until now
        filler->latest.f64 = filler->latest_as_f64;
    for (size_t i = 0; i < batch->count; i++) {
        if (!batch->missing[i]) {
            memcpy(&filler->latest, (char *)batch->elements + i * bytes, bytes);
            filler->latest_as_f64 = batch->undecided ? batch->as_f64[i] : filler->latest.f64;
            filler->has_value = true;
            present++;
        }
        filler->leading += !filler->has_value;
        if (!filler->has_value)
            continue;
        if (batch->undecided)
            batch->as_f64[kept] = filler->latest_as_f64;
        memcpy((char *)batch->elements + kept++ * bytes, &filler->latest, bytes);
    }
    batch->count = kept;
    return present;
}

static void leave_out_missing(operands *source) {
    bool skips_missing = reader_skips_missing(source->readers[0]) && !source->keeps_gaps;
    if (skips_missing && source->keeps_indices) {
        source->total_count += fill_missing(&source->gaps, source->batches);
        return;
    }
    if (skips_missing)
        drop_missing(source->batches, source->inputs);
    source->total_count += source->batches->count;
}

static sf_status read_next(operands *source) {
    number_batch *batches = source->batches;
    number_batch *last = &batches[source->inputs - 1];
    for (unsigned i = 0; i < source->inputs; i++)
        SF_TRY(reader_next(source->readers[i], &batches[i]));
    if (batches->count != last->count)
        return sf_fail(SF_INVALID, "the inputs differ in length: %s ends first",
                       reader_facts(source->readers[last->count < batches->count])->name);
    source->is_last = batches->count < batches->capacity;
    leave_out_missing(source);
    source->count = batches->count;
    source->remainder_count = 0;
    source->type = last->type == SF_F64 ? SF_F64 : batches->type;
    source->may_turn_f64 =
        source->type == SF_I64 && !source->is_last && (batches->undecided || last->undecided);
    if (source->type == SF_F64 || source->may_turn_f64)
        SF_TRY(read_as_f64(source));
    for (unsigned i = 0; i < source->inputs; i++)
        source->elements[i] = source->type == SF_F64 ? source->as_f64[i] : batches[i].elements;
    return SF_OK;
}

sf_status operands_next(operands *source) {
    return source->readers[0] ? read_next(source) : generate_next(source);
}
