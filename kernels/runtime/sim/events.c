// What happened, for an observer.
#include "kernels/runtime/sim/machine.h"

#include <stdlib.h>
#include <string.h>

void sim_log(sim_machine *machine, const sim_thread *thread, sf_sim_event event) {
    event.block = thread->block->number;
    event.thread = thread->index;
    if (machine->settings.listener)
        machine->settings.listener(machine->settings.context, &event);
    if (!machine->settings.observer)
        return;
    if (machine->event_count >= machine->settings.most_events) {
        sim_stop(machine,
                 sf_fail(SF_INVALID, "a launch went past the limit of %zu accesses and barriers",
                         machine->settings.most_events));
        return;
    }
    if (machine->event_count == machine->event_room) {
        sf_sim_event *more =
            realloc(machine->events, (2 * machine->event_room + 64) * sizeof *more);
        if (!more) {
            sim_stop(machine, sf_fail(SF_NO_MEMORY, "out of host memory"));
            return;
        }
        machine->events = more;
        machine->event_room = 2 * machine->event_room + 64;
    }
    event.site = sim_act_of(machine, thread, 0).site >> SIM_FLAG_BITS;
    machine->events[machine->event_count++] = event;
}

void sim_log_access(sim_machine *machine, sim_thread *thread, const sim_region *region, int kind,
                    uint64_t bytes) {
    if (!machine->settings.observer && !machine->settings.listener)
        return;
    uint64_t offset = thread->call.operands[0] - (uintptr_t)region->start;
    const char *address = region->start + offset;
    sf_sim_event event = {
        kind, .is_shared = region->owner, region->owner ? region->owner->number : 0,
        sim_argument_of(machine, region), region->variable ? region->variable->name : NULL};
    if (machine->settings.listener) {
        event.offset = offset;
        event.bytes = (unsigned)bytes;
        event.room = region->bytes;
        sim_log(machine, thread, event);
        return;
    }
    size_t first = machine->event_count;
    for (uint64_t done = 0; done < bytes; done += event.bytes) {
        event.offset = offset + done;
        event.bytes =
            (unsigned)(bytes - done < sizeof event.value ? bytes - done : sizeof event.value);
        memcpy(event.value, address + done, event.bytes);
        sim_log(machine, thread, event);
    }
    if (kind == SF_SIM_EVENT_READ && thread->open_events == 1 &&
        first == thread->first_open_event + 1) {
        const sf_sim_event *write = &machine->events[first - 1];
        thread->may_copy =
            write->bytes == bytes && memcmp(write->value, thread->open_address, bytes) == 0;
    }
    if (kind != SF_SIM_EVENT_WRITE)
        return;
    thread->open_address = address;
    thread->first_open_event = first;
    thread->open_events = machine->event_count - first;
}

void sim_complete_events(sim_machine *machine, sim_thread *thread) {
    for (size_t i = 0; i < thread->open_events; i++) {
        sf_sim_event *event = &machine->events[thread->first_open_event + i];
        memcpy(event->value, thread->open_address + i * sizeof event->value, event->bytes);
    }
    // A struct's copy announces its write before its read.
    sf_sim_event *pair = thread->may_copy ? &machine->events[thread->first_open_event] : NULL;
    if (pair && memcmp(pair[0].value, pair[1].value, sizeof pair->value) == 0) {
        sf_sim_event write = pair[0];
        pair[0] = pair[1];
        pair[1] = write;
    }
    thread->open_events = 0;
    thread->may_copy = false;
}

sf_sim_place sf_sim_locate(const sf_sim_log *log, const sf_sim_event *event) {
    sf_sim_place place = {.block = event->block, event->thread};
    if (event->site)
        sf_sim_module_locate(log->module, event->site, &place);
    return place;
}

void sim_tell_observer(const sim_machine *machine, const char *kernel) {
    const sf_sim_module *module = machine->module;
    sf_sim_log log = {module->is_plain ? module->plain_name : kernel,
                      sim_parameter_names(machine),
                      machine->launch,
                      machine->events,
                      machine->event_count,
                      module};
    if (machine->settings.observer)
        machine->settings.observer(machine->settings.context, &log);
}
