// What the two kinds of lone job share.
#pragma once

#include "pointer_jump/alone.h"

#include "kernels/runtime/team.h"
#include "sync/element.h"

#include <string.h>

#define ON_CPU
#define ONLY_MODEST_WEIGHTS
#include "kernels/templates/jump/job.cl"
#include "kernels/templates/jump/values.cl"

#include "kernels/templates/jump/splitters.cl"
#include "kernels/templates/jump/words.cl"

FUNCTION job_t job_for(const sf_lone_job *given) {
    return (job_t){given->links, given->weights, given->results,
                   .settings = {given->count, given->mode, .capacity = given->count}, .threads = 1};
}

// NULL if there is no memory.
FUNCTION void *room_for(const sf_lone_job *given, uint64_t bytes_per_node) {
    uint64_t bytes = (given->count + 1) * bytes_per_node;
    if (given->room->bytes < bytes &&
        sf_buffer_reserve(given->host, bytes, SF_MEMORY_SCATTERED, given->room) != SF_OK)
        return NULL;
    return given->room->handle;
}

FUNCTION bool has_modest_weights(job_t job) {
    u32 immodest = 0;
    for (size_t index = 0; ELEMENT_BITS == 64 && index < job.settings.count; index++)
        immodest |= !is_modest(job.weights[index], job.settings.count);
    return !immodest;
}

typedef enum { UNSORTED, PARENTS_FIRST, CHILDREN_FIRST } node_order;

// Many files list each node after its parent, or each before. Then there is no cycle, and if no sum
// can overflow either, one pass may write the results in place. An unsorted input shows early.
FUNCTION node_order order_of(job_t job) {
    u32 count = job.settings.count, forwards = 0, backwards = 0, unfit = 0;
    for (size_t first = 0, end; first < count; first = end) {
        end = sf_least(first + (first ? 4096 : 32), count);
        for (size_t index = first; index < end; index++) {
            u32 node = (u32)index, link = job.links[index];
            forwards |= link + 1 > node + 1;
            backwards |= link < node;
            unfit |= link + 1 > count;
        }
        if (unfit || (forwards && backwards))
            return UNSORTED;
    }
    return forwards ? CHILDREN_FIRST : PARENTS_FIRST;
}

// The node at that position, with parents first.
FUNCTION size_t node_in_order(job_t job, node_order order, size_t position) {
    return order == PARENTS_FIRST ? position : job.settings.count - 1 - position;
}
