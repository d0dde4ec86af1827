// What every strategy needs: where a segment lies, how to fold a part of it, and where its result
// goes.
#ifdef HAS_NO_STATUS
typedef outcome_t result_t;
#define VALUE_OF(outcome) (outcome)
#elif defined(RESULTS_ARE_REAL)
typedef element_t result_t;
#define VALUE_OF(outcome) (outcome).value.real
#else
typedef i64 result_t;
#define VALUE_OF(outcome) (outcome).value.integer
#endif

typedef struct {
    inputs_t inputs;
    index_t segments;
    GLOBAL const u64 *offsets; // if `stride` is 0
    index_t length, stride;    // along an axis
    GLOBAL result_t *results;
    GLOBAL i32 *faults;
} job_t;

#define JOB_PARAMETERS                                                                             \
    INPUT_PARAMETERS, index_t segments, GLOBAL const u64 *offsets, index_t first_offset,           \
        index_t length, index_t stride, GLOBAL result_t *results, index_t first_result,            \
        GLOBAL i32 *faults
#define JOB                                                                                        \
    { INPUTS, segments, offsets + first_offset, length, stride, results + first_result, faults }

#define thread_in_grid() (group_id() * GROUP_SIZE + thread_id())

typedef struct {
    index_t begin, length, stride;
} segment_t;

// Along an axis, `stride` segments stand side by side, like the columns of a matrix.
FUNCTION segment_t segment_at(job_t job, index_t index) {
    segment_t segment = {index * job.length, job.length, 1};
    if (job.stride == 0) {
        segment.begin = job.offsets[index];
        segment.length = job.offsets[index + 1] - segment.begin;
    } else if (job.stride > 1) {
        segment.begin = (index - index % job.stride) * job.length + index % job.stride;
        segment.stride = job.stride;
    }
    return segment;
}

// Some of a segment's items, counted from its start.
typedef struct {
    index_t from, to, step;
} part_t;

// Neighbouring threads of a GPU should read neighbouring items. If the order matters, or on a CPU,
// each takes a stretch of its own.
#if COMMUTATIVE && !defined(ON_CPU)
#define SIDE_BY_SIDE 1
#else
#define SIDE_BY_SIDE 0
#endif

FUNCTION part_t part_for(index_t taker, index_t takers, index_t length) {
    index_t each = (length + takers - 1) / takers;
    part_t interleaved = {taker, length, takers};
    part_t stretch = {taker * each, smaller(taker * each + each, length), 1};
    return SIDE_BY_SIDE ? interleaved : stretch;
}

FUNCTION accumulator_t fold_items(inputs_t inputs, segment_t segment, part_t part) {
    accumulator_t total = identity();
    for (index_t item = part.from; item < part.to; item += part.step) {
        index_t at = segment.begin + item * segment.stride;
        if (inputs.first_pass)
            total = combine(total, LIFT(inputs, inputs.elements[at], inputs.partners[at], item));
        else
            total = combine(total, inputs.partials[at]);
    }
    return total;
}

FUNCTION accumulator_t fold_part(inputs_t inputs, segment_t segment, part_t part) {
    RETURN_FOLDED(fold_items, inputs, segment, part);
}

// One of `takers` equal parts.
FUNCTION accumulator_t fold_as(index_t taker, index_t takers, inputs_t inputs, segment_t segment) {
    return fold_part(inputs, segment, part_for(taker, takers, segment.length));
}

// `depth` is the longest chain of roundings behind the total.
FUNCTION void deliver(job_t job, index_t index, accumulator_t total, u64 depth) {
    outcome_t outcome = finish(total, depth);
    job.results[index] = VALUE_OF(outcome);
#ifndef HAS_NO_STATUS
    bool lacks_elements = NEEDS_ELEMENTS ? segment_at(job, index).length == 0 : false;
    if (outcome.status != OUTCOME_FINE || lacks_elements)
        note_fault(job.faults, NO_RESULT, index);
#endif
}

// A thread for each offset but the last. It comes first, so that the strategies can trust them.
FUNCTION void check_offset(job_t job, index_t index) {
    if (index == 0 && job.offsets[0] != 0)
        note_fault(job.faults, BAD_OFFSET, 0);
    if (index < job.segments &&
        (job.offsets[index + 1] < job.offsets[index] || job.offsets[index + 1] > job.inputs.count))
        note_fault(job.faults, BAD_OFFSET, index);
}

KERNEL void check_offsets(JOB_PARAMETERS) {
    job_t job = JOB;
    check_offset(job, thread_in_grid());
}
