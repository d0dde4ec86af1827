#include "kernels/runtime/cuda_text.h"

#include "kernels/runtime/templates.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_BYTES = sizeof((sf_kernel_names){0}.all) };

static const char *skip_blanks_and_comments(const char *text) {
    for (;;) {
        const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
        if (end)
            text = end + 2;
        else if (strncmp(text, "//", 2) == 0)
            text += strcspn(text, "\n");
        else if (isspace((unsigned char)*text))
            text++;
        else
            return text;
    }
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool is_word(const char *text, const char *word) {
    return word_length(text) == strlen(word) && strncmp(text, word, strlen(word)) == 0;
}

static void add_name(char names[NAMES_BYTES], const char *name, size_t length) {
    size_t used = strlen(names);
    if (!sf_plain_kernel_is_listed(names, name, length))
        snprintf(names + used, NAMES_BYTES - used, "%s%.*s", used ? ";" : "", (int)length, name);
}

// A kernel's name is the first word after __global__ that opens a bracket and is no attribute.
// NULL if no kernel follows.
static const char *next_kernel(const char *text) {
    bool is_kernel = false;
    while (*(text = skip_blanks_and_comments(text))) {
        const char *word = text;
        size_t length = word_length(word);
        text += length ? length : 1;
        is_kernel |= is_word(word, "__global__");
        if (is_kernel && length && strncmp(word, "__", 2) != 0 &&
            *skip_blanks_and_comments(text) == '(')
            return word;
    }
    return NULL;
}

sf_kernel_names sf_list_cuda_kernels(const char *text) {
    sf_kernel_names names = {""};
    while ((text = next_kernel(text)))
        add_name(names.all, text, word_length(text));
    return names;
}

// A parameter's name is its last word outside any brackets, and before a default value.
static sf_parameter_names read_parameters(const char *text) {
    sf_parameter_names names = {""};
    const char *name = "_";
    bool has_ended = false;
    for (int depth = 1; depth > 0 && *(text = skip_blanks_and_comments(text));) {
        size_t length = word_length(text), used = strlen(names.all);
        depth += (strchr("([<", *text) != NULL) - (strchr(")]>", *text) != NULL);
        has_ended |= *text == '=';
        name = length && depth == 1 && !has_ended ? text : name;
        if (depth == 0 || (depth == 1 && *text == ',')) {
            snprintf(names.all + used, sizeof names.all - used, "%.*s;", (int)word_length(name),
                     name);
            has_ended = false;
        }
        text += length ? length : 1;
    }
    return names;
}

sf_parameter_names sf_list_cuda_parameters(const char *text, const char *kernel) {
    sf_parameter_names names = {""};
    size_t length = word_length(kernel);
    while ((text = next_kernel(text)))
        if (word_length(text) == length && strncmp(text, kernel, length) == 0)
            names = read_parameters(skip_blanks_and_comments(text + length) + 1);
    return names;
}

static sf_status ask_for_parameters(sf_device *device, sf_plain_kernel *plain) {
    struct {
        uint32_t count;
        sf_parameter parameters[SF_MAX_PLAIN_PARAMETERS];
    } answer = {0};
    sf_status status =
        sf_plain_ask(device, plain->program, "syncfold_parameters", &answer, sizeof answer);
    plain->parameter_count = answer.count;
    memcpy(plain->parameters, answer.parameters, sizeof answer.parameters);
    return status;
}

sf_status sf_cuda_build_plain(sf_device *device, const sf_plain_source *source,
                              sf_plain_kernel *plain) {
    snprintf(plain->parameter_names, sizeof plain->parameter_names, "%s", source->parameter_names);
    // With no registers to share out, one compiled text serves all group sizes.
    unsigned bound = device->info.is_simulated ? device->info.max_group_size : source->group_size;
    char *whole;
    if (asprintf(&whole,
                 "#line 1 \"sim/before\"\n%s#define SYNCFOLD_THREADS %u\n%s"
                 "#line 1 \"" SF_PLAIN_FILE "\"\n%s\n\n"
                 "#line 1 \"sim/entry\"\n#define SYNCFOLD_KERNEL ::%s\n%s",
                 source->includes, bound, sf_template_text("plain/before.cu"), source->text,
                 plain->name, sf_template_text("plain/after.cu")) < 0)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_status status = device->backend->build(device, whole, &plain->program);
    free(whole);
    SF_TRY(status);
    SF_TRY(ask_for_parameters(device, plain));
    return device->backend->find_kernel(device, plain->program, "syncfold_entry",
                                        source->group_size, &plain->kernel);
}
