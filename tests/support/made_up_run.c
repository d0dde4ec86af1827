#include "tests/support/made_up_run.h"

#include "harness/base/support.h"
#include "kernels/runtime/files.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

static void write_line(const char *folder, const char *name, const char *mode, json_t *value) {
    ck_assert(sf_make_folders(folder));
    char *path = format_text("%s/%s", folder, name);
    FILE *file = fopen(path, mode);
    free(path);
    ck_assert_int_eq(json_dumpf(value, file, JSON_COMPACT), 0);
    fputc('\n', file);
    fclose(file);
    json_decref(value);
}

void make_up_header(const char *folder, const char *device_kind, const char *device_name) {
    write_line(folder, "run.json", "w",
               json_pack("{s:i, s:b, s:[{s:s, s:s, s:s}]}", "format", 1, "finished", true,
                         "devices", "id", "opencl:0", "kind", device_kind, "name", device_name));
}

void make_up_row(const char *folder, made_up_cell cell) {
    json_t *row = json_pack("{s:s, s:s, s:s, s:s, s:s, s:I, s:s, s:s, s:{}, s:s}", "experiment",
                            "sync", "variant", cell.variant, "device", cell.device, "op", "sum",
                            "type", "f64", "n", cell.n, "timing", "resident", "cache", "warm",
                            "params", "status", cell.low_ns > 0 ? "ok" : "wrong");
    double high = cell.high_ns > 0 ? cell.high_ns : cell.low_ns;
    double middle = (cell.low_ns + high) / 2;
    json_object_update_new(
        row, cell.low_ns > 0 ? json_pack("{s:{s:i}, s:[ffffff]}", "ran", "passes", 3, "samples_ns",
                                         cell.low_ns, middle, middle, middle, middle, high)
                             : json_pack("{s:s}", "reason", "got 1, expected 2"));
    if (cell.more)
        json_object_update_new(row, json_loads(cell.more, 0, NULL));
    write_line(folder, "rows.jsonl", "a", row);
}
