#include "harness/kernel/limits/counting.h"

#include "harness/kernel/plugins.h"
#include "sync/operator.h"

#include <glib.h>

// Oclgrind has no warps. The lanes of one are taken to make an access together if it is the same
// instruction, and the same turn at it since their barrier.
typedef struct {
    GArray *turns; // of sf_sim_warp_access
    unsigned made[SF_SIM_WARP];
} warp_site;

typedef struct {
    uint64_t depths[SF_SIM_WARP];
    uint32_t present;
    GHashTable *sites; // by instruction
} warp;

static struct {
    sf_sim_counts counts;
    warp *warps;
    size_t warp_count;
    uint64_t launch_depth;
    GHashTable *atomic_depths[2]; // by address, in global and in local memory
} oclgrind;

static void free_site(void *site) {
    g_array_unref(((warp_site *)site)->turns);
    g_free(site);
}

static void begin_group(uint64_t size) {
    oclgrind.warp_count = sf_divide_up(size, SF_SIM_WARP);
    oclgrind.warps = g_new0(warp, oclgrind.warp_count);
    for (size_t i = 0; i < oclgrind.warp_count; i++) {
        uint64_t lanes = MIN(size - i * SF_SIM_WARP, SF_SIM_WARP);
        oclgrind.warps[i].present = UINT32_MAX >> (SF_SIM_WARP - lanes);
        oclgrind.warps[i].sites = g_hash_table_new_full(NULL, NULL, NULL, free_site);
    }
    g_hash_table_remove_all(oclgrind.atomic_depths[true]);
}

// It follows the earlier atomics on its word, but is not taken to queue behind them.
static uint64_t follow_atomics(const counter_event *event, uint64_t depth) {
    GHashTable *words = oclgrind.atomic_depths[event->is_local];
    uint64_t *word = g_hash_table_lookup(words, &event->address);
    if (!word) {
        word = g_new0(uint64_t, 1);
        g_hash_table_insert(words, g_memdup2(&event->address, sizeof event->address), word);
    }
    oclgrind.counts.atomics++;
    return *word = MAX(*word, depth);
}

static void note_access(const counter_event *event) {
    warp *own = &oclgrind.warps[event->item / SF_SIM_WARP];
    unsigned lane = event->item % SF_SIM_WARP;
    warp_site *site = g_hash_table_lookup(own->sites, event->instruction);
    if (!site) {
        site = g_new0(warp_site, 1);
        site->turns = g_array_new(false, true, sizeof(sf_sim_warp_access));
        g_hash_table_insert(own->sites, (void *)event->instruction, site);
    }
    unsigned turn = site->made[lane]++;
    g_array_set_size(site->turns, MAX(site->turns->len, turn + 1));
    sf_sim_warp_access *access = &g_array_index(site->turns, sf_sim_warp_access, turn);
    access->addresses[lane] = event->address;
    access->bytes = event->bytes;
    *(event->is_local ? &access->shared_lanes : &access->global_lanes) |= 1U << lane;
    oclgrind.counts.work++;
    own->depths[lane]++;
    if (event->kind == COUNTER_ATOMIC)
        own->depths[lane] = follow_atomics(event, own->depths[lane]);
}

static void count_stretch(warp *own) {
    bool has_diverged = false;
    GHashTableIter sites;
    g_hash_table_iter_init(&sites, own->sites);
    for (void *site; g_hash_table_iter_next(&sites, NULL, &site);) {
        const GArray *turns = ((const warp_site *)site)->turns;
        for (unsigned turn = 0; turn < turns->len; turn++) {
            const sf_sim_warp_access *access = &g_array_index(turns, sf_sim_warp_access, turn);
            sf_sim_count_access(access, &oclgrind.counts);
            has_diverged |= (access->shared_lanes | access->global_lanes) != own->present;
        }
    }
    oclgrind.counts.divergent_warps += has_diverged;
    g_hash_table_remove_all(own->sites);
}

static void join_warps(void) {
    uint64_t depth = 0;
    for (size_t i = 0; i < oclgrind.warp_count; i++) {
        count_stretch(&oclgrind.warps[i]);
        for (size_t lane = 0; lane < SF_SIM_WARP; lane++)
            depth = MAX(depth, oclgrind.warps[i].depths[lane]);
    }
    for (size_t i = 0; i < oclgrind.warp_count * SF_SIM_WARP; i++)
        oclgrind.warps[i / SF_SIM_WARP].depths[i % SF_SIM_WARP] = depth;
    oclgrind.launch_depth = MAX(oclgrind.launch_depth, depth);
}

static void end_group(void) {
    join_warps();
    for (size_t i = 0; i < oclgrind.warp_count; i++)
        g_hash_table_unref(oclgrind.warps[i].sites);
    g_clear_pointer(&oclgrind.warps, g_free);
}

static void end_launch(void) {
    oclgrind.counts.launches++;
    oclgrind.counts.depth += oclgrind.launch_depth;
    oclgrind.launch_depth = 0;
    g_hash_table_remove_all(oclgrind.atomic_depths[false]);
}

static void take_event(const counter_event *event) {
    switch (event->kind) {
    case COUNTER_ACCESS:
    case COUNTER_ATOMIC:
        note_access(event);
        break;
    case COUNTER_FENCE:
        oclgrind.counts.fences++;
        break;
    case COUNTER_BARRIER:
        oclgrind.counts.group_barriers++;
        join_warps();
        break;
    case COUNTER_GROUP_BEGINS:
        begin_group(event->item);
        break;
    case COUNTER_GROUP_ENDS:
        end_group();
        break;
    case COUNTER_LAUNCH_ENDS:
        end_launch();
        break;
    }
}

sf_status listen_to_oclgrind(counter_listener *own) {
    counter_listener **listener = plugin_symbol("counter", COUNTER_LISTENER);
    if (!listener)
        return sf_fail(SF_UNSUPPORTED, "its plugin was not built: install liboclgrind-dev (make "
                                       "deps), and run make again");
    *listener = own;
    return SF_OK;
}

sf_status start_counting(sf_device *device, const sf_sim_counts **counts) {
    sf_sim_report *report = sf_sim_report_of(device);
    if (report) {
        sf_sim_settings_of(device)->is_lock_step = true;
        report->counts = (sf_sim_counts){0};
        *counts = &report->counts;
        return SF_OK;
    }
    SF_TRY(listen_to_oclgrind(take_event));
    for (size_t i = 0; i < SF_COUNT(oclgrind.atomic_depths); i++)
        oclgrind.atomic_depths[i] =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    *counts = &oclgrind.counts;
    return SF_OK;
}
