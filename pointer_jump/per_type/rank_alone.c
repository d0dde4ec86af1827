// Ranks and roots on the calling thread: of a sorted forest, or of a small one.
#include "pointer_jump/per_type/alone.h"

#include "kernels/templates/jump/sweep.cl"

// In a list, the latest result need not go through memory. In a tree that would take a branch which
// is hard to predict.
FUNCTION void rank_sorted(job_t job, node_order order, bool keeps_latest) {
    value_t result = 0;
    size_t latest = END;
    for (size_t position = 0; position < job.settings.count; position++) {
        size_t node = node_in_order(job, order, position);
        u32 link = job.links[node];
        if (link == END || link == node)
            result = job.settings.mode == FIND_ROOTS ? (value_t)node : 0;
        else if (keeps_latest && link == latest)
            result += weight_of(job, (u32)node);
        else
            result = job.results[link] + weight_of(job, (u32)node);
        job.results[latest = node] = result;
    }
}

FUNCTION bool is_like_list(job_t job) {
    enum { SAMPLES = 8 };
    for (u32 sample = 0; sample < SAMPLES; sample++) {
        u32 node = job.settings.count / (SAMPLES + 1) * (sample + 1);
        if (distance_between(node, job.links[node]) != 1)
            return false;
    }
    return true;
}

// The sweep needs no splitters if there is nobody to share the work with.
FUNCTION bool sweep_alone(job_t job, const sf_lone_job *given) {
    enum { MOST_NODES = 1 << 19, MOST_SCATTERED = 48 << 10, LEAST_SAMPLED = 4096 };
    u32 counters[STRAYS + 1] = {0}, count = given->count, jumps = 0;
    if (count > MOST_NODES || (count > MOST_SCATTERED && is_scattered(job, 0, count)) ||
        !has_modest_weights(job) || !(job.results = room_for(given, sizeof(value_t) + sizeof(u32))))
        return false;
    job.order = (u32 *)(job.results + count);
    job.counters = counters;
    pack_words(job, (word_t *)job.results, false);
    bool is_backwards = count >= LEAST_SAMPLED && points_forwards(job, 0, count);
    if (counters[STRAYS] || !sweep_in_order(job, 0, count, is_backwards, &jumps))
        return false;
    memcpy(given->results, job.results, count * sizeof(value_t));
    return true;
}

SF_FOR_EACH_VECTOR_UNIT
static const char *rank_alone(const sf_lone_job *given) {
    job_t job = job_for(given);
    node_order order = order_of(job);
    if (order == UNSORTED)
        return sweep_alone(job, given) ? "sweep" : NULL;
    if (!has_modest_weights(job))
        return NULL;
    if (ELEMENT_IS_FLOAT && is_like_list(job))
        rank_sorted(job, order, true);
    else if (order == PARENTS_FIRST)
        rank_sorted(job, PARENTS_FIRST, false);
    else
        rank_sorted(job, CHILDREN_FIRST, false);
    return "sorted";
}

const char *FOR_TYPE(sf_rank_alone)(const sf_lone_job *job) { return rank_alone(job); }
