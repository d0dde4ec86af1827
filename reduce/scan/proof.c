// A driver is trusted with a scan's kernels once they have got known answers right.
#include "kernels/runtime/proof.h"

#include "reduce/generate.h"
#include "reduce/scan/reference.h"
#include "reduce/scan/whole.h"

#include <stdlib.h>
#include <string.h>

// From a part of one tile to many of them.
static const uint64_t lengths[] = {2, 1000, 100001};

// Sums of these floats are exact in any order.
static sf_status try_length(sf_scan_plan *plan, uint64_t count, bool is_exclusive, void *elements,
                            void *results) {
    const sf_operator *op = plan->op;
    const sf_device_info *device = sf_device_describe(plan->work.device);
    sf_pattern pattern = op->rounds ? SF_SMALL_INTEGERS : SF_UNIFORM;
    sf_generate_on_host(&(sf_recipe){op->type, pattern, count + is_exclusive, .count = count},
                        elements);
    SF_TRY(sf_scan_memory(plan, is_exclusive, false, elements, count, results));
    if (sf_scan_judge(op, is_exclusive, elements, count, results, SF_NO_ROUNDING).is_right)
        return SF_OK;
    return sf_fail(SF_DEVICE_ERROR,
                   "the driver of %s (%s) is faulty: it gets the running %s of %s wrong in %s",
                   device->name, device->driver, op->name, sf_type_name(op->type),
                   plan->variant.name);
}

static sf_status try_lengths(void *plan, void *findings) {
    (void)findings;
    uint64_t longest = lengths[SF_COUNT(lengths) - 1];
    void *elements = calloc(longest, sizeof(int64_t)), *results = calloc(longest, sizeof(int64_t));
    sf_status status = elements && results ? SF_OK : sf_fail(SF_NO_MEMORY, "out of host memory");
    for (size_t i = 0; i < 2 * SF_COUNT(lengths) && status == SF_OK; i++)
        status = try_length(plan, lengths[i / 2], i % 2, elements, results);
    free(elements);
    free(results);
    return status;
}

static sf_status prove(sf_scan_plan *plan) {
    const sf_device_info *device = sf_device_describe(plan->work.device);
    sf_kernel *kernel = (sf_kernel *)plan->kernels[0];
    if (!kernel || kernel->is_proven || !plan->op->combine || device->is_simulated)
        return SF_OK;
    char *source;
    SF_TRY(sf_scan_source(device, &plan->variant, &source));
    sf_status status = sf_prove_once(device, source, try_lengths, plan, &(char){0}, 1);
    free(source);
    plan->earlier = plan->run.count = 0; // so that no run continues the proof
    kernel->is_proven = status == SF_OK;
    return status;
}

sf_status sf_scan_plan_make_proven(sf_device *device, const sf_operator *op,
                                   const sf_request *request, uint64_t capacity,
                                   sf_scan_plan **plan) {
    SF_TRY(sf_scan_plan_make(device, op, request, capacity, plan));
    sf_status status = prove(*plan);
    if (status != SF_OK) {
        sf_scan_plan_free(*plan);
        *plan = NULL;
    }
    return status;
}
