#include "harness/base/support.h"
#include "harness/base/exit_codes.h"
#include "kernels/runtime/draft.h"
#include "kernels/runtime/files.h"
#include "reduce/tuning.h"

#include <ctype.h>
#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void end_for_lack_of_memory(void) {
    note("out of host memory");
    sf_draft_remove_latest();
    _exit(EXIT_BAD_INPUT);
}

static void *or_exit(void *memory) {
    if (!memory)
        end_for_lack_of_memory();
    return memory;
}

void *allocate(size_t count, size_t bytes) { return or_exit(calloc(count ? count : 1, bytes)); }

void *reallocate(void *memory, size_t bytes) { return or_exit(realloc(memory, bytes)); }

char *format_text(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_exit(length < 0 ? NULL : text);
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("syncfold: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

const char *text_field(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

uint64_t count_field(const json_t *object, const char *name) {
    return (uint64_t)json_integer_value(json_object_get(object, name));
}

bool field_is(const json_t *object, const char *name, const char *text) {
    return strcmp(text_field(object, name), text) == 0;
}

const char *printable_line(const char *message) {
    char line[600];
    g_strlcpy(line, message, sizeof line);
    for (char *letter = line; *letter; letter++)
        if (!g_ascii_isprint(*letter))
            *letter = ' ';
    return g_intern_string(line);
}

json_t *reason_json(const char *message) { return json_string(printable_line(message)); }

char *dashed_words(const char *text, bool keeps_other_alphabets) {
    GString *slug = g_string_new("");
    for (bool is_after_gap = false; *text; text++) {
        bool is_kept = g_ascii_isalnum(*text) || (keeps_other_alphabets && !isascii(*text));
        if (is_kept && is_after_gap && slug->len)
            g_string_append_c(slug, '-');
        if (is_kept)
            g_string_append_c(slug, g_ascii_tolower(*text));
        is_after_gap = !is_kept;
    }
    return g_string_free(slug, false);
}

char *slug_of(const char *text) { return dashed_words(text, false); }

uint64_t hash_json(const json_t *value) {
    char *text = or_exit(json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS));
    uint64_t hash = sf_hash(SF_HASH_START, text, strlen(text));
    free(text);
    return hash;
}

char *executable_folder(void) {
    char *path = realpath("/proc/self/exe", NULL);
    if (!path)
        return format_text(".");
    *strrchr(path, '/') = '\0';
    return path;
}

void note_unused_tuning(const sf_device *device) {
    const char *cause = sf_tuning_of(sf_device_describe(device))->note;
    if (cause)
        note("%s", cause);
}

json_t *device_json(const sf_device_info *device) {
    json_t *winners = sf_tuning_of(device)->winners;
    return json_pack(
        "{s:s, s:s, s:o, s:o, s:s, s:s, s:i, s:i, s:i, s:b, s:I, s:I, s:I, s:O*}", "id", device->id,
        "backend", device->backend, "name", reason_json(device->name), "driver",
        reason_json(device->driver), "kind",
        device->is_simulated ? "simulator" : (device->is_cpu ? "cpu" : "gpu"), "lanes",
        sf_lanes_name(device->lanes), "warp_width", device->warp_width, "compute_units",
        device->compute_units, "max_group_size", device->max_group_size, "f64",
        (device->features & SF_FEATURE_F64) != 0, "memory_bytes", (json_int_t)device->memory_bytes,
        "max_buffer_bytes", (json_int_t)device->max_buffer_bytes, "cache_bytes",
        (json_int_t)device->cache_bytes, "tuning", json_array_size(winners) ? winners : NULL);
}

char *device_words(const json_t *device) {
    const char *kind = field_is(device, "kind", "cpu") ? "a CPU" : "neither CPU nor GPU";
    return format_text("%s (%s), %s", text_field(device, "name"), text_field(device, "driver"),
                       field_is(device, "kind", "gpu") ? "a GPU" : kind);
}
