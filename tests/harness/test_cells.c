// The experiments' own cells on the device under test. The bundle runs this under
// compute-sanitizer.
#include "harness/contender.h"
#include "harness/experiments/experiment.h"
#include "harness/measure/measure.h"
#include "harness/run/rows.h"
#include "harness/support.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { MOST_CELLS = 32 };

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
    void *shared;
    cell cells[MOST_CELLS];
    size_t count = 0;
    size_t end = first;
    assert_ok(study->open_batch(json_array_get(keys, first), stand->host, 1, &shared));
    for (; same_batch(json_array_get(keys, first), json_array_get(keys, end)); end++) {
        const json_t *key = json_array_get(keys, end);
        contender who;
        bool is_peer = contender_find(text_field(key, "variant"), &who) == SF_OK && who.is_peer;
        if (!is_peer && !field_is(key, "device", "host"))
            cells[count++] =
                (cell){study->functions_for(key), key, stand->device, .shared = shared};
    }
    measure_batch(cells, count, &(measure_settings){1, ignore_announcement, assert_right});
    study->close_batch(shared);
    return end;
}

TEST("device", every_timed_cell_is_right) {
    bench stand = open_bench(NULL);
    if (stand.info->is_cpu) {
        skip_test("on a CPU device the command's own tests sweep");
        close_bench(&stand);
        return;
    }
    json_t *device = device_json(stand.info);
    json_t *lists =
        json_pack("[[i], [sss], [s], [s]]", 9001, "f32", "f64", "i32", "resident", "random");
    sweep_grid grid = {json_array_get(lists, 0), .types = json_array_get(lists, 1),
                       .timings = json_array_get(lists, 2)};
    for (size_t i = 0; experiment_at(i); i++) {
        json_t *keys = json_array();
        grid.shapes = strcmp(experiment_at(i)->name, "rank") == 0 ? json_array_get(lists, 3) : NULL;
        experiment_at(i)->list_cells(&grid, device, keys);
        right_rows = 0;
        for (size_t first = 0; first < json_array_size(keys);)
            first = run_batch(&stand, experiment_at(i), keys, first);
        ck_assert_uint_ge(right_rows, 7);
        json_decref(keys);
    }
    json_decref(lists);
    json_decref(device);
    close_bench(&stand);
}
