#include "harness/kernel/scan_trial.h"

#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/scalars.h"
#include "harness/kernel/trial_input.h"
#include "reduce/scan/reference.h"
#include "reduce/scan/whole.h"

#include <inttypes.h>
#include <math.h>

static short_text text_of(sf_type type, long double number) {
    return value_text(sf_type_is_float(type) ? (sf_value){type, .real = (double)number}
                                             : (sf_value){SF_I64, .integer = (int64_t)number});
}

// Each `part` of the elements has a scan of its own.
static void judge(const sf_operator *op, bool is_exclusive, const char *elements, uint64_t length,
                  uint64_t part, const char *results, scan_trial *trial) {
    size_t result_bytes = sf_type_bytes(sf_scan_result_type(op));
    trial->first_wrong = length;
    for (uint64_t first = 0; first < length && !trial->cause; first += part) {
        sf_scan_judgement judged = sf_scan_judge(
            op, is_exclusive, elements + first * op->element_bytes, MIN(part, length - first),
            results + first * result_bytes, SF_NO_ROUNDING);
        if (judged.is_right)
            continue;
        trial->first_wrong = first + judged.index;
        trial->expected = text_of(op->type, judged.wanted);
        trial->actual = text_of(op->type, judged.got);
        trial->cause = intern_format(
            "That is the first wrong result, number %" PRIu64 " from 0. %s", trial->first_wrong,
            isnan(judged.got) ? "It holds poison: nothing wrote it, or it comes from memory that "
                                "nothing wrote."
                              : "Sums of this input are exact in any order, so look for an element "
                                "that is lost or added twice.");
    }
}

sf_status try_user_scan(const user_program *program, const void *elements, uint64_t length,
                        pass_options options, scan_trial *trial) {
    const kernel_contract *contract = &program->contract;
    g_autofree void *results = allocate(length, sizeof(int64_t));
    output_faults faults;
    *trial = (scan_trial){0};
    SF_TRY(user_passes_scan(program, elements, length, options, results, &faults));
    judge(program->op, g_str_equal(contract->op, EXCLUSIVE_SCAN), elements, length,
          contract->spans_groups ? length : contract->tile, results, trial);
    if (faults.wrote_past_the_end && !trial->cause) {
        trial->expected = (short_text){"nothing"};
        trial->actual = (short_text){"a further result"};
        trial->cause =
            "The kernel wrote past the end of its output, which is as long as its input.";
    }
    return SF_OK;
}

sf_status try_scan_variant(sf_device *sim, const sf_request *variant, const sf_operator *op,
                           bool is_exclusive, uint64_t length, uint32_t seed, scan_trial *trial) {
    g_autofree void *elements = trial_input(op, length, seed);
    g_autofree void *results = allocate(length, sizeof(int64_t));
    sf_scan_plan *plan;
    *trial = (scan_trial){0};
    SF_TRY(sf_scan_plan_make(sim, op, variant, length, &plan));
    trial->group_size = plan->variant.group_size;
    sf_status status = sf_poison_plan(&plan->work);
    if (status == SF_OK)
        status = sf_scan_memory(plan, is_exclusive, false, elements, length, results);
    if (status == SF_OK)
        judge(op, is_exclusive, elements, length, length, results, trial);
    sf_scan_plan_free(plan);
    return status;
}
