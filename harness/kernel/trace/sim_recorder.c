// From the simulated GPU's events to the lines of recorder.h.
#include "harness/kernel/trace/sim_recorder.h"

#include "harness/base/support.h"
#include "harness/kernel/trace/recorder.h"
#include "harness/kernel/trace/trace.h"
#include "kernels/runtime/sim/sim.h"

#include <glib.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// Far above the limit of lines, since a spin's many looks make one line.
enum { MOST_EVENTS = 1 << 20 };

typedef struct {
    FILE *out;
    sf_device *device;
    const sf_operator *const *op;
    size_t lines;
    bool has_finding;
    // Of the launch.
    const sf_sim_log *log;
    GHashTable *integers, *floats; // the names of arrays that seem to hold some
    GHashTable *latest;            // each thread's latest access
} recorder;

__attribute__((format(printf, 2, 3))) static void write_line(recorder *own, const char *format,
                                                             ...) {
    if (++own->lines > RECORDER_MOST_LINES)
        _Exit(RECORDER_FULL);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(own->out, format, arguments);
    va_end(arguments);
}

static void record_place(recorder *own, const sf_sim_event *event) {
    sf_sim_place place = sf_sim_locate(own->log, event);
    fprintf(own->out, "at %u %s\n", place.line, place.file);
}

static void end_with_bytes(recorder *own, const void *bytes, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        fprintf(own->out, "%02x", ((const unsigned char *)bytes)[i]);
    fputc('\n', own->out);
}

static const void *buffer_of(const recorder *own, int argument) {
    const sf_buffer *buffer = own->log->launch->arguments[argument].buffer;
    return buffer ? buffer->handle : NULL;
}

// A ranking's unused parameters point at the counters too, and must not lend them their names.
static const char *parameter_name(const recorder *own, int argument) {
    g_auto(GStrv) names = g_strsplit(own->log->parameters, ";", SF_MAX_ARGUMENTS);
    const char *name = "global";
    for (int i = 0; names[i] && *names[i]; i++) {
        if (buffer_of(own, i) == buffer_of(own, argument) && strcmp(names[i], "counters") == 0)
            return "counters";
        name = i == argument ? intern(names[i]) : name;
    }
    return name;
}

static const char *array_name(const recorder *own, const sf_sim_event *event) {
    if (event->name)
        return *event->name ? event->name : "shared";
    return event->argument < 0 ? "global" : parameter_name(own, event->argument);
}

static bool is_access(const sf_sim_event *event) { return event->kind <= SF_SIM_EVENT_ATOMIC; }

// The events have no types. But on 1, 2, 3... no float is subnormal, as a small integer would be.
static void note_look(recorder *own, const sf_sim_event *event) {
    union {
        float narrow;
        double wide;
    } value = {.wide = 0};
    size_t width = (*own->op)->element_bytes;
    memcpy(&value, event->value, width);
    int look = width == sizeof(float) ? fpclassify(value.narrow) : fpclassify(value.wide);
    if (event->bytes < width || look == FP_SUBNORMAL)
        g_hash_table_add(own->integers, (void *)array_name(own, event));
    else if (look == FP_NORMAL)
        g_hash_table_add(own->floats, (void *)array_name(own, event));
}

static const char *type_name(const recorder *own, bool is_integer, unsigned bytes) {
    if (!own->op)
        return "other";
    return !is_integer ? sf_type_name((*own->op)->type) : bytes == sizeof(int64_t) ? "i64" : "i32";
}

static void record_access(recorder *own, const sf_sim_event *event) {
    static const char *const kinds[] = {"read", "write", "atomic"};
    const char *name = array_name(own, event), *space = event->is_shared ? "local" : "global";
    if (event->is_shared && event->owner != event->block)
        space = intern_format("local:%u", event->owner);
    const void *buffer = event->argument < 0 ? event->name : buffer_of(own, event->argument);
    bool is_integer =
        g_hash_table_contains(own->integers, name) && !g_hash_table_contains(own->floats, name);
    write_line(own, "%s %s %s %s %zu %zu %u %u ", kinds[event->kind], space, name,
               type_name(own, is_integer, event->bytes), (size_t)buffer, (size_t)event->offset,
               event->block, event->thread);
    end_with_bytes(own, event->value, event->bytes);
}

static void record_lane(recorder *own, const char *verb, const sf_sim_event *event,
                        const void *value) {
    bool is_vote = event->kind == SF_SIM_EVENT_VOTE;
    write_line(own, "%s %s %s %u %u %u ", verb, is_vote ? "vote" : "shuffle",
               type_name(own, is_vote, event->bytes), event->block, event->thread, event->source);
    end_with_bytes(own, value, event->bytes);
}

// The lanes of one call follow each other, in their order. Returns how many they are.
static size_t record_call(recorder *own, const sf_sim_event *lanes, size_t most) {
    size_t count = 1;
    while (count < most && lanes[count].kind == lanes->kind && lanes[count].block == lanes->block &&
           lanes[count].thread > lanes[count - 1].thread &&
           lanes[count].thread / SF_SIM_WARP == lanes->thread / SF_SIM_WARP)
        count++;
    for (size_t i = 0; i < count; i++)
        record_lane(own, "offer", &lanes[i], &lanes[i].offered);
    for (size_t i = 0; i < count; i++)
        record_lane(own, "take", &lanes[i], lanes[i].value);
    return count;
}

// A thread that spins on global memory sees the same again and again.
static bool is_repeated(recorder *own, const sf_sim_event *event) {
    void *thread = GSIZE_TO_POINTER((size_t)event->block << 16 | event->thread);
    const sf_sim_event *last = g_hash_table_lookup(own->latest, thread);
    g_hash_table_insert(own->latest, thread, (void *)event);
    return last && !event->is_shared && event->kind != SF_SIM_EVENT_WRITE &&
           last->kind == event->kind && last->argument == event->argument &&
           last->name == event->name && last->offset == event->offset &&
           memcmp(last->value, event->value, sizeof event->value) == 0;
}

// Returns how many events it has used.
static size_t record_next(recorder *own, const sf_sim_event *event, size_t left) {
    if (is_access(event) && is_repeated(own, event))
        return 1 + (left > 1 && event[1].kind == SF_SIM_EVENT_FENCE &&
                    event[1].block == event->block && event[1].thread == event->thread);
    record_place(own, event);
    if (event->kind == SF_SIM_EVENT_SHUFFLE || event->kind == SF_SIM_EVENT_VOTE)
        return record_call(own, event, left);
    if (is_access(event))
        record_access(own, event);
    else if (event->kind == SF_SIM_EVENT_FENCE || event->kind == SF_SIM_EVENT_WARP_SYNC)
        write_line(own, "%s %u %u\n", event->kind == SF_SIM_EVENT_FENCE ? "fence" : "warp-sync",
                   event->block, event->thread);
    else
        write_line(own, "barrier %u%s%s\n", event->block, event->is_divergent ? " divergent" : "",
                   event->kind == SF_SIM_EVENT_GRID_BARRIER ? " grid" : "");
    return 1;
}

// The report is emptied, so that the command goes on to say whether the result was right.
static void record_finding(recorder *own) {
    const sf_sim_finding *fault = sf_sim_first_fault(own->device);
    if (fault && !own->has_finding)
        write_line(own, "finding %s\n",
                   trace_finding_text(
                       own->op ? fault->places[0].line : 0, fault->places[1].line,
                       intern_format("%s: %s", sf_sim_finding_name(fault->kind), fault->detail)));
    own->has_finding |= fault != NULL;
    sf_sim_report_of(own->device)->finding_count = 0;
}

static void record_launch(void *context, const sf_sim_log *log) {
    recorder *own = context;
    if (log->count >= MOST_EVENTS)
        _Exit(RECORDER_FULL);
    g_autoptr(GHashTable) integers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) floats = g_hash_table_new(g_str_hash, g_str_equal);
    own->log = log;
    own->floats = floats;
    own->integers = integers;
    own->latest = latest;
    for (const sf_sim_event *event = log->events; event < log->events + log->count; event++)
        if (own->op && is_access(event))
            note_look(own, event);
    write_line(own, "launch %.*s %u\n", (int)strcspn(log->kernel, "< "), log->kernel,
               log->launch->group_size[0]);
    for (size_t done = 0; done < log->count;)
        done += record_next(own, log->events + done, log->count - done);
    record_finding(own);
    fflush(own->out);
}

void trace_watch(sf_device *device, const sf_operator *const *op) {
    static recorder own;
    const char *path = getenv(RECORDER_VARIABLE);
    sf_sim_settings *settings = sf_sim_settings_of(device);
    if (!path || !settings)
        return;
    own = (recorder){fopen(path, "a"), device, .op = op};
    if (own.out)
        *settings = (sf_sim_settings){.observer = record_launch, &own, MOST_EVENTS};
}
