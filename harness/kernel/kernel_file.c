#include "harness/kernel/kernel_file.h"

#include "harness/base/support.h"
#include "harness/data/values.h"
#include "kernels/runtime/plain_kernel.h"

#include <ctype.h>
#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_BYTES = 1 << 20 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

char *kernel_file_label(const char *path) {
    const char *name = basename(path);
    // With an ending, it cannot be the name of a variant.
    char *label = format_text("%s%s", name, strchr(name, '.') ? "" : ".cl");
    for (char *letter = label; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && *letter != '.' &&
            (*letter != '_' || letter == label))
            *letter = '-';
    label[0] = isalnum((unsigned char)label[0]) ? label[0] : 'x'; // or a spreadsheet sees a formula
    return label;
}

sf_status kernel_file_read(const char *path, kernel_file *file) {
    struct stat facts;
    // Other processes read it again.
    if (strcmp(path, "-") == 0 || (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)))
        return sf_fail(SF_INVALID, "a kernel must be in a regular file, which '%s' is not", path);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return sf_fail(SF_INVALID, "cannot open %s: %s", path, strerror(errno));
    file->label = kernel_file_label(path);
    char *text = file->text = allocate(MOST_BYTES + 2, 1);
    size_t bytes = fread(text, 1, MOST_BYTES + 1, stream);
    fclose(stream);
    if (bytes > MOST_BYTES)
        return sf_fail(SF_INVALID, "%s is above 1 MiB, the limit for a kernel file", path);
    if (strlen(text) != bytes)
        return sf_fail(SF_INVALID, "%s is binary or UTF-16; save the kernel as UTF-8 text", path);
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (strncmp(text, BYTE_ORDER_MARK, mark) == 0)
        memmove(text, text + mark, bytes - mark + 1);
    if (!text[strspn(text, " \t\r\n")])
        return sf_fail(SF_INVALID, "%s is empty", path);
    return SF_OK;
}

void kernel_file_release(kernel_file *file) {
    free(file->label);
    free(file->text);
    free(file->kernel);
    *file = (kernel_file){0};
}

// What the pattern's first group matches; NULL if nothing does.
static const char *find(const kernel_file *file, const char *pattern) {
    g_auto(GStrv) parts = g_regex_split_simple(pattern, file->text, G_REGEX_RAW, 0);
    return g_strv_length(parts) > 1 ? intern(parts[1]) : NULL;
}

unsigned kernel_file_own_group_size(const kernel_file *file) {
    const char *number = find(file, "#define[ \t]+GROUP_SIZE[ \t]+([0-9]{1,5})[ \t]*[\r\n/]");
    return number ? (unsigned)strtoul(number, NULL, 10) : 0;
}

bool kernel_file_strides(const kernel_file *file) {
#define GRID_SIZE "(get_global_size|get_num_groups|gridDim)"
    if (find(file, "(\\+=)[^;{]*" GRID_SIZE))
        return true;
    const char *name = find(file, "\\b([A-Za-z_]\\w*) *=[^;{=]*" GRID_SIZE);
    return name && find(file, intern_format("(\\+=) *%s *[;)]", name));
}

const char *kernel_file_backend(const kernel_file *file) {
    return sf_plain_backend_for(file->label);
}

const char *line_of_text(const char *text, unsigned line) {
    text = line && text ? text : "";
    for (; line > 1 && *text; line--) {
        text += strcspn(text, "\r\n");
        text += strncmp(text, "\r\n", 2) == 0 ? 2 : *text != '\0';
    }
    text += strspn(text, " \t");
    return intern_format("%.*s", (int)strcspn(text, "\r\n"), text);
}

const char *kernel_file_line(const kernel_file *file, unsigned line) {
    return line_of_text(file->text, line);
}
