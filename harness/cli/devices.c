#include "harness/base/numbers.h"
#include "harness/base/runtime_guard.h"
#include "harness/base/shortage.h"
#include "harness/base/support.h"
#include "harness/cli/commands.h"

#include <glib.h>
#include <stdlib.h>

// A runtime that lacks memory or disk looks like one that is not installed.
static void note_failure(const char *subject) {
    g_autofree char *message = g_strdup_printf("%s: %s", subject, sf_last_error());
    note_runtime_failure(message);
}

static void add_devices_of(const char *backend, json_t *devices) {
    unsigned count;
    if (sf_device_count(backend, &count) != SF_OK)
        note_failure(backend);
    for (unsigned index = 0; index < count; index++) {
        char *id = format_text("%s:%u", backend, index);
        sf_device *device;
        if (sf_device_open(id, &device) == SF_OK) {
            json_array_append_new(devices, device_json(sf_device_describe(device)));
            note_unused_tuning(device);
        } else {
            note_failure(id);
        }
        sf_device_close(device);
        free(id);
    }
}

static void print_device(const json_t *device) {
    printf("%-9s %s%s\n%9s %s; %s, %llu compute units, %s", text_field(device, "id"),
           text_field(device, "name"),
           json_is_true(json_object_get(device, "default")) ? " (default)" : "", "",
           text_field(device, "driver"), text_field(device, "kind"),
           (unsigned long long)count_field(device, "compute_units"),
           bytes_text((double)count_field(device, "memory_bytes")).text);
    if (count_field(device, "max_group_size"))
        printf("\n%9s groups up to %llu, %s lanes of %llu%s", "",
               (unsigned long long)count_field(device, "max_group_size"),
               text_field(device, "lanes"), (unsigned long long)count_field(device, "warp_width"),
               json_is_true(json_object_get(device, "f64")) ? "" : ", no f64");
    if (json_object_get(device, "tuning"))
        fputs(", tuned", stdout);
    putchar('\n');
}

static int run(const command_line *line) {
    sf_status status = try_runtimes();
    if (status != SF_OK)
        return exit_code_for(status);
    json_t *devices = json_array();
    for (size_t i = 0; sf_backend_name(i); i++)
        add_devices_of(sf_backend_name(i), devices);
    sf_device *usual;
    sf_device_open(NULL, &usual);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        json_t *device = json_array_get(devices, i);
        bool is_default = usual && field_is(device, "id", sf_device_describe(usual)->id);
        json_object_set_new(device, "default", json_boolean(is_default));
        if (!line->options[OPTION_JSON])
            print_device(device);
    }
    sf_device_close(usual);
    if (line->options[OPTION_JSON])
        print_json(json_incref(devices));
    json_decref(devices);
    return EXIT_FINE;
}

const command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "List the devices.",
    .options = {OPTION_JSON},
    .run = run,
};
