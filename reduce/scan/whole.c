#include "reduce/scan/whole.h"

#include "reduce/kept.h"
#include "reduce/pieces.h"

#include <string.h>

// A CPU device works in the caller's memory, and OpenCL allows only one buffer on that.
static sf_status scan_piece(sf_scan_plan *plan, sf_scan_run *run, const void *elements,
                            void *results, sf_buffer kept[SF_MAX_INPUTS]) {
    sf_device *device = plan->work.device;
    bool is_cpu = sf_device_describe(device)->is_cpu, is_shared = is_cpu && elements == results;
    uint64_t bytes = run->count * plan->variant.form.result_bytes;
    if (!is_shared)
        SF_TRY(sf_buffer_show(device, elements, run->count * plan->op->element_bytes, &kept[0]));
    sf_buffer_hide(&kept[1]);
    SF_TRY(is_cpu ? sf_buffer_lend(device, results, bytes, &kept[1])
                  : sf_buffer_reserve(device, bytes, SF_MEMORY_DEVICE, &kept[1]));
    run->elements = kept[is_shared];
    run->results = kept[1];
    SF_TRY(sf_scan_plan_queue(plan, run));
    SF_TRY(sf_scan_plan_collect(plan));
    return sf_buffer_read(&kept[1], results, bytes);
}

sf_status sf_scan_memory(sf_scan_plan *plan, bool is_exclusive, bool continues,
                         const void *elements, uint64_t count, void *results) {
    const sf_device_info *device = sf_device_describe(plan->work.device);
    size_t element_bytes = plan->op->element_bytes, result_bytes = plan->variant.form.result_bytes;
    uint64_t limit =
        device->prelude ? sf_piece_limit(device, plan->op) * element_bytes / result_bytes : count;
    sf_buffer *kept;
    SF_TRY(sf_kept_inputs(plan->work.device, &kept));
    sf_status status = SF_OK;
    for (uint64_t done = 0; done < count && status == SF_OK; done += limit) {
        sf_scan_run run = {.count = sf_least(limit, count - done), is_exclusive, continues || done};
        status = scan_piece(plan, &run, (const char *)elements + done * element_bytes,
                            (char *)results + done * result_bytes, kept);
    }
    for (int i = 0; i < SF_MAX_INPUTS; i++)
        sf_buffer_hide(&kept[i]);
    return status;
}

enum { MOST_PLANS = 16 };

typedef struct {
    sf_scan_plan *plans[MOST_PLANS];
    unsigned made; // the oldest gives way
} kept_plans;

static void drop_plans(void *memory) {
    kept_plans *all = memory;
    for (int i = 0; i < MOST_PLANS; i++)
        sf_scan_plan_free(all->plans[i]);
    *all = (kept_plans){0};
}

static sf_status find_plan(sf_device *device, kept_plans *all, const sf_operator *op,
                           sf_scan_plan **plan) {
    for (int i = 0; i < MOST_PLANS; i++) {
        *plan = all->plans[i];
        if (*plan && sf_is_same_operator((*plan)->op, op))
            return SF_OK;
    }
    sf_scan_plan **place = &all->plans[all->made++ % MOST_PLANS];
    sf_scan_plan_free(*place);
    sf_status status =
        sf_scan_plan_make_proven(device, op, &(sf_request){.name = "auto"}, 0, place);
    *plan = *place;
    return status;
}

// Less than a tile of the host, and over sooner than a plan could start.
enum { SHORT_COUNT = 8192 };

static void scan_short(const sf_scan_form *form, sf_stretch stretch) {
    sf_accumulator running;
    form->op->fold_serial((const void *[]){stretch.elements, stretch.elements}, 0, 0, &running);
    stretch.vector_bytes = sf_widest_vectors();
    form->scan_vector(&stretch, &running);
}

sf_status sf_scan_whole(sf_device *device, const sf_operator *op, bool is_exclusive,
                        const void *elements, uint64_t count, void *results) {
    kept_plans *all;
    sf_scan_plan *plan;
    SF_TRY(sf_device_keep(device, sizeof *all, drop_plans, (void **)&all));
    SF_TRY(find_plan(device, all, op, &plan));
    bool is_short = !plan->variant.grid && count <= SHORT_COUNT;
    // Only a plan of the host finds it before it writes.
    const sf_scan_form *form = &plan->variant.form;
    uint64_t added = count ? count - is_exclusive : 0;
    if ((plan->variant.grid || is_short) && form->reach &&
        form->reach(elements, added) > INT64_MAX) {
        uint64_t index = form->first_misfit(elements, added, 0);
        if (index < added)
            return sf_fail_on_running_sum(index);
    }
    if (is_short) {
        scan_short(form, (sf_stretch){elements, results, count, .is_exclusive = is_exclusive});
        return SF_OK;
    }
    sf_status status = sf_scan_memory(plan, is_exclusive, false, elements, count, results);
    if (status != SF_OK && status != SF_INVALID) // which may have left counters unfinished
        drop_plans(all);
    return status;
}
