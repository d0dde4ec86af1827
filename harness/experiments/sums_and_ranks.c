#include "harness/experiments/sums_and_ranks.h"

double sum_or_list_bytes_needed(const cell_key *key, const run_device *device) {
    if (is_scan(key))
        return scan_bytes_needed(key, device);
    return (is_per_node(key) ? rank_bytes_needed : reduction_bytes_needed)(key, device);
}

sf_status open_sum_or_list(void *shared, const cell_key *key, sf_device *host, uint64_t seed) {
    sum_or_list *input = shared;
    if (is_scan(key)) {
        input->close = close_scan_batch;
        return open_scan_batch(shared, key, host, seed);
    }
    input->close = is_per_node(key) ? close_rank_batch : close_reduction_batch;
    return (is_per_node(key) ? open_rank_batch : open_reduction_batch)(shared, key, host, seed);
}

void close_sum_or_list(void *shared) { ((sum_or_list *)shared)->close(shared); }

cell_key as_ranking(cell_key batch) {
    batch.op = "rank";
    batch.type = "i32";
    batch.params = with_text(NULL, SHAPE_PARAMETER, "random");
    return batch;
}
