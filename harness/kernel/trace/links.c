// Which of a user's arrays hold pointers. Neither name nor type tells, so this goes by their use.
#include "harness/kernel/trace/trace.h"

#include <stdlib.h>

static int64_t integer_of(const trace_access *access) {
    return strtoll(access->value.text, NULL, 10);
}

// Whether the work-item goes on to read that slot of another array.
static bool is_followed(const trace_access *read, const trace_access *end) {
    for (const trace_access *later = read + 1; later < end && trace_share_stretch(read, later);
         later++)
        if (later->kind == ACCESS_READ && later->array != read->array &&
            (int64_t)later->slot == integer_of(read))
            return true;
    return false;
}

static bool becomes_output(const trace *run, const trace_access *read, const trace_access *end) {
    const trace_access *next = read + 1;
    return next < end && trace_share_stretch(read, next) && next->kind != ACCESS_READ &&
           run->arrays[next->array].space == SPACE_GLOBAL;
}

// A list may end at -1, or just past the array.
static bool holds_links(const trace *run, size_t position) {
    const trace_array *array = &run->arrays[position];
    if (array->space != SPACE_LOCAL || array->slots < 2 ||
        (array->holds == HOLDS_ELEMENTS && sf_type_is_float(array->type)))
        return false;
    bool followed = false;
    const trace_access *end = run->accesses + run->access_count;
    for (const trace_access *access = run->accesses; access < end; access++) {
        if (access->array != position)
            continue;
        bool reads = access->kind == ACCESS_READ;
        int64_t target = integer_of(access);
        if (reads ? becomes_output(run, access, end)
                  : target < TRACE_NO_LINK || target > (int64_t)array->slots)
            return false;
        followed = followed || (reads && is_followed(access, end));
    }
    return followed;
}

void trace_find_links(trace *run) {
    if (run->request.kind != TRACE_KERNEL_FILE)
        return;
    for (size_t i = 0; i < run->array_count; i++)
        if (holds_links(run, i))
            run->arrays[i].holds = HOLDS_LINKS;
    for (trace_access *access = run->accesses; access < run->accesses + run->access_count;
         access++) {
        access->has_link = run->arrays[access->array].holds == HOLDS_LINKS;
        access->link = access->has_link ? integer_of(access) : TRACE_NO_LINK;
    }
}
