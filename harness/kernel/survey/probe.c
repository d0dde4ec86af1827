#include "harness/kernel/survey/probe.h"

#include "harness/base/support.h"
#include "harness/kernel/limits/counting.h"
#include "harness/kernel/passes.h"
#include "harness/kernel/scalars.h"
#include "kernels/runtime/files.h"
#include "sync/executor.h"

#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

// Both watchers tell a buffer's size, so each gets another.
enum { LEAST_ROOM = 1 << 18, MOST_ROOM = 48 << 20, GROWTH = 16, TAG_BYTES = 128 };
enum { READ = 1, WRITTEN = 1 << TOLD_APART, REWRITTEN = WRITTEN << TOLD_APART };
enum { ANY_READ = WRITTEN - READ, ANY_WRITE = REWRITTEN - WRITTEN, WORD = 4 };

typedef struct {
    bool reads, writes, is_local, is_variable;
    const void *array; // if it is local
    uint64_t room, offset, bytes;
    unsigned group, thread;
} touch;

typedef struct {
    uint64_t room, scalar_bytes, end;
    unsigned char *marks; // for each scalar
    bool is_outgrown;
} watched_memory;

static struct {
    footprint *seen; // NULL if only the launch's end matters
    watched_memory buffers[SF_MAX_PLAIN_PARAMETERS];
    GHashTable *arrays; // of watched_memory
    uint64_t patience;  // in events; each new place adds to it
    volatile sig_atomic_t is_alive;
    unsigned next_group;
} watch = {.patience = UINT64_MAX};

static void count_event(void) {
    watch.is_alive = true;
    if (watch.seen)
        watch.seen->events++;
    if (!watch.patience--)
        _exit(EXIT_SUCCESS);
}

static void touch_local(const touch *own) {
    watched_memory *array = g_hash_table_lookup(watch.arrays, own->array);
    if (!array) {
        array = allocate(1, sizeof *array + own->room / WORD + 1);
        *array = (watched_memory){own->room, WORD, .marks = (unsigned char *)(array + 1)};
        g_hash_table_insert(watch.arrays, (void *)own->array, array);
    }
    if (own->offset >= array->room || own->bytes > array->room - own->offset) {
        array->is_outgrown = true;
        return;
    }
    for (uint64_t word = own->offset / WORD; word * WORD < own->offset + own->bytes; word++)
        array->marks[word] |= own->reads * READ | own->writes * WRITTEN;
}

static void touch_buffer(const touch *own, watched_memory *memory, buffer_use *use) {
    enum { EVENTS_PER_PLACE = 16 };
    if (own->offset >= memory->room || own->bytes > memory->room - own->offset) {
        memory->is_outgrown |= own->offset < MOST_ROOM;
        return;
    }
    unsigned group = MIN(own->group, TOLD_APART - 1);
    uint64_t first = own->offset / memory->scalar_bytes;
    uint64_t end = sf_divide_up(own->offset + own->bytes, memory->scalar_bytes);
    for (unsigned char *mark = memory->marks + first; mark < memory->marks + end; mark++) {
        watch.patience += *mark ? 0 : EVENTS_PER_PLACE;
        *mark |= own->reads && !(*mark & WRITTEN << group) ? READ << group : 0;
        *mark |= own->writes ? WRITTEN << group | (*mark & ANY_WRITE ? REWRITTEN : 0) : 0;
    }
    memory->end = MAX(memory->end, end);
    use->has_atomics |= own->reads && own->writes;
    use->reads += own->reads ? end - first : 0;
    use->widest_read = MAX(use->widest_read, own->reads ? end - first : 0);
    use->last_write[group] = own->writes ? first : use->last_write[group];
    use->writing_warps |= (uint32_t)own->writes << own->thread / SF_SIM_WARP % 32;
}

static void take_touch(const touch *own) {
    footprint *seen = watch.seen;
    if (!seen)
        return;
    seen->has_atomics |= own->reads && own->writes;
    seen->writes_variables |= own->is_variable && own->writes;
    seen->reads_variables |= own->is_variable && !own->writes;
    if (own->is_local && own->group == 0)
        touch_local(own);
    for (int i = 0; !own->is_local && !own->is_variable && i < SF_MAX_PLAIN_PARAMETERS; i++)
        if (watch.buffers[i].marks && watch.buffers[i].room == own->room)
            touch_buffer(own, &watch.buffers[i], &seen->buffers[i]);
}

static void hear_sim(void *context, const sf_sim_event *event) {
    (void)context;
    count_event();
    if (event->kind <= SF_SIM_EVENT_ATOMIC)
        take_touch(&(touch){event->kind != SF_SIM_EVENT_WRITE, event->kind != SF_SIM_EVENT_READ,
                            event->is_shared, event->name && !event->is_shared, event->name,
                            event->room, event->offset, event->bytes, event->block, event->thread});
    if (!watch.seen)
        return;
    watch.seen->shuffles |= event->kind == SF_SIM_EVENT_SHUFFLE || event->kind == SF_SIM_EVENT_VOTE;
    watch.seen->joins_grid |= event->kind == SF_SIM_EVENT_GRID_BARRIER;
}

static void hear_oclgrind(const counter_event *event) {
    count_event();
    watch.next_group += event->kind == COUNTER_GROUP_BEGINS;
    if (event->kind == COUNTER_ACCESS || event->kind == COUNTER_ATOMIC)
        take_touch(&(touch){event->kind == COUNTER_ATOMIC || !event->writes,
                            event->kind == COUNTER_ATOMIC || event->writes, event->is_local, false,
                            GSIZE_TO_POINTER(event->address - event->offset), event->room,
                            event->offset, event->bytes, watch.next_group - 1,
                            (unsigned)event->item});
}

sf_status probe_attach(sf_device *device) {
    sf_sim_settings *settings = sf_sim_settings_of(device);
    if (!settings)
        return listen_to_oclgrind(hear_oclgrind);
    *settings = (sf_sim_settings){.listener = hear_sim};
    return SF_OK;
}

// A loop may touch no memory at all. The clock is the process's own, so a busy machine does not
// matter.
static void check_pulse(int number) {
    (void)number;
    if (!watch.is_alive)
        _exit(EXIT_SUCCESS);
    watch.is_alive = false;
}

static void begin_watch(const kernel_contract *contract, launch_shape shape, footprint *seen) {
    // Each thread may well look at each slot of its group a few times.
    watch.patience = (1 << 18) + 4 * shape.groups * contract->group_size * contract->group_size +
                     (seen ? 0 : 16 * shape.held);
    watch.seen = seen;
    watch.next_group = 0;
    watch.is_alive = true;
    signal(SIGVTALRM, check_pulse);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{.tv_usec = 999999}, {.tv_usec = 999999}}, NULL);
}

static void end_watch(void) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    watch.seen = NULL;
    watch.patience = UINT64_MAX;
}

static void sum_up_buffer(const watched_memory *memory, buffer_use *use) {
    uint64_t taken_over[TOLD_APART] = {0};
    for (uint64_t i = 0; i < memory->end; i++) {
        unsigned mark = memory->marks[i];
        use->read += (mark & ANY_READ) != 0;
        use->read_end = mark & ANY_READ ? i + 1 : use->read_end;
        use->first_run += use->first_run == i && mark & READ;
        use->written += (mark & ANY_WRITE) != 0;
        use->written_end = mark & ANY_WRITE ? i + 1 : use->written_end;
        use->rewritten += (mark & REWRITTEN) != 0;
        for (unsigned group = 0; group < TOLD_APART; group++) {
            use->read_by[group] += mark >> group & READ;
            use->written_by[group] += (mark >> group & WRITTEN) != 0;
            taken_over[group] += mark >> group & READ && mark & ANY_WRITE & ~(WRITTEN << group);
            use->handed_over = MAX(use->handed_over, taken_over[group]);
        }
    }
}

static void sum_up_array(void *key, void *value, void *context) {
    enum { FEWEST_WORDS = 8 }; // of a tree
    (void)key;
    const watched_memory *array = value;
    footprint *seen = context;
    bool is_given = array->room == PROBE_SCRATCH_BYTES;
    uint64_t read_end = 0, written_end = 0;
    for (uint64_t word = 0; word <= array->room / WORD; word++) {
        read_end = array->marks[word] & READ ? word + 1 : read_end;
        written_end = array->marks[word] & WRITTEN ? word + 1 : written_end;
        seen->local.reads_unwritten |= array->marks[word] == READ;
    }
    seen->local.is_used = true;
    *(is_given ? &seen->local.outgrows : &seen->local.overruns) |= array->is_outgrown;
    *(is_given ? &seen->local.ignores_given_top : &seen->local.ignores_top) |=
        read_end && 2 * read_end <= written_end && written_end >= FEWEST_WORDS;
    if (is_given)
        seen->local.given_bytes = MAX(seen->local.given_bytes, written_end * WORD);
    else
        seen->local.largest_array = MAX(seen->local.largest_array, array->room);
}

static sf_status provide(const user_program *program, int position, bool has_numbers,
                         sf_buffer *buffer) {
    enum { LARGEST = 61 };
    watched_memory *memory = &watch.buffers[position];
    const sf_parameter *parameter = &program->plain.parameters[position];
    parameter_role role = program->contract.roles[position];
    uint64_t count = memory->room / memory->scalar_bytes;
    memory->marks = allocate(count + 1, 1);
    g_autofree void *content = allocate(memory->room, 1);
    bool is_input = (role == ROLE_INPUT || role == ROLE_FACTOR) && parameter->number;
    for (uint64_t i = 0; has_numbers && is_input && i < count; i++)
        scalar_store_as(parameter, 1 + (i * i + i / LARGEST) % LARGEST, content, i);
    SF_TRY(sf_buffer_allocate(program->device, memory->room, SF_MEMORY_DEVICE, buffer));
    return sf_buffer_write(buffer, content, memory->room);
}

static sf_status launch(const user_program *program, launch_shape shape, const sf_buffer *buffers,
                        footprint *seen) {
    user_program roomy = *program;
    roomy.op = NULL;
    roomy.contract.scratch = PROBE_SCRATCH_BYTES;
    roomy.contract.is_cooperative = false;
    const sf_buffer *pointers[SF_MAX_PLAIN_PARAMETERS];
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        pointers[i] = &buffers[i];
    sf_device_plan plan = {.device = program->device};
    sf_status status = user_program_add_pass(&roomy, &plan, shape, pointers);
    begin_watch(&program->contract, shape, seen);
    seen->is_stopped = status == SF_OK &&
                       (sf_enqueue(&plan) != SF_OK || sf_device_finish(program->device) != SF_OK);
    end_watch();
    sf_release_plan(&plan);
    return status;
}

static sf_status hash_written(const watched_memory *memory, const sf_buffer *buffer,
                              buffer_use *use) {
    uint64_t bytes = MIN(use->written_end * memory->scalar_bytes, memory->room);
    g_autofree void *content = allocate(bytes + 1, 1);
    if (bytes)
        SF_TRY(sf_buffer_read(buffer, content, bytes));
    use->hash = sf_hash(SF_HASH_START, content, bytes);
    return SF_OK;
}

static sf_status probe_once(const user_program *program, launch_shape shape, bool has_numbers,
                            footprint *seen) {
    sf_buffer buffers[SF_MAX_PLAIN_PARAMETERS] = {0};
    sf_status status = SF_OK;
    *seen = (footprint){0};
    watch.arrays = g_hash_table_new_full(NULL, NULL, NULL, free);
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS && status == SF_OK; i++)
        if (watch.buffers[i].room)
            status = provide(program, i, has_numbers, &buffers[i]);
    if (status == SF_OK)
        status = launch(program, shape, buffers, seen);
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
        sum_up_buffer(&watch.buffers[i], &seen->buffers[i]);
        if (status == SF_OK)
            status = hash_written(&watch.buffers[i], &buffers[i], &seen->buffers[i]);
        g_clear_pointer(&watch.buffers[i].marks, free);
        watch.buffers[i].end = 0;
        sf_buffer_free(&buffers[i]);
    }
    g_hash_table_foreach(watch.arrays, sum_up_array, seen);
    g_clear_pointer(&watch.arrays, g_hash_table_unref);
    return status;
}

static void set_room(int position, uint64_t bytes) {
    watch.buffers[position].room =
        MIN(bytes, MOST_ROOM) / LEAST_ROOM * LEAST_ROOM + TAG_BYTES * (position + 1);
}

// A kernel with a length of its own may need more than was foreseen.
sf_status probe(const user_program *program, launch_shape shape, bool has_numbers,
                footprint *seen) {
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
        const sf_parameter *own = &program->plain.parameters[i];
        watch.buffers[i] = (watched_memory){.scalar_bytes = own->number ? own->bytes : WORD};
        if (own->kind == SF_PARAMETER_GLOBAL)
            set_room(i, LEAST_ROOM + MAX(shape.held, program->contract.most) *
                                         watch.buffers[i].scalar_bytes);
    }
    for (bool has_grown = true; has_grown;) {
        SF_TRY(probe_once(program, shape, has_numbers, seen));
        has_grown = false;
        for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++) {
            if (!watch.buffers[i].is_outgrown)
                continue;
            if (watch.buffers[i].room > MOST_ROOM)
                return sf_fail(SF_INVALID,
                               "%s reaches more than %d MiB into a buffer, whatever it is told; "
                               "give it a smaller length",
                               program->plain.name, MOST_ROOM >> 20);
            set_room(i, GROWTH * watch.buffers[i].room);
            watch.buffers[i].is_outgrown = false;
            has_grown = true;
        }
    }
    return SF_OK;
}

bool probe_result(const user_program *program, const void *elements, uint64_t length,
                  sf_value *result) {
    output_faults faults;
    begin_watch(&program->contract, contract_shape(&program->contract, length, 1), NULL);
    sf_status status = user_passes_try(program, elements, length, (pass_options){.most_groups = 1},
                                       result, &faults);
    end_watch();
    return status == SF_OK;
}
