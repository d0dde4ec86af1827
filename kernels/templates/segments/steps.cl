// The work on segments as one row of steps: the elements of a segment, then a step that ends it,
// then the next segment. Steps count empty segments too, which elements alone would not.
#define SHARE ((index_t)GROUP_SIZE * STEPS)

FUNCTION index_t first_step(job_t job, index_t index) { return job.offsets[index] + index; }
FUNCTION index_t last_step(job_t job, index_t index) { return job.offsets[index + 1] + index; }

// The segment of a step, which is known to be from `low` to `high`.
FUNCTION index_t segment_of(job_t job, index_t step, index_t low, index_t high) {
    while (low < high) {
        index_t middle = (low + high) / 2;
        if (last_step(job, middle) < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Those elements of a segment that are among the steps from `begin` to `end`.
FUNCTION accumulator_t fold_steps(job_t job, index_t index, index_t begin, index_t end, u32 step) {
    segment_t segment = segment_at(job, index);
    index_t first = first_step(job, index);
    part_t part = {begin > first ? begin - first : 0, smaller(end - first, segment.length), step};
    return fold_part(job.inputs, segment, part);
}

// The first launch finds the segment in which each group's share of the steps begins.
KERNEL void find_shares(JOB_PARAMETERS, GLOBAL u32 *firsts, index_t shares) {
    job_t job = JOB;
    index_t thread = thread_in_grid();
    check_offset(job, thread);
    if (thread <= shares)
        firsts[thread] = (u32)segment_of(job, thread * SHARE, 0, segments);
}
