#include "reduce/reference.h"

#include "kernels/runtime/team.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int64_t integer_at(sf_type type, const void *elements, uint64_t index) {
    return type == SF_I32 ? ((const int32_t *)elements)[index] : ((const int64_t *)elements)[index];
}

static sf_value value_at(sf_type type, const void *elements, uint64_t index) {
    if (type == SF_F32)
        return (sf_value){type, .real = ((const float *)elements)[index]};
    if (type == SF_F64)
        return (sf_value){type, .real = ((const double *)elements)[index]};
    return (sf_value){SF_I64, .integer = integer_at(type, elements, index)};
}

static bool is_below(sf_value left, sf_value right, bool orders_zeros) {
    return left.integer < right.integer || left.real < right.real ||
           (orders_zeros && left.real == right.real && signbit(left.real) && !signbit(right.real));
}

static bool gives_index(const sf_operator *op) { return strstr(op->name, "arg"); }

static bool wants_largest(const sf_operator *op) { return strstr(op->name, "max"); }

// Takes more elements, which come after those so far. The first has this index.
static void consider(sf_running_reference *running, const void *elements, uint64_t count,
                     uint64_t first_index) {
    sf_type type = running->op->type;
    bool largest = wants_largest(running->op);
    bool orders_zeros = !gives_index(running->op);
    sf_value best = running->best;
    for (uint64_t index = 0; index < count && !isnan(best.real); index++) {
        sf_value value = value_at(type, elements, index);
        if (first_index + index == 0 || isnan(value.real) ||
            (largest ? is_below(best, value, orders_zeros) : is_below(value, best, orders_zeros))) {
            best = value;
            running->best_index = first_index + index;
        }
    }
    running->best = best;
}

#define COUNT_WORSE(element_t, bar)                                                                \
    _Pragma("omp simd reduction(+ : worse)") for (unsigned item = 0; item < STRIP; item++)         \
        worse += largest ? ((const element_t *)strip)[item] < (element_t)(bar)                     \
                         : ((const element_t *)strip)[item] > (element_t)(bar)

enum { STRIP = 256 };

SF_FOR_EACH_VECTOR_UNIT
static bool are_all_worse(sf_type type, const void *strip, bool largest, sf_value than) {
    unsigned worse = 0;
    if (type == SF_F32) {
        COUNT_WORSE(float, than.real);
    } else if (type == SF_F64) {
        COUNT_WORSE(double, than.real);
    } else if (type == SF_I32) {
        COUNT_WORSE(int32_t, than.integer);
    } else {
        COUNT_WORSE(int64_t, than.integer);
    }
    return worse == STRIP;
}

// A strip cannot hold the winner if it is all worse than the best so far, or than the last element.
static void search(sf_running_reference *running, const char *elements, uint64_t count) {
    sf_type type = running->op->type;
    bool largest = wants_largest(running->op);
    for (uint64_t start = 0; start < count && !isnan(running->best.real); start += STRIP) {
        const char *strip = elements + start * sf_type_bytes(type);
        if (start + STRIP <= count && running->count + start > 0 &&
            (are_all_worse(type, strip, largest, running->best) ||
             are_all_worse(type, strip, largest, value_at(type, elements, count - 1))))
            continue;
        consider(running, strip, sf_least(STRIP, count - start), running->count + start);
    }
}

static void add_wrapping(sf_running_reference *running, __int128 term) {
    if (__builtin_add_overflow(running->sum, term, &running->sum))
        running->wraps += term < 0 ? -1 : 1;
}

static void add_integers(sf_running_reference *running, const void *elements, const void *partners,
                         uint64_t count) {
    sf_type type = running->op->type;
    if (partners)
        for (uint64_t index = 0; index < count; index++)
            add_wrapping(running, (__int128)integer_at(type, elements, index) *
                                      integer_at(type, partners, index));
    else // in halves, whose sums fit 64 bits
        for (uint64_t start = 0; start < count; start += INT32_MAX) {
            int64_t lower = 0, upper = 0;
            for (uint64_t index = start, end = sf_least(count, start + INT32_MAX); index < end;
                 index++) {
                lower += (uint32_t)integer_at(type, elements, index);
                upper += integer_at(type, elements, index) >> 32;
            }
            add_wrapping(running, (__int128)upper * (INT64_C(1) << 32) + lower);
        }
}

static void add_serially(sf_running_reference *running, const void *elements, const void *partners,
                         uint64_t count) {
    const sf_operator *op = running->op;
    if (op->needs_elements)
        search(running, elements, count);
    else if (sf_type_is_float(op->type))
        sf_reference_add_terms(&running->terms, op->type, elements, partners, count);
    else
        add_integers(running, elements, partners, count);
    running->count += count;
}

typedef struct {
    const char *elements, *partners;
    uint64_t count, part_count;
    sf_running_reference *parts;
} shared_work;

static void add_part(void *context, uint64_t part) {
    const shared_work *work = context;
    uint64_t begin = work->count * part / work->part_count;
    uint64_t offset = begin * work->parts[part].op->element_bytes;
    add_serially(&work->parts[part], work->elements + offset,
                 work->partners ? work->partners + offset : NULL,
                 work->count * (part + 1) / work->part_count - begin);
}

static void append_part(sf_running_reference *running, const sf_running_reference *part,
                        const char *elements) {
    if (running->count == 0) {
        *running = *part;
        return;
    }
    if (running->op->needs_elements)
        consider(running, elements + part->best_index * part->op->element_bytes, 1,
                 running->count + part->best_index);
    if (running->op->rounds)
        sf_reference_merge_terms(&running->terms, &part->terms);
    add_wrapping(running, part->sum);
    running->wraps += part->wraps;
    running->count += part->count;
}

void sf_running_reference_add(sf_running_reference *running, const void *elements,
                              const void *partners, uint64_t count) {
    enum { SHORTEST_PART = 128 << 10 };
    shared_work work = {elements, running->op->inputs == 2 ? partners : NULL, count,
                        .part_count = sf_least(count / SHORTEST_PART, sf_team_size())};
    work.parts = work.part_count > 1 ? calloc(work.part_count, sizeof *work.parts) : NULL;
    if (!work.parts) {
        add_serially(running, elements, work.partners, count);
        return;
    }
    for (uint64_t part = 0; part < work.part_count; part++)
        work.parts[part].op = running->op;
    sf_team_run(add_part, &work, work.part_count, count * running->op->element_bytes);
    for (uint64_t part = 0, before = running->count; part < work.part_count; part++)
        append_part(running, &work.parts[part],
                    work.elements + (running->count - before) * running->op->element_bytes);
    free(work.parts);
}

sf_reference sf_running_reference_result(const sf_running_reference *running) {
    const sf_operator *op = running->op;
    if (gives_index(op))
        return (sf_reference){running->count > 0,
                              .value = {SF_I64, .integer = (int64_t)running->best_index}};
    if (op->needs_elements)
        return (sf_reference){running->count > 0, running->best, .is_element = true};
    if (!sf_type_is_float(op->type))
        return (sf_reference){!running->wraps && running->sum >= INT64_MIN &&
                                  running->sum <= INT64_MAX,
                              .value = {SF_I64, .integer = (int64_t)running->sum}};
    sf_reference_sum sum = sf_reference_round(&running->terms, op->type);
    return (sf_reference){
        true,           {op->type, .real = sum.precise},      sum.magnitude,
        sum.all_finite, op->inputs == 2 ? running->count : 0, .rounded = sum.rounded};
}

sf_reference sf_reference_of(const sf_operator *op, const void *elements, const void *partners,
                             uint64_t count) {
    sf_running_reference running = {.op = op};
    sf_running_reference_add(&running, elements, partners, count);
    return sf_running_reference_result(&running);
}

// Each rounding on an element's way to the total scales it by at most 1 + u, so the total is off by
// at most ((1 + u)^depth - 1) times the magnitude. The reference's own rounding adds one step. So
// does a product, which may also lose a subnormal's last bit.
static long double error_bound(const sf_reference *reference, uint64_t depth) {
    if (reference->magnitude == 0)
        return 0;
    bool is_f32 = reference->value.type == SF_F32;
    double steps = (double)(depth + 1 + (reference->products > 0));
    return expm1(steps * log1p((is_f32 ? FLT_EPSILON : DBL_EPSILON) / 2)) * reference->magnitude +
           (double)reference->products * (is_f32 ? FLT_TRUE_MIN : DBL_TRUE_MIN);
}

sf_judgement sf_reference_judge(const sf_reference *reference, sf_value value, uint64_t depth) {
    const sf_value *expected = &reference->value;
    if (!reference->exists || value.type != expected->type)
        return (sf_judgement){.right = false};
    if (!sf_type_is_float(value.type))
        return (sf_judgement){.right = value.integer == expected->integer,
                              .error = fabs((double)((__int128)value.integer - expected->integer))};
    if (!isfinite(expected->real) || !isfinite(value.real))
        return (sf_judgement){.right = value.real == expected->real ||
                                       (isnan(value.real) && isnan(expected->real))};
    if (reference->is_element && !signbit(value.real) != !signbit(expected->real))
        return (sf_judgement){.right = false};
    long double error = fabsl((long double)value.real - expected->real);
    if (depth == 0 && reference->magnitude > 0)
        return (sf_judgement){value.real == reference->rounded, (double)error,
                              fabs(reference->rounded - expected->real)};
    long double bound = error_bound(reference, depth);
    return (sf_judgement){error <= bound, (double)error, (double)bound};
}
