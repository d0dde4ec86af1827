#include "harness/kernel/check/command_words.h"

#include "harness/base/support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_option(json_t *words, const char *name, json_t *value) {
    json_array_append_new(words, json_string(name));
    json_array_append_new(words, value);
}

json_t *check_words(const check_request *request, const char *device, uint64_t size,
                    uint32_t seed) {
    const kernel_file *file = &request->file;
    json_t *words = json_array();
    if (file->kernel)
        add_option(words, "--kernel", json_string(file->kernel));
    if (request->has_type)
        add_option(words, "--type", json_string(sf_type_name(request->op->type)));
    if (strcmp(request->op->name, "sum") != 0)
        add_option(words, "--op", json_string(request->op->name));
    if (file->items != 1 || kernel_file_strides(file))
        add_option(words, "--items", json_sprintf("%u", file->items));
    if (file->group_size)
        add_option(words, "--group-size", json_sprintf("%u", file->group_size));
    if (device)
        add_option(words, "--device", json_string_nocheck(device));
    if (request->has_timeout)
        add_option(words, "--timeout", json_sprintf("%g", request->timeout_seconds));
    if (size)
        add_option(words, "--size", json_sprintf("%llu", (unsigned long long)size));
    if (size || seed != 1)
        add_option(words, "--seed", json_sprintf("%u", seed));
    if (request->path[0] == '-')
        json_array_append_new(words, json_string("--"));
    json_array_append_new(words, json_string_nocheck(request->path));
    return words;
}

static void write_quoted(FILE *out, const char *word) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:";
    if (!word[strspn(word, PLAIN)]) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", out);
        else
            fputc(*word, out);
    fputc('\'', out);
}

char *replay_command(const check_request *request, uint64_t size, uint32_t seed) {
    json_t *words = check_words(request, request->has_device ? request->device : NULL, size, seed);
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    write_quoted(out, program_invocation_name); // as typed, as it may not be on the path
    fputs(" check", out);
    for (size_t i = 0; i < json_array_size(words); i++) {
        fputc(' ', out);
        write_quoted(out, json_string_value(json_array_get(words, i)));
    }
    fclose(out);
    json_decref(words);
    return text;
}
