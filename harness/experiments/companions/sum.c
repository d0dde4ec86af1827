// `sum`: the library's own f32 sum, from sizes where the launch is all to those where memory is.
#include "harness/experiments/arrays.h"
#include "harness/experiments/experiment.h"
#include "harness/experiments/reduction_cell.h"
#include "harness/experiments/reductions.h"
#include "harness/experiments/roof.h"
#include "harness/experiments/tools.h"

static double bytes_read(const cell_key *key) { return sizeof(float) * (double)key->n; }

static const experiment_column columns[] = {
    {"auto", ON_DEVICES, .functions = &reduction_cell},
    {"serial", ON_HOST, .functions = &reduction_cell},
    {"threads", ON_HOST, .functions = &reduction_cell},
    ROOF_COLUMNS,
    {0},
};

static const claim claims[] = {
    {PAYS_WHEN_LARGE("sum", "sum", "auto", 10, 10 * MILLION)},
    {OF_COMPANION("sum"), "sum: OpenCL on the CPU is 8 times slower than serial",
     .conditions = {{"auto", "serial", ROUGHLY(8), .sizes = {10 * MILLION}}}, .is_about_cpu = true},
    {0}};

const experiment sum_experiment = {
    .name = "sum",
    .summary = "an f32 sum on each back end, from 10 to 10^7 elements",
    .is_companion = true,
    .columns = columns,
    .usual = {SIZES(10, 100, 1000, 10000, 100000, 1000000, 10000000), .ops = NAMES("sum"),
              .types = NAMES("f32")},
    SHARES_A_WORKLOAD,
    .host_bytes_needed = reduction_bytes_needed,
    .open_batch = open_reduction_batch,
    .share_seconds = 60,
    .required_up_to = 10000000,
    .work = bytes_read,
    .work_unit = "B",
    .claims = claims,
};
