// Which of the values that lanes pass each other matter. Every lane takes part in a shuffle, but
// most of what they get never reaches memory.
#include "harness/kernel/trace/trace.h"

#include <string.h>

bool trace_is_offer(const trace *run, const trace_access *access) {
    return run->arrays[access->array].space == SPACE_REGISTER && access->kind == ACCESS_WRITE;
}

bool trace_is_take(const trace *run, const trace_access *access) {
    return run->arrays[access->array].space == SPACE_REGISTER && access->kind == ACCESS_READ;
}

bool trace_is_vote(const trace *run, const trace_access *access) {
    return trace_is_take(run, access) && strcmp(run->arrays[access->array].name, TRACE_VOTES) == 0;
}

typedef struct {
    unsigned launch;
    bool is_needed;            // what the lane holds at this time
    bool is_taken;             // its latest offer, by a lane that needs it
    const trace_access *offer; // its next
} lane;

// On 1, 2, 3... only an identity looks like this.
bool trace_is_identity(const trace *run, const trace_access *access) {
    const char *text = access->value.text, *unsigned_text = text + (*text == '-');
    if (run->request.op->move_index)
        return *text == '-';
    return !*unsigned_text || strcmp(unsigned_text, "inf") == 0 || strcmp(unsigned_text, "0") == 0;
}

static lane *lane_of(GHashTable *lanes, const trace_access *access, size_t thread) {
    lane *own = trace_state_of(lanes, access->group, thread, sizeof *own);
    if (own->launch != access->launch)
        *own = (lane){.launch = access->launch};
    return own;
}

static void take_from_sources(const trace *run, GHashTable *lanes, const trace_access *take) {
    size_t count = trace_is_vote(run, take) ? run->request.warp_width : 1;
    for (size_t i = 0; i < count; i++)
        lane_of(lanes, take, take->slot / count * count + i)->is_taken = true;
}

// Backwards from each write to memory. A lane that offers something after a barrier is taken to
// have started afresh there.
void trace_follow_lanes(trace *run) {
    g_autofree trace_access **in_time = trace_accesses_in_time(run);
    g_autoptr(GHashTable) lanes = trace_new_states();
    for (size_t time = run->access_count; time-- > 0;) {
        trace_access *access = in_time[time];
        lane *own = lane_of(lanes, access, access->work_item);
        if (own->offer && own->offer->barriers != access->barriers)
            *own = (lane){access->launch, .is_taken = own->is_taken};
        if (trace_is_offer(run, access))
            *own = (lane){access->launch, own->is_needed || own->is_taken, .offer = access};
        else if (access->kind != ACCESS_READ)
            *own = (lane){access->launch, true, .is_taken = own->is_taken};
        access->is_unused = run->arrays[access->array].space == SPACE_REGISTER &&
                            (!own->is_needed || trace_is_identity(run, access));
        if (trace_is_take(run, access) && !access->is_unused)
            take_from_sources(run, lanes, access);
    }
}
