#include "kernels/runtime/cuda/plain.h"

#include "kernels/runtime/templates.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

// A kernel's name is the first word after __global__ that opens a bracket and is no attribute.
static void list_kernels(const char *text, char *names, size_t capacity) {
    bool is_in_head = false;
    while (*(text = skip_blanks_and_comments(text))) {
        const char *word = text;
        size_t length = word_length(word);
        text += length ? length : 1;
        if (length == strlen("__global__") && strncmp(word, "__global__", length) == 0) {
            is_in_head = true;
        } else if (is_in_head && length && strncmp(word, "__", 2) != 0 &&
                   *skip_blanks_and_comments(text) == '(') {
            size_t used = strlen(names);
            snprintf(names + used, capacity - used, "%s%.*s", used ? ";" : "", (int)length, word);
            is_in_head = false;
        }
    }
}

static sf_status ask_for_parameters(sf_device *device, sf_plain_kernel *plain) {
    struct {
        uint32_t count;
        sf_parameter parameters[SF_MAX_PLAIN_PARAMETERS];
    } answer = {0};
    sf_kernel kernel;
    sf_buffer buffer;
    SF_TRY(device->backend->find_kernel(device, plain->program, "syncfold_parameters", 1, &kernel));
    SF_TRY(sf_buffer_allocate(device, sizeof answer, SF_MEMORY_DEVICE, &buffer));
    sf_status status = sf_device_launch(
        device, &(sf_launch){&kernel, {1, 1}, {1, 1}, .arguments = {SF_BUFFER_ARGUMENT(&buffer)}});
    if (status == SF_OK)
        status = sf_buffer_read(&buffer, &answer, sizeof answer);
    sf_buffer_free(&buffer);
    plain->parameter_count = answer.count;
    memcpy(plain->parameters, answer.parameters, sizeof answer.parameters);
    return status;
}

sf_status sf_cuda_build_plain(sf_device *device, const sf_plain_source *source,
                              sf_plain_kernel *plain) {
    static const char *const types[] = {
        [SF_F32] = "float", [SF_F64] = "double", [SF_I32] = "int", [SF_I64] = "long long"};
    char names[1024] = "";
    list_kernels(source->text, names, sizeof names);
    SF_TRY(sf_plain_kernel_choose(names, source->name, plain));
    char *whole;
    if (asprintf(&whole,
                 "#define SYNCFOLD_ELEMENT %s\n#define GROUP_SIZE %u\n#define SYNCFOLD_KERNEL %s\n"
                 "%s#line 1\n%s\n\n%s",
                 types[source->type], source->group_size, plain->name,
                 sf_template_text("plain/before.cu"), source->text,
                 sf_template_text("plain/after.cu")) < 0)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_status status = device->backend->build(device, whole, &plain->program);
    free(whole);
    SF_TRY(status);
    SF_TRY(ask_for_parameters(device, plain));
    return device->backend->find_kernel(device, plain->program, "syncfold_entry",
                                        source->group_size, &plain->kernel);
}
