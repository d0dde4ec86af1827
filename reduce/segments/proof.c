// A driver is trusted with a strategy once it has got known answers right with it.
#include "kernels/runtime/proof.h"
#include "reduce/generate.h"
#include "reduce/segments/host.h"
#include "reduce/segments/upload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Segments within a thread, across threads and across groups; then rows, and columns.
enum { COUNT = 8100, MOST_SEGMENTS = 90 };
static const uint64_t offsets[] = {0, 1, 3, 70, 500, 7999, 8000, COUNT};
static const sf_segment_layout layouts[] = {{COUNT, SF_COUNT(offsets) - 1, true, 0, 1},
                                            {COUNT, MOST_SEGMENTS, false, COUNT / MOST_SEGMENTS, 1},
                                            {COUNT, 3, false, COUNT / 3, 3}};

typedef struct {
    const sf_segment_plan *model;
    sf_segment_plan *plan;
    sf_segment_buffers buffers;
    int64_t elements[SF_MAX_INPUTS][COUNT];
} trial;

static sf_status try_layout(trial *own, const sf_segment_layout *layout) {
    const sf_operator *op = own->plan->op;
    const sf_device_info *device = sf_device_describe(own->plan->work.device);
    int64_t expected[MOST_SEGMENTS] = {0}, found[MOST_SEGMENTS] = {0};
    sf_segment_job job = {op,
                          {own->elements[0], own->elements[op->inputs - 1]},
                          *layout,
                          layout->has_offsets ? offsets : NULL,
                          .results = expected};
    SF_TRY(sf_reduce_segments_on_host(own->plan->work.device, job, &(uint64_t){0}));
    job.results = found;
    sf_status status = sf_run_uploaded(own->plan, &job, &own->buffers);
    if (status == SF_UNSUPPORTED) // then no plan will take such segments
        return SF_OK;
    SF_TRY(status);
    if (memcmp(expected, found, sizeof found) == 0)
        return SF_OK;
    return sf_fail(SF_DEVICE_ERROR,
                   "the driver of %s (%s) is faulty: it gets the %s of %s segments wrong in %s",
                   device->name, device->driver, op->name, sf_type_name(op->type),
                   sf_segment_strategy_name(own->plan->strategy));
}

// Sums of these floats are exact in any order, and none is -0.
static sf_status try_layouts(void *context, void *findings) {
    (void)findings;
    trial *own = context;
    const sf_operator *op = own->model->op;
    for (unsigned i = 0; i < op->inputs; i++) {
        sf_pattern pattern = op->needs_elements ? SF_UNIFORM : SF_SIGNS;
        sf_generate_on_host(&(sf_recipe){op->type, pattern, i + 1, .count = COUNT},
                            own->elements[i]);
    }
    SF_TRY(
        sf_make_segment_plan(own->model->work.device, op, own->model->strategy, COUNT, &own->plan));
    for (size_t i = 0; i < SF_COUNT(layouts); i++)
        SF_TRY(try_layout(own, &layouts[i]));
    return SF_OK;
}

static sf_status prove(const sf_segment_plan *plan) {
    const sf_device_info *device = sf_device_describe(plan->work.device);
    if (!device->prelude || !plan->op->combine || device->is_simulated)
        return SF_OK;
    char *subject;
    trial *own = calloc(1, sizeof *own);
    if (!own || asprintf(&subject, "// %s\n%s", sf_segment_strategy_name(plan->strategy),
                         plan->program.source) < 0) {
        free(own);
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    }
    own->model = plan;
    sf_status status = sf_prove_once(device, subject, try_layouts, own, &(char){0}, 1);
    sf_segment_plan_destroy(own->plan);
    sf_free_segment_buffers(&own->buffers);
    free(own);
    free(subject);
    return status;
}

sf_status sf_make_proven_segment_plan(sf_device *device, const sf_operator *op,
                                      sf_segment_strategy strategy, uint64_t capacity,
                                      sf_segment_plan **plan) {
    SF_TRY(sf_make_segment_plan(device, op, strategy, capacity, plan));
    sf_status status = prove(*plan);
    if (status != SF_OK) {
        sf_segment_plan_destroy(*plan);
        *plan = NULL;
    }
    return status;
}
