// The even split along an axis needs no search. Each segment is cut into slices of up to SLICE
// items, with a thread for each. Their totals form a smaller array of the same kind, on which this
// runs again, until one slice is left.
KERNEL void fold_slices(JOB_PARAMETERS, u32 pass, GLOBAL const accumulator_t *earlier,
                        GLOBAL accumulator_t *totals) {
    job_t job = JOB;
    index_t slices = length > SLICE ? (length + SLICE - 1) / SLICE : 1;
    index_t thread = thread_in_grid();
    if (thread >= segments * slices)
        return;
    index_t row = thread / stride;
    index_t index = row / slices * stride + thread % stride;
    inputs_t inputs = pass == 0 ? job.inputs : from_partials(earlier, 0);
    accumulator_t total = fold_as(row % slices, slices, inputs, segment_at(job, index));
    if (slices == 1)
        deliver(job, index, total, (pass + 1) * SLICE);
    else
        totals[thread] = total;
}
