// A trace as text, and as JSON.
#include "harness/base/support.h"
#include "harness/kernel/trace/trace.h"

static const char *task_name(const trace_request *request) {
    return request->kind == TRACE_RANKING ? "rank" : request->is_scan ? "scan" : request->op->name;
}

const char *trace_device_name(const trace_request *request) {
    return request->on_sim ? "sim" : "Oclgrind";
}

const char *trace_finding_text(unsigned line, unsigned other_line, const char *detail) {
    if (line && other_line && other_line != line)
        return intern_format("lines %u and %u: %s", line, other_line, detail);
    return line ? intern_format("line %u: %s", line, detail) : intern(detail);
}

static unsigned work_items_of(const trace *run) {
    return run->launches[run->request.on_sim ? run->input_step->launch : 0].work_items;
}

static const char *kind_name(const trace *run, const trace_access *access) {
    if (trace_is_take(run, access))
        return trace_is_vote(run, access) ? "collective" : "shuffle";
    return trace_is_offer(run, access) ? "offer" : access_kind_names[access->kind];
}

const char *trace_settings_text(const trace *run) {
    const trace_request *request = &run->request;
    unsigned work_items = work_items_of(run);
    return intern_format("%s of %u %s, %u work-item%s per group, warps of %u, %u banks",
                         task_name(request), (unsigned)request->size,
                         request->kind == TRACE_RANKING ? "nodes" : sf_type_name(request->op->type),
                         work_items, work_items == 1 ? "" : "s", (unsigned)request->warp_width,
                         (unsigned)request->banks);
}

const char *trace_totals_text(const trace *run) {
    return intern_format("work %zu, depth %u, launches %zu, barriers %u, divergent warps %u, "
                         "bank conflicts %u",
                         run->access_count, run->total.depth, run->launch_count,
                         run->total.barriers, run->total.divergent_warps,
                         run->total.bank_conflicts);
}

static void print_access(FILE *out, const trace *run, const trace_access *access) {
    const trace_array *array = &run->arrays[access->array];
    fprintf(out, "%s%s %s[%zu]=%s", access->follows_fence ? "fence, " : "", kind_name(run, access),
            array->name, access->slot, access->value.text);
    bool shows_link = array->holds == HOLDS_NODES && access->has_link;
    if (shows_link && access->link == TRACE_NO_LINK)
        fputs("->end", out);
    else if (shows_link)
        fprintf(out, "->%lld", (long long)access->link);
    if (access->conflicts)
        fputs(" (conflict)", out);
    if (access->is_early)
        fputs(" (too early)", out);
    if (access->is_handed_over)
        fputs(" (handed over)", out);
    if (access->is_unused && access->kind == ACCESS_READ)
        fputs(" (unused)", out);
}

static const char *barrier_text(const trace_barrier *barrier) {
    if (barrier->diverges)
        return "divergent barrier: only some work-items of a group reach it";
    return barrier->spans_groups ? "barrier across groups" : "barrier";
}

// Each statement once, in the order of its first access.
static void print_statements(FILE *out, const trace *run, const trace_step *step) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const trace_access *access = step->accesses; access < step->accesses + step->count;
         access++) {
        if (!trace_source_line(run, access->place))
            continue;
        trace_place start = trace_statement_start(run, access->place);
        char *name = g_strdup_printf("%s:%u", start.file, start.line);
        if (g_hash_table_add(seen, name))
            fprintf(out, "\n  %s: %s", name, trace_statement(run, start, NULL));
    }
}

void trace_print_step(FILE *out, const trace *run, size_t position) {
    const trace_step *step = &run->steps[position];
    if (position == 0 || step[-1].launch != step->launch)
        fprintf(out, "launch %u: %s\n", step->launch + 1, run->launches[step->launch].kernel);
    if (step->follows_warp_sync)
        fputs("warp sync\n", out);
    fprintf(out, "step %zu: active lanes %u, divergent warps %u of %u, bank conflicts %u%s",
            position + 1, step->active, step->divergent_warps, step->active_warps,
            step->bank_conflicts,
            step->in_vector_lanes ? "; work-item 0 runs these lanes in a private array" : "");
    print_statements(out, run, step);
    for (size_t i = 0; i < step->count; i++) {
        const trace_access *access = &step->accesses[i];
        if (trace_opens_thread(step, i))
            fprintf(out, "\n  group %u %s %u: ", access->group,
                    step->in_vector_lanes ? "lane" : "thread", access->thread);
        else
            fputs(", ", out);
        print_access(out, run, access);
    }
    fputc('\n', out);
    for (unsigned i = 0; i < step->barriers_after; i++)
        fprintf(out, "%s\n", barrier_text(&trace_barriers_after(run, step)[i]));
}

void trace_print(FILE *out, const trace *run) {
    fprintf(out, "%s: %s\n\n", run->request.subject, trace_settings_text(run));
    for (size_t i = 0; i < run->step_count; i++)
        trace_print_step(out, run, i);
    fprintf(out, "\n%s\n%s\n", trace_totals_text(run), run->outcome);
    if (run->finding)
        fprintf(out, "%s reports: %s\n", trace_device_name(&run->request), run->finding);
}

static json_t *access_json(const trace *run, const trace_access *access) {
    const trace_array *array = &run->arrays[access->array];
    json_t *fields =
        json_pack("{s:s, s:i, s:i, s:i, s:s, s:s, s:i, s:s, s:o*, s:b, s:b}", "kind",
                  kind_name(run, access), "group", access->group, "thread", access->thread,
                  "work_item", access->work_item, "space", trace_space_names[array->space], "array",
                  printable_line(array->name), "slot", (int)access->slot, "value",
                  access->value.text, "link", access->has_link ? json_integer(access->link) : NULL,
                  "conflict", access->conflicts, "too_early", access->is_early);
    if (access->place.line)
        json_object_update_new(fields,
                               json_pack("{s:s, s:i}", "file", printable_line(access->place.file),
                                         "line", access->place.line));
    if (run->request.on_sim)
        json_object_update_new(
            fields, json_pack("{s:b, s:b, s:b}", "fence_before", access->follows_fence,
                              "handed_over", access->is_handed_over, "unused", access->is_unused));
    return fields;
}

static json_t *step_json(const trace *run, const trace_step *step) {
    json_t *accesses = json_array();
    for (size_t i = 0; i < step->count; i++)
        json_array_append_new(accesses, access_json(run, &step->accesses[i]));
    json_t *fields = json_pack(
        "{s:i, s:s, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:i, s:b, s:o}", "launch", step->launch + 1,
        "kernel", printable_line(run->launches[step->launch].kernel), "active_lanes", step->active,
        "active_warps", step->active_warps, "divergent_warps", step->divergent_warps,
        "bank_conflicts", step->bank_conflicts, "work", (int)step->count, "depth", step->depth,
        "barriers_after", step->barriers_after, "divergent_barriers_after",
        trace_divergent_barriers(run, step), "vector_lanes", step->in_vector_lanes, "accesses",
        accesses);
    if (run->request.on_sim)
        json_object_update_new(fields, json_pack("{s:b, s:b}", "warp_sync_before",
                                                 step->follows_warp_sync, "grid_barrier_after",
                                                 trace_ends_in_grid_barrier(run, step)));
    return fields;
}

json_t *trace_json(const trace *run) {
    const trace_request *request = &run->request;
    json_t *steps = json_array();
    for (size_t i = 0; i < run->step_count; i++)
        json_array_append_new(steps, step_json(run, &run->steps[i]));
    return json_pack(
        "{s:s, s:s*, s:s, s:s, s:i, s:i, s:i, s:i, s:s, s:s?, s:i, s:i, s:i, s:i, s:i, s:i, s:o}",
        "subject", printable_line(request->subject), "device", request->on_sim ? "sim" : NULL, "op",
        task_name(request), "type", sf_type_name(request->op->type), "n", (int)request->size,
        "work_items", work_items_of(run), "warp_width", (int)request->warp_width, "banks",
        (int)request->banks, "outcome", printable_line(run->outcome), "finding",
        run->finding ? printable_line(run->finding) : NULL, "work", (int)run->access_count, "depth",
        run->total.depth, "launches", (int)run->launch_count, "barriers", run->total.barriers,
        "divergent_warps", run->total.divergent_warps, "bank_conflicts", run->total.bank_conflicts,
        "steps", steps);
}
