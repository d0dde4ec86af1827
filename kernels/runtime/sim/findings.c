// What went wrong, in words.
#include "kernels/runtime/sim/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct {
    sf_sim_finding_kind kind;
    const char *cure;
    bool is_fatal;
} faults[] = {
    [SIM_RACE_IN_BLOCK] = {SF_SIM_RACE,
                           "Nothing orders these two threads, so the result depends on which comes "
                           "first. Put __syncthreads() between the two accesses, or __syncwarp() "
                           "if they are always in one warp, or use an atomic."},
    [SIM_RACE_ACROSS_BLOCKS] =
        {SF_SIM_RACE,
         "Blocks run in any order, and no barrier joins them. Give each block a slot of its own, "
         "use an atomic for every access to this one, or do the rest in another launch."},
    [SIM_RACE_IN_WARP] =
        {SF_SIM_LOCK_STEP,
         "This trusts the lanes of a warp to run each instruction together. Since Volta they need "
         "not, and volatile does not make them. Put __syncwarp() between a lane's read and "
         "another's write, and between its write and another's read, or use shuffles."},
    [SIM_NO_RELEASE] = {SF_SIM_MISSING_FENCE,
                        "An atomic alone does not make earlier writes visible to another block. "
                        "The writer needs __threadfence() after its write and before its atomic, "
                        "and the reader must wait for that atomic."},
    [SIM_NO_ACQUIRE] = {SF_SIM_MISSING_FENCE,
                        "A hand-over between blocks needs two fences: the writer's before its "
                        "atomic, and the reader's after its own."},
    [SIM_NARROW_FENCE] = {SF_SIM_MISSING_FENCE,
                          "__threadfence_block() orders writes only for the threads of one block. "
                          "Another block needs __threadfence()."},
    [SIM_NARROW_ATOMIC] = {SF_SIM_RACE, "An atomic whose scope is a block is atomic only among "
                                        "that block's threads. Use the form without _block."},
    [SIM_GUESS] = {SF_SIM_RACE, "A plain read may miss another thread's atomicCAS, so it is good "
                                "only as the first guess of such a loop. For any other use, wait "
                                "at a barrier, or for the next launch, until all have finished."},
    [SIM_NOT_IN_OWN_MASK] = {SF_SIM_BAD_MASK,
                             "Every lane that makes the call must be named in its mask. Work the "
                             "mask out with __ballot_sync before the branch.",
                             true},
    [SIM_MASKS_DIFFER] =
        {SF_SIM_BAD_MASK,
         "Every lane that a mask names must make the same call with the same mask. Move the call "
         "out of the branch, or name only the lanes that enter it.",
         true},
    [SIM_IDLE_SOURCE] =
        {SF_SIM_BAD_MASK,
         "A lane that has ended, or that the mask leaves out, gives an undefined value. Let all 32 "
         "lanes take part, with the operator's identity in those that have no element."},
    [SIM_DIVERGENT_BARRIER] = {SF_SIM_DIVERGENT_BARRIER,
                               "All threads of a block must reach the same barrier. Move it out of "
                               "any if or loop that only some of them enter."},
    [SIM_ENDLESS_SPIN] = {SF_SIM_DEADLOCK,
                          "Every thread that can run is waiting for another. Check that the word "
                          "is set at all, and that whoever sets it does not wait first.",
                          true},
    [SIM_NOT_RESIDENT] =
        {SF_SIM_DEADLOCK,
         "A GPU runs only some blocks at once, in any order, and starts another only when one has "
         "ended. Let the last block to finish do the rest, or use a second launch.",
         true},
    [SIM_STANDSTILL] = {SF_SIM_DEADLOCK,
                        "All blocks of a grid or a cluster must reach the same barrier.", true},
    [SIM_OUTSIDE_BUFFER] = {SF_SIM_BAD_ACCESS,
                            "The last block is usually not full, so compare the index with the "
                            "length first. The output has one slot per block.",
                            true},
    [SIM_OUTSIDE_ARRAY] = {SF_SIM_BAD_ACCESS,
                           "Check the index at the first and the last step, and that the array has "
                           "a slot for each thread.",
                           true},
    [SIM_MISALIGNED] = {SF_SIM_BAD_ACCESS,
                        "An address must be a multiple of the alignment of its type, which is 16 "
                        "for float4. Take the elements before the first such address one by one.",
                        true},
    [SIM_BLOCK_IS_GONE] = {SF_SIM_BAD_ACCESS,
                           "A block's shared memory ends with it. Let the whole cluster pass a "
                           "barrier after the last access.",
                           true},
    [SIM_TRAPPED] = {SF_SIM_BAD_ACCESS, "An assertion failed, or the kernel called __trap().",
                     true},
    [SIM_NO_RETURN] = {SF_SIM_BAD_ACCESS, "Return a value on every path through the function.",
                       true},
    [SIM_UNWRITTEN] = {SF_SIM_UNWRITTEN_READ,
                       "Shared and global memory do not start at zero. Every thread must fill its "
                       "slot, with the operator's identity if it has no element."},
};

const char *sf_sim_finding_name(sf_sim_finding_kind kind) {
    static const char *const names[] = {"race",       "missing-fence",     "lock-step",
                                        "bad-mask",   "divergent-barrier", "deadlock",
                                        "bad-access", "uninitialized-read"};
    return names[kind];
}

sim_words sim_name_thread(sim_act act) {
    sim_words words;
    snprintf(words.text, sizeof words.text, "thread %u of block %u", sim_index_of(act),
             sim_block_of(act));
    return words;
}

const char *sim_parameter_names(const sim_machine *machine) {
    return machine->module->is_plain ? machine->module->plain_parameters.all
                                     : machine->kernel->parameters;
}

int sim_argument_of(const sim_machine *machine, const sim_region *region) {
    for (int i = 0; i < SF_MAX_ARGUMENTS; i++)
        if (machine->launch->arguments[i].buffer &&
            machine->launch->arguments[i].buffer->handle == region->start)
            return i;
    return -1;
}

// An element is taken to be as wide as the access.
sim_words sim_name_place(const sim_machine *machine, const sim_region *region, const char *address,
                         uint64_t bytes) {
    sim_words words = {"an address far from any buffer"};
    if (!region)
        return words;
    char name[sizeof region->variable->name + 16] = "a buffer";
    if (region->variable)
        snprintf(name, sizeof name, "%s",
                 *region->variable->name ? region->variable->name : "dynamic shared memory");
    const char *parameter = sim_parameter_names(machine);
    for (int i = sim_argument_of(machine, region); i > 0 && *parameter; i--)
        parameter = strchr(parameter, ';') + 1;
    if (sim_argument_of(machine, region) >= 0 && strcspn(parameter, ";"))
        snprintf(name, sizeof name, "%.*s", (int)strcspn(parameter, ";"), parameter);
    int64_t offset = address - region->start, size = (int64_t)bytes;
    bool is_inside = offset >= 0 && offset + size <= (int64_t)region->bytes;
    if (is_inside && bytes == region->bytes)
        snprintf(words.text, sizeof words.text, "%s", name);
    else if (is_inside)
        snprintf(words.text, sizeof words.text, "element %" PRId64 " of %s", offset / size, name);
    else
        snprintf(words.text, sizeof words.text, "element %" PRId64 " of %s, which has %" PRIu64,
                 offset / size, name, region->bytes / bytes);
    return words;
}

static uint32_t site_of(sim_act act) { return act.time ? act.site >> SIM_FLAG_BITS : 0; }

bool sim_is_noted(const sim_machine *machine, sim_act act, sim_act other) {
    for (const struct sim_noted *noted = machine->noted;
         noted < machine->noted + machine->noted_count; noted++)
        if ((noted->sites[0] == site_of(act) && noted->sites[1] == site_of(other)) ||
            (noted->sites[1] == site_of(act) && noted->sites[0] == site_of(other)))
            return true;
    return machine->noted_count >= SF_SIM_MOST_FINDINGS;
}

void sim_note(sim_machine *machine, sim_fault fault, sim_act act, sim_act other, const char *format,
              ...) {
    if (machine->status != SF_OK || (!faults[fault].is_fatal && sim_is_noted(machine, act, other)))
        return;
    struct sim_noted *noted = &machine->noted[machine->noted_count++];
    *noted = (struct sim_noted){{faults[fault].kind,
                                 {{.block = sim_block_of(act), sim_index_of(act)},
                                  {.block = sim_block_of(other), sim_index_of(other)}},
                                 .cure = faults[fault].cure,
                                 .may_be_harmless = fault == SIM_IDLE_SOURCE || fault == SIM_GUESS},
                                {site_of(act), site_of(other)}};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(noted->finding.detail, sizeof noted->finding.detail, format, arguments);
    va_end(arguments);
    if (faults[fault].is_fatal)
        sim_stop(machine, SF_DEVICE_ERROR);
}

static bool are_same_place(const sf_sim_place *one, const sf_sim_place *other) {
    return one->line == other->line && strcmp(one->file, other->file) == 0;
}

static void add_to_report(sf_sim_report *report, const sf_sim_finding *found, bool is_fatal) {
    for (const sf_sim_finding *known = report->findings;
         known < report->findings + report->finding_count; known++)
        for (int first = 0; first < 2; first++)
            if (known->kind == found->kind &&
                are_same_place(&known->places[0], &found->places[first]) &&
                are_same_place(&known->places[1], &found->places[1 - first]))
                return;
    // The last place is kept for the finding that stops a launch.
    if (report->finding_count + !is_fatal < SF_SIM_MOST_FINDINGS)
        report->findings[report->finding_count++] = *found;
}

sf_status sim_report_findings(sim_machine *machine) {
    if (machine->is_rehearsal || machine->settings.listener)
        return machine->status;
    for (struct sim_noted *noted = machine->noted; noted < machine->noted + machine->noted_count;
         noted++) {
        for (int i = 0; i < 2; i++)
            if (noted->sites[i])
                sf_sim_module_locate(machine->module, noted->sites[i], &noted->finding.places[i]);
        add_to_report(&machine->report, &noted->finding,
                      machine->status == SF_DEVICE_ERROR &&
                          noted + 1 == machine->noted + machine->noted_count);
    }
    if (machine->status == SF_DEVICE_ERROR)
        sf_sim_set_error(&machine->noted[machine->noted_count - 1].finding);
    return machine->status;
}

void sf_sim_set_error(const sf_sim_finding *finding) {
    const sf_sim_place *places = finding->places;
    char other[sizeof places->file + 32] = "";
    if (places[1].line && !are_same_place(&places[0], &places[1]))
        snprintf(other, sizeof other, " and %s:%u", places[1].file, places[1].line);
    sf_set_error("%s at %s:%u%s: %s", sf_sim_finding_name(finding->kind), places[0].file,
                 places[0].line, other, finding->detail);
}
