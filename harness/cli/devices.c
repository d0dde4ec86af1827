#include "harness/base/numbers.h"
#include "harness/base/runtime_guard.h"
#include "harness/base/shortage.h"
#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/data/run_header.h"

#include <inttypes.h>

// A runtime that lacks memory or disk looks like one that is not installed.
static void note_failure(const char *subject) {
    note_runtime_failure(intern_format("%s: %s", subject, sf_last_error()));
}

static void add_devices_of(const char *backend, GArray *devices) {
    unsigned count;
    if (sf_device_count(backend, &count) != SF_OK)
        note_failure(backend);
    for (unsigned index = 0; index < count; index++) {
        const char *id = intern_format("%s:%u", backend, index);
        sf_device *device;
        if (sf_device_open(id, &device) == SF_OK) {
            run_device facts = device_facts(sf_device_describe(device));
            g_array_append_val(devices, facts);
            note_unused_tuning(device);
        } else {
            note_failure(id);
        }
        sf_device_close(device);
    }
}

static void print_device(const run_device *device, bool is_default) {
    printf("%-9s %s%s\n%9s %s; %s, %" PRId64 " compute units, %s", device->id, device->name,
           is_default ? " (default)" : "", "", device->driver, device->kind,
           device->compute_units.value, bytes_text((double)device->memory_bytes.value).text);
    if (device->max_group_size.value)
        printf("\n%9s groups up to %" PRId64 ", %s lanes of %" PRId64 "%s", "",
               device->max_group_size.value, device->lanes, device->warp_width.value,
               device->f64 == FLAG_YES ? "" : ", no f64");
    puts(device->tuning ? ", tuned" : "");
}

static int run(const command_line *line) {
    sf_status status = try_runtimes();
    if (status != SF_OK)
        return exit_code_for(status);
    g_autoptr(GArray) devices = new_device_list();
    for (size_t i = 0; sf_backend_name(i); i++)
        add_devices_of(sf_backend_name(i), devices);
    sf_device *usual;
    sf_open_for_kernels(NULL, &usual);
    json_auto_t *list = json_array();
    FOR_EACH (run_device, device, devices) {
        bool is_default = usual && text_is(device->id, sf_device_describe(usual)->id);
        device->other = with_flag(NULL, "default", is_default);
        if (line->options[OPTION_JSON])
            json_array_append_new(list, device_to_json(device));
        else
            print_device(device, is_default);
    }
    sf_device_close(usual);
    if (line->options[OPTION_JSON])
        print_json(json_incref(list));
    return EXIT_FINE;
}

const command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "List the devices.",
    .options = {OPTION_JSON},
    .run = run,
};
