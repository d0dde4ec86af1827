// From the recorder's lines, which speak of bytes, to accesses of arrays' slots.
#include "harness/data/writer.h"
#include "harness/kernel/trace/recorder.h"
#include "harness/kernel/trace/trace.h"
#include "kernels/runtime/sim/sim.h"
#include "reduce/operators.h"

#include <stdlib.h>
#include <string.h>

const char *const trace_space_names[] = {"global", "local", "private", "register"};
const char *const access_kind_names[] = {"read", "write", "atomic"};

// An accumulator passes between lanes one word at a time.
typedef struct {
    char digits[2 * sizeof(sf_accumulator) + 1];
} lane_words;

typedef struct {
    unsigned fences;
    bool has_just_fenced;
    lane_words offered, taken;
} thread_state;

typedef struct {
    trace *run;
    size_t capacity; // for accesses
    // Of this launch: each thread's state, each group's barriers and each warp's syncs.
    GHashTable *threads, *barriers, *warp_syncs;
    bool has_read_input;
    trace_place place;
    sf_accumulator slot; // the bytes of the latest access's slot
} reading;

#define IS_AMONG(name, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, name)

GHashTable *trace_new_states(void) { return g_hash_table_new_full(NULL, NULL, NULL, g_free); }

void *trace_state_of(GHashTable *table, unsigned group, size_t member, size_t bytes) {
    void *key = GSIZE_TO_POINTER((size_t)group << 16 | member);
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, key, g_malloc0(bytes));
    return g_hash_table_lookup(table, key);
}

static unsigned *barriers_of(const reading *state, unsigned group) {
    return trace_state_of(state->barriers, group, 0, sizeof(unsigned));
}

static unsigned *warp_syncs_of(const reading *state, unsigned group, unsigned thread) {
    return trace_state_of(state->warp_syncs, group, thread / state->run->request.warp_width,
                          sizeof(unsigned));
}

static thread_state *thread_of(const reading *state, unsigned group, unsigned thread) {
    return trace_state_of(state->threads, group, thread, sizeof(thread_state));
}

static size_t accumulator_bytes(const trace_request *request) {
    return (request->parts ? &request->parts->op : request->op)->accumulator_bytes;
}

static bool finish(const trace_request *request, const sf_accumulator *total, sf_value *value) {
    if (!request->parts)
        return request->op->finish(total, value) == SF_OK;
    sf_long_sum sum = {0};
    request->parts->join(total, 0, &sum);
    *value = (sf_value){request->op->type, .real = sf_long_sum_round(&sum, request->op->type)};
    return true;
}

// A user's array has the type of its first access. The templates' arrays go by their names.
static void choose_slots(const trace_request *request, trace_array *array, size_t access_bytes) {
    const char *name = array->name;
    array->holds = HOLDS_INTEGERS;
    array->slot_bytes = MIN(access_bytes, sizeof(int64_t));
    if (request->kind == TRACE_RANKING) {
        if (IS_AMONG(name, "nodes", "next_nodes", "tile")) {
            array->holds = HOLDS_NODES;
            array->slot_bytes = 2 * sizeof(int32_t);
        }
    } else if (request->kind == TRACE_KERNEL_FILE || IS_AMONG(name, "elements", "partners")) {
        if (access_bytes >= sf_type_bytes(array->type)) {
            array->holds = HOLDS_ELEMENTS;
            array->slot_bytes = sf_type_bytes(array->type);
        }
    } else if (IS_AMONG(name, "own")) {
        array->slot_bytes = sizeof(uint32_t);
    } else if (IS_AMONG(name, "next")) {
        array->holds = HOLDS_LINKS;
    } else if (IS_AMONG(name, "slots", "lanes", "values", "partials", "results", "result",
                        "running", "group_total") ||
               (request->is_scan &&
                IS_AMONG(name, "totals", "prefixes", "carry", "shared_value")) ||
               (IS_AMONG(name, "totals") && request->on_sim &&
                strcmp(request->subject, "exact") != 0)) {
        array->holds = HOLDS_ACCUMULATORS;
        array->slot_bytes = accumulator_bytes(request);
    }
}

static size_t find_array(trace *run, trace_array wanted, const trace_access *access) {
    // A sum by jumping keeps its links behind its values.
    size_t values_bytes =
        run->launches[access->launch].work_items * run->request.op->accumulator_bytes;
    if (run->request.sums_by_jumping && wanted.space == SPACE_LOCAL &&
        IS_AMONG(wanted.name, "slots") && access->offset >= values_bytes) {
        strcpy(wanted.name, "next");
        wanted.first_byte = values_bytes;
    }
    if (run->request.is_scan && IS_AMONG(wanted.name, "room")) { // as in scan/tile.cl
        g_strlcpy(wanted.name,
                  access->offset < values_bytes    ? "slots"
                  : access->offset == values_bytes ? "shared_value"
                                                   : "shared_word",
                  sizeof wanted.name);
        wanted.first_byte = access->offset < values_bytes ? 0 : access->offset;
    }
    for (size_t i = 0; i < run->array_count; i++)
        if (run->arrays[i].launch == wanted.launch && run->arrays[i].space == wanted.space &&
            strcmp(run->arrays[i].name, wanted.name) == 0)
            return i;
    choose_slots(&run->request, &wanted, access->bytes);
    run->arrays = g_renew(trace_array, run->arrays, run->array_count + 1);
    run->arrays[run->array_count] = wanted;
    return run->array_count++;
}

static sf_value value_of(sf_type type, const void *bytes) {
    return number_at(&(number_list){type, 1, (void *)bytes}, 0);
}

static void decode(const reading *state, const trace_array *array, trace_access *access) {
    const char *bytes = (const char *)&state->slot;
    sf_value value = value_of(array->slot_bytes == sizeof(int64_t) ? SF_I64 : SF_I32, bytes);
    // Half a node may be read alone.
    bool whole = access->bytes == array->slot_bytes,
         at_start = access->offset % array->slot_bytes == 0;
    bool is_node = array->holds == HOLDS_NODES;
    access->has_link = array->holds == HOLDS_LINKS || (is_node && (whole || at_start));
    access->link = access->has_link ? value_of(SF_I32, bytes).integer : TRACE_NO_LINK;
    bool has_value = !is_node || whole || !at_start;
    if (is_node)
        value = value_of(SF_I32, bytes + sizeof(int32_t));
    if (array->holds == HOLDS_ELEMENTS)
        value = value_of(array->type, bytes);
    // The identity of a minimum has none.
    if (array->holds == HOLDS_ACCUMULATORS)
        has_value = finish(&state->run->request, &state->slot, &value);
    access->value = has_value ? value_text(value) : (short_text){"-"};
}

// A struct may be moved field by field, which is one access.
static bool continues(const trace_access *last, const trace_access *access, size_t slot_bytes) {
    return last->kind == access->kind && last->array == access->array &&
           last->slot == access->slot && last->group == access->group &&
           last->work_item == access->work_item && last->barriers == access->barriers &&
           last->owner == access->owner && last->offset != access->offset &&
           last->bytes + access->bytes <= slot_bytes;
}

static void add_access(reading *state, trace_access access, const char *digits) {
    trace *run = state->run;
    trace_array *array = &run->arrays[access.array];
    if (run->access_count == state->capacity) {
        state->capacity = 2 * state->capacity + 64;
        run->accesses = g_renew(trace_access, run->accesses, state->capacity);
    }
    trace_access *kept = &run->accesses[run->access_count];
    if (run->access_count && continues(kept - 1, &access, array->slot_bytes)) {
        (--kept)->bytes += access.bytes;
    } else {
        *kept = access;
        kept->time = run->access_count++;
        memset(&state->slot, 0, sizeof state->slot);
    }
    unsigned char *bytes =
        (unsigned char *)&state->slot + (access.offset - array->first_byte) % array->slot_bytes;
    for (size_t i = 0; i < access.bytes; i++)
        bytes[i] = strtoul((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
    decode(state, array, kept);
    if (access.slot >= array->slots)
        array->slots = access.slot + 1;
    array->copies = MAX(access.owner + 1, array->copies);
}

// A vector's load is an access to each slot that it covers.
static void add_slots(reading *state, trace_access access, const char *digits) {
    thread_state *thread = thread_of(state, access.group, access.work_item);
    access.barriers = *barriers_of(state, access.group);
    access.warp_syncs = *warp_syncs_of(state, access.group, access.work_item);
    access.place = state->place;
    access.fences = thread->fences;
    access.follows_fence = thread->has_just_fenced;
    thread->has_just_fenced = false;
    trace_launch *launch = &state->run->launches[access.launch];
    launch->groups = MAX(access.group + 1, launch->groups);
    const trace_array *array = &state->run->arrays[access.array];
    for (size_t left = access.bytes; left > 0; left -= access.bytes) {
        size_t offset = access.offset - array->first_byte;
        size_t room = array->slot_bytes - offset % array->slot_bytes;
        access.slot = offset / array->slot_bytes;
        access.bytes = MIN(left, room);
        add_access(state, access, digits);
        access.follows_fence = false;
        access.offset += access.bytes;
        digits += 2 * access.bytes;
    }
}

static unsigned position_of(const char *name, const char *const names[3]) {
    return (strcmp(name, names[1]) == 0) + 2 * (strcmp(name, names[2]) == 0);
}

// A user's kernel may spell out its type, instead of T, and keep other types in local memory.
static sf_type element_type(reading *state, trace_space space, access_kind kind, const char *name) {
    trace_request *request = &state->run->request;
    sf_type type;
    if (request->kind != TRACE_KERNEL_FILE || sf_type_find(name, &type) != SF_OK)
        return request->op->type;
    if (space == SPACE_GLOBAL && kind == ACCESS_READ && !state->has_read_input) {
        sf_operator_find(request->op->name, type, &request->op);
        state->has_read_input = true;
    }
    // A float in the output may be swapped as an integer.
    return space == SPACE_GLOBAL && kind == ACCESS_ATOMIC && !request->on_sim ? request->op->type
                                                                              : type;
}

static void read_access(reading *state, const char *line) {
    trace *run = state->run;
    trace_access access = {.launch = run->launch_count - 1};
    trace_array array = {.launch = access.launch};
    char kind[16], space[16], type[16];
    int digits = 0;
    if (sscanf(line, "%15s %15s %63s %15s", kind, space, array.name, type) != 4 ||
        sscanf(line, "%*s %*s %*s %*s %zu %zu %u %u %n", &array.buffer, &access.offset,
               &access.group, &access.work_item, &digits) != 4)
        return;
    access.kind = position_of(kind, access_kind_names);
    char *owner = space;
    array.space = position_of(strsep(&owner, ":"), trace_space_names);
    if (array.space != SPACE_GLOBAL)
        access.owner = owner ? strtoul(owner, NULL, 10) : access.group;
    if (array.space == SPACE_PRIVATE &&
        !(run->request.has_vector_lanes && IS_AMONG(array.name, "lanes", "values", "next")))
        return;
    // A step's unused parameters point at the counters too, and lend them their names.
    if (run->request.kind == TRACE_RANKING && access.kind == ACCESS_ATOMIC && !run->request.on_sim)
        strcpy(array.name, "counters");
    access.bytes = strlen(line + digits) / 2;
    array.type = element_type(state, array.space, access.kind, type);
    access.array = find_array(run, array, &access);
    add_slots(state, access, line + digits);
}

static void read_lane(reading *state, const char *line) {
    trace *run = state->run;
    trace_access access = {.launch = run->launch_count - 1};
    trace_array array = {.space = SPACE_REGISTER, .launch = access.launch};
    char verb[16], call[16], type[16];
    unsigned source;
    int digits = 0;
    if (sscanf(line, "%15s %15s %15s %u %u %u %n", verb, call, type, &access.group,
               &access.work_item, &source, &digits) != 6)
        return;
    bool offers = strcmp(verb, "offer") == 0;
    g_strlcpy(array.name, strcmp(call, "vote") == 0 ? TRACE_VOTES : TRACE_SHUFFLES,
              sizeof array.name);
    access.kind = offers ? ACCESS_WRITE : ACCESS_READ;
    access.owner = access.group;
    access.bytes = strlen(line + digits) / 2;
    array.type = element_type(state, array.space, access.kind, type);
    access.array = find_array(run, array, &access);

    thread_state *thread = thread_of(state, access.group, access.work_item);
    lane_words *words = offers ? &thread->offered : &thread->taken;
    access.bytes = run->arrays[access.array].slot_bytes;
    access.offset = (offers ? access.work_item : source) * access.bytes;
    if (g_strlcat(words->digits, line + digits, sizeof words->digits) < 2 * access.bytes)
        return;
    add_slots(state, access, words->digits);
    words->digits[0] = '\0';
}

static void pass_barrier(reading *state, unsigned group, const char *line) {
    trace_launch *launch = &state->run->launches[state->run->launch_count - 1];
    unsigned barriers = ++*barriers_of(state, group);
    if (barriers > launch->barriers) {
        launch->barriers = barriers;
        launch->passed = g_renew(trace_barrier, launch->passed, barriers);
        launch->passed[barriers - 1] = (trace_barrier){.place = state->place};
    }
    launch->passed[barriers - 1].diverges |= strstr(line, "divergent") != NULL;
    launch->passed[barriers - 1].spans_groups |= strstr(line, "grid") != NULL;
    for (unsigned thread = 0; thread < launch->work_items; thread++)
        *warp_syncs_of(state, group, thread) = 0;
}

// Each compiler has a name of its own for the user's text.
static trace_place place_in(const trace_request *request, const char *text) {
    char *name;
    unsigned line = (unsigned)strtoul(text, &name, 10);
    name += *name == ' ';
    bool is_users = request->kind == TRACE_KERNEL_FILE && IS_AMONG(name, "input.cl", SF_PLAIN_FILE);
    return (trace_place){g_intern_string(is_users ? request->subject : name), line};
}

static void read_line(reading *state, const char *line) {
    trace *run = state->run;
    trace_launch launch = {0};
    unsigned group, thread;
    if (sscanf(line, "launch %63s", launch.kernel) == 1) {
        launch.work_items = strtoul(strrchr(line, ' '), NULL, 10);
        run->launches = g_renew(trace_launch, run->launches, run->launch_count + 1);
        run->launches[run->launch_count++] = launch;
        g_hash_table_remove_all(state->threads);
        g_hash_table_remove_all(state->barriers);
        g_hash_table_remove_all(state->warp_syncs);
    } else if (g_str_has_prefix(line, "at ")) {
        state->place = place_in(&run->request, line + strlen("at "));
    } else if (g_str_has_prefix(line, "finding ")) {
        run->finding = intern(line + strlen("finding "));
    } else if (sscanf(line, "barrier %u", &group) == 1) {
        pass_barrier(state, group, line);
    } else if (sscanf(line, "warp-sync %u %u", &group, &thread) == 2) {
        ++*warp_syncs_of(state, group, thread);
    } else if (sscanf(line, "fence %u %u", &group, &thread) == 2) {
        thread_of(state, group, thread)->fences++;
        thread_of(state, group, thread)->has_just_fenced = true;
    } else if (g_str_has_prefix(line, "offer ") || g_str_has_prefix(line, "take ")) {
        read_lane(state, line);
    } else {
        read_access(state, line);
    }
}

void trace_read_recording(trace *run, char *recording) {
    g_autoptr(GHashTable) threads = trace_new_states(), barriers = trace_new_states();
    g_autoptr(GHashTable) warp_syncs = trace_new_states();
    reading state = {run, .threads = threads, barriers, warp_syncs};
    while (recording && *recording)
        read_line(&state, strsep(&recording, "\n"));
}
