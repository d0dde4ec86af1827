// `sum`: the library's own f32 sum, from sizes where the launch is all to those where memory is.
#include "harness/experiments/companions/companion.h"
#include "harness/experiments/reduction_cell.h"
#include "harness/experiments/reductions.h"
#include "harness/experiments/roof.h"

static double bytes_read(const json_t *key) { return sizeof(float) * (double)size_of(key); }

static const companion_form forms[] = {
    {"auto", ON_DEVICES, .functions = &reduction_cell},
    {"serial", ON_HOST, .functions = &reduction_cell},
    {"threads", ON_HOST, .functions = &reduction_cell},
    {ROOF_VARIANT, ON_GPUS, .functions = &device_roof_cell},
    {ROOF_VARIANT, ON_HOST, .functions = &host_roof_cell},
    {NULL},
};

const experiment sum_experiment = {
    .name = "sum",
    .summary = "an f32 sum on each back end, from 10 to 10^7 elements",
    .share_seconds = 60,
    .largest_size = SF_MAX_ELEMENTS,
    .host_bytes_needed = reduction_bytes_needed,
    .open_batch = open_reduction_batch,
    .close_batch = close_reduction_batch,
    .companion = &(const companion){.forms = forms,
                                    .ops = {"sum"},
                                    .types = {"f32"},
                                    .sizes = {10, 100, 1000, 10000, 100000, 1000000, 10000000},
                                    .required_up_to = 10000000,
                                    .work = bytes_read,
                                    .work_unit = "B"},
};
