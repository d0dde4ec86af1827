#include "harness/cli/kernel_options.h"

#include "harness/base/support.h"

enum { MOST_ITEMS = 4096 };

sf_status option_kernel_file(const command_line *line, const char *path, kernel_file *file) {
    const char *kernel = line->options[OPTION_KERNEL];
    *file = (kernel_file){0};
    if (!path)
        return kernel || line->options[OPTION_ITEMS]
                   ? sf_fail(SF_INVALID, "--kernel and --items go with --kernel-file")
                   : SF_OK;
    for (const char *letter = kernel; letter && *letter; letter++)
        if (*letter < ' ' || *letter > '~')
            return sf_fail(SF_INVALID, "--kernel takes a name in printable ASCII");
    uint64_t items = 1;
    uint64_t group_size = 0;
    SF_TRY(option_count(line, OPTION_ITEMS, 1, MOST_ITEMS, &items));
    SF_TRY(option_count(line, OPTION_GROUP_SIZE, 1, INT32_MAX, &group_size));
    file->kernel = kernel ? format_text("%s", kernel) : NULL;
    file->items = (unsigned)items;
    file->group_size = (unsigned)group_size;
    SF_TRY(kernel_file_read(path, file));
    if (!file->group_size)
        file->group_size = kernel_file_own_group_size(file);
    return SF_OK;
}

const char *option_device_for(const command_line *line, const kernel_file *file) {
    return option_or(line, OPTION_DEVICE, file->text ? kernel_file_backend(file) : NULL);
}
