#include "harness/kernel/limits/limits.h"

#include "harness/base/numbers.h"
#include "harness/data/values.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

enum { USUAL_COUNTED_SIZE = 4096, LARGEST_COUNTED_SIZE = 1 << 20 };

#define KIND_OF(name) (offsetof(sf_sim_counts, name) / sizeof(uint64_t))
#define NAME_OF(name) #name,
#define LISTED(name) #name ", "
#define VALUE_OF(name) run->counts.name,

static const char *const usual_causes[COUNT_KINDS] = {
    [KIND_OF(launches)] = "Let a group take more elements, or finish within one launch.",
    [KIND_OF(group_barriers)] = "Look for a barrier that orders nothing, or for steps that one "
                                "warp could take alone.",
    [KIND_OF(warp_syncs)] = "Look for a __syncwarp that orders nothing.",
    [KIND_OF(shuffles)] = "A warp needs five shuffles to combine its lanes.",
    [KIND_OF(atomics)] = "Combine within a warp or a group first, and let one thread make the "
                         "atomic.",
    [KIND_OF(fences)] = "Only a thread that hands a result over needs a fence.",
    [KIND_OF(global_sectors)] = "Let neighbouring threads read neighbouring elements, and keep the "
                                "tree out of global memory.",
    [KIND_OF(bank_conflicts)] = "Let neighbouring threads use neighbouring slots, and not a stride "
                                "that is a power of two.",
    [KIND_OF(divergent_warps)] = "Keep the active threads side by side, so that whole warps rest.",
    [KIND_OF(work)] = "Look for threads that compute what nobody uses.",
    [KIND_OF(depth)] = "Some thread makes many accesses in a row, as in a serial loop over its "
                       "group. A tree halves what is left at each step.",
};

const char *count_name(size_t kind) { return (const char *[]){SF_SIM_COUNTS(NAME_OF)}[kind]; }

static uint64_t count_of(const counted_run *run, size_t kind) {
    return (uint64_t[]){SF_SIM_COUNTS(VALUE_OF)}[kind];
}

static bool is_counted(const counted_run *run, size_t kind) {
    return run->has_warp_calls || (kind != KIND_OF(warp_syncs) && kind != KIND_OF(shuffles));
}

static sf_status parse_limit(const char *item, count_limits *limits) {
    g_auto(GStrv) parts = g_strsplit(item, "=", 2);
    uint64_t number;
    if (g_strv_length(parts) != 2 || parse_size(g_strstrip(parts[1]), &number) != SF_OK)
        return sf_fail(SF_INVALID, "--limit takes NAME=N,... with whole numbers, not '%s'", item);
    const char *name = g_strdelimit(g_strstrip(parts[0]), "-", '_');
    size_t kind = 0;
    while (kind < COUNT_KINDS && !g_str_equal(name, count_name(kind)))
        kind++;
    if (kind == COUNT_KINDS && !g_str_equal(name, "size"))
        return sf_fail(SF_INVALID, "--limit knows " SF_SIM_COUNTS(LISTED) "and size, not '%s'",
                       name);
    if (kind == COUNT_KINDS ? limits->has_size : limits->is_set[kind])
        return sf_fail(SF_INVALID, "--limit has %s twice", name);
    if (kind < COUNT_KINDS) {
        limits->is_set[kind] = true;
        limits->most[kind] = number;
        return SF_OK;
    }
    limits->size = number;
    limits->has_size = true;
    if (!number || number > LARGEST_COUNTED_SIZE)
        return sf_fail(SF_INVALID, "--limit takes a size from 1 to %s",
                       size_text(LARGEST_COUNTED_SIZE).text);
    return SF_OK;
}

sf_status parse_limits(const char *text, count_limits *limits) {
    *limits = (count_limits){text, .size = USUAL_COUNTED_SIZE};
    g_auto(GStrv) items = g_strsplit(text ? text : "", ",", 0);
    for (char **item = items; *item; item++)
        SF_TRY(parse_limit(*item, limits));
    return SF_OK;
}

static bool is_over(const count_limits *limits, const counted_run *run, size_t kind) {
    return limits->is_set[kind] && count_of(run, kind) > limits->most[kind];
}

const char *explain_excess(const count_limits *limits, const counted_run *run) {
    g_autoptr(GString) text = g_string_new("");
    for (size_t kind = 0; kind < COUNT_KINDS; kind++)
        if (is_over(limits, run, kind))
            g_string_append_printf(text, "%sThe count %s is %" PRIu64 ", above %" PRIu64 ". %s",
                                   text->len ? " " : "", count_name(kind), count_of(run, kind),
                                   limits->most[kind], usual_causes[kind]);
    return text->len ? intern(text->str) : NULL;
}

sf_status check_counted_size(const count_limits *limits, const counted_run *run,
                             uint64_t group_size) {
    uint64_t least = limits->has_size ? limits->size : MIN(limits->size, group_size);
    if (run->size >= least || explain_excess(limits, run))
        return SF_OK;
    return sf_fail(SF_INVALID,
                   "the kernel is right, but takes only %" PRIu64
                   " elements, and --limit needs %" PRIu64,
                   run->size, least);
}

void print_counts(const count_limits *limits, const counted_run *run) {
    if (!run->size)
        return;
    printf("\nCounts for %" PRIu64 " element%s:\n", run->size, run->size == 1 ? "" : "s");
    for (size_t kind = 0; kind < COUNT_KINDS; kind++) {
        if (is_counted(run, kind))
            printf("  %-16s%8" PRIu64, count_name(kind), count_of(run, kind));
        else
            printf("  %-16s%8s", count_name(kind), "-");
        if (limits->is_set[kind] && !is_counted(run, kind))
            printf("  not counted in OpenCL, so its limit does not apply");
        else if (limits->is_set[kind])
            printf("  %s %" PRIu64, is_over(limits, run, kind) ? "OVER the limit of" : "at most",
                   limits->most[kind]);
        putchar('\n');
    }
}

json_t *counts_json(const count_limits *limits, const counted_run *run) {
    if (!run->size)
        return json_null();
    json_t *counts = json_pack("{s:I}", "size", (json_int_t)run->size), *over = json_array();
    for (size_t kind = 0; kind < COUNT_KINDS; kind++) {
        json_object_set_new(counts, count_name(kind),
                            is_counted(run, kind) ? json_integer((json_int_t)count_of(run, kind))
                                                  : json_null());
        if (is_over(limits, run, kind))
            json_array_append_new(over, json_string(count_name(kind)));
    }
    json_object_set_new(counts, "over_limit", over);
    return counts;
}
