// The experiments' own cells on the device under test. The bundle runs this under
// compute-sanitizer.
#include "harness/base/support.h"
#include "harness/data/rows.h"
#include "harness/experiments/experiment.h"
#include "harness/measure/measure.h"
#include "harness/measure/variant.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { MOST_CELLS = 256 };

static size_t right_rows;

static void assert_right(json_t *row) {
    bool is_right =
        field_is(row, "status", "ok") || strstr(text_field(row, "reason"), "right, but");
    ck_assert_msg(is_right || field_is(row, "status", "unsupported"), "%s: %s",
                  text_field(row, "variant"), text_field(row, "reason"));
    right_rows += is_right;
    json_decref(row);
}

static void ignore_announcement(size_t index) { (void)index; }

// Runs our own cells of the batch that starts at key `first`, and returns where the next one
// starts.
static size_t run_batch(const bench *stand, const experiment *study, const json_t *keys,
                        size_t first) {
    void *shared = NULL;
    cell cells[MOST_CELLS];
    size_t count = 0;
    size_t end = first;
    if (study->open_batch)
        assert_ok(study->open_batch(json_array_get(keys, first), stand->host, 1, &shared));
    for (; same_batch(json_array_get(keys, first), json_array_get(keys, end)); end++) {
        const json_t *key = json_array_get(keys, end);
        reduction_variant who;
        bool is_peer = variant_find(text_field(key, "variant"), &who) == SF_OK && who.is_peer;
        if (!is_peer && !field_is(key, "device", "host"))
            cells[count++] =
                (cell){study->functions_for(key), key, stand->device, .shared = shared};
    }
    measure_batch(cells, count,
                  &(measure_settings){1, ignore_announcement, .deliver = assert_right});
    if (shared)
        study->close_batch(json_array_get(keys, first), shared);
    return end;
}

static void run_experiment(const bench *stand, const char *name, sweep_grid grid) {
    const experiment *study = experiment_find(name);
    json_t *device = device_json(stand->info);
    json_t *keys = json_array();
    grid.is_named = true;
    study->list_cells(&grid, device, keys);
    right_rows = 0;
    for (size_t first = 0; first < json_array_size(keys);)
        first = run_batch(stand, study, keys, first);
    json_decref(keys);
    json_decref(device);
}

TEST("device", every_timed_cell_is_right) {
    bench stand = open_bench(NULL);
    if (stand.info->is_cpu) {
        skip_test("on a CPU device the command's own tests sweep");
        close_bench(&stand);
        return;
    }
    json_t *lists = json_pack("[[i], [ss], [s], [s]]", 9001, "f32", "i32", "resident", "random");
    sweep_grid grid = {json_array_get(lists, 0), .timings = json_array_get(lists, 2)};
    run_experiment(&stand, "ladder", grid);
    ck_assert_uint_eq(right_rows, 9);
    grid.types = json_array_get(lists, 1);
    run_experiment(&stand, "sync", grid);
    ck_assert_uint_eq(right_rows, 2 * 9);
    grid.shapes = json_array_get(lists, 3);
    run_experiment(&stand, "rank", grid);
    ck_assert_uint_ge(right_rows, 7);
    json_decref(lists);
    close_bench(&stand);
}

TEST("device", every_primitives_loop_is_right) {
    bench stand = open_bench(NULL);
    run_experiment(&stand, "primitives", (sweep_grid){0});
    bool has_warps = stand.info->lanes == SF_LANES_WARP || stand.info->lanes == SF_LANES_SUBGROUP;
    size_t sizes =
        sf_tree_depth(stand.info->max_group_size < 1024 ? stand.info->max_group_size : 1024) - 4;
    ck_assert_uint_eq(right_rows, 2 * sizes + 4 + has_warps +
                                      (has_warps && stand.info->features & SF_FEATURE_SHUFFLE) +
                                      (stand.info->features & SF_FEATURE_DEVICE_FENCE ? 2 : 0));
    close_bench(&stand);
}
