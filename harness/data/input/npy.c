#include "harness/data/input/npy.h"

#include "harness/base/support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"

enum { MAGIC_BYTES = sizeof MAGIC - 1, LONGEST_HEADER = 65535, DATA_ALIGNMENT = 64 };

bool npy_has_magic(const byte_source *source) { return source_starts_with(source, MAGIC); }

// The header is a Python dictionary. Returns what the pattern's group takes of the key's value, or
// NULL. The caller frees it with g_free.
static char *find_entry(const char *header, const char *key, const char *pattern) {
    g_autofree char *entry = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(entry, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static sf_status lacks(const char *name, const char *what) {
    return sf_fail(SF_INVALID, "%s: the .npy header should have %s", name, what);
}

static const char *unusable_contents(char kind) {
    switch (kind) {
    case 'c':
        return "complex numbers; save the real and imaginary parts apart";
    case 'f':
        return "long doubles, which f64 would round; save them with astype('f8')";
    case 'O':
        return "Python objects; save them with astype('f8') or astype('i8')";
    case 'S':
    case 'U':
        return "strings; save them with astype('f8') or astype('i8')";
    case 'm':
    case 'M':
        return "dates or durations; save them with astype('i8')";
    default:
        return "no numbers of a known kind";
    }
}

static sf_status parse_dtype(const char *name, const char *header, dtype *stored) {
    static const char *const usable[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                         "u4", "u8", "f2", "f4", "f8", NULL};
    g_autofree char *fields = find_entry(header, "descr", "([[(])");
    if (fields)
        return sf_fail(SF_INVALID, "%s holds records; save one field of them", name);
    g_autofree char *text = find_entry(header, "descr", "['\"]([[:graph:]]{1,20}?)['\"]");
    if (!text)
        return lacks(name, "a 'descr' such as '<f8'");
    char order = text[0];
    const char *code = text + (strchr("<>|=", order) != NULL);
    if (g_strv_contains(usable, code)) {
        *stored = (dtype){code[0], (unsigned)(code[1] - '0'),
                          .swapped = (order == '<' || order == '>') && order != NATIVE_ORDER};
        return SF_OK;
    }
    bool unknown_float = *code == 'f' && strcmp(code, "f12") != 0 && strcmp(code, "f16") != 0;
    return sf_fail(SF_INVALID, "%s has the dtype '%s', so it holds %s", name, text,
                   unusable_contents(unknown_float ? '?' : *code));
}

static sf_status parse_shape(const char *name, const char *header, array_layout *layout) {
    // Python 2 wrote an L after each length.
    g_autofree char *shape = find_entry(header, "shape", "\\(([\\d\\sL,]*)\\)");
    if (!shape)
        return lacks(name, "a 'shape' with lengths of 0 or more");
    char *rest = shape;
    for (unsigned axis = 0; (rest = strpbrk(rest, "0123456789")); axis++) {
        if (axis == MOST_AXES)
            return lacks(name, "a 'shape' of at most 64 axes");
        uint64_t length = strtoull(rest, &rest, 10); // stops at its largest
        layout->columns = axis == 1 ? length : 0;
        layout->saved.lengths[layout->saved.axes++] = length;
        if (length != 1)
            layout->shape[layout->axes++] = length;
    }
    return SF_OK;
}

static sf_status count_elements(const char *name, array_layout *layout) {
    // As in NumPy, an empty axis does not excuse the others.
    uint64_t room = INT64_MAX / layout->stored.bytes;
    layout->count = 1;
    for (unsigned axis = 0; axis < layout->axes; axis++) {
        room /= layout->shape[axis] ? layout->shape[axis] : 1;
        layout->count *= layout->shape[axis];
    }
    if (room == 0)
        return sf_fail(SF_INVALID, "%s: the shape in its header would take 2^63 bytes or more",
                       name);
    return SF_OK;
}

static sf_status read_part(byte_source *source, void *into, size_t bytes) {
    if (source_read(source, into, bytes) == bytes)
        return SF_OK;
    SF_TRY(source_check(source));
    return sf_fail(SF_INVALID, "%s is truncated: it ends at byte %" PRIu64 ", inside its header",
                   source->name, source_offset(source));
}

static sf_status read_header_length(byte_source *source, uint32_t *length) {
    unsigned char opening[MAGIC_BYTES + 2];
    SF_TRY(read_part(source, opening, sizeof opening));
    unsigned major = opening[MAGIC_BYTES];
    unsigned minor = opening[MAGIC_BYTES + 1];
    if (major < 1 || major > 3 || minor != 0)
        return sf_fail(SF_INVALID, "%s is .npy version %u.%u; only 1.0, 2.0 and 3.0 are known",
                       source->name, major, minor);
    unsigned char bytes[4] = {0};
    SF_TRY(read_part(source, bytes, major == 1 ? 2 : 4));
    *length = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    if (*length > LONGEST_HEADER)
        return sf_fail(SF_INVALID,
                       "%s claims a header of %" PRIu32
                       " bytes, far more than an array of numbers has",
                       source->name, *length);
    return SF_OK;
}

sf_status npy_read_header(byte_source *source, array_layout *layout) {
    *layout = (array_layout){0};
    uint32_t length = 0;
    SF_TRY(read_header_length(source, &length));
    g_autofree char *header = g_malloc0(length + 1);
    SF_TRY(read_part(source, header, length));
    SF_TRY(parse_dtype(source->name, header, &layout->stored));
    SF_TRY(parse_shape(source->name, header, layout));
    g_autofree char *order = find_entry(header, "fortran_order", "(True|False)");
    if (!order)
        return lacks(source->name, "a 'fortran_order' of True or False");
    layout->fortran_order = *order == 'T';
    return count_elements(source->name, layout);
}

void npy_write_header(FILE *file, const char *dictionary) {
    size_t before = MAGIC_BYTES + 4;
    size_t length =
        sf_divide_up(before + strlen(dictionary) + 1, DATA_ALIGNMENT) * DATA_ALIGNMENT - before;
    fprintf(file, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, (int)(length % 256), (int)(length / 256),
            (int)length - 1, dictionary);
}

void npy_write_array(FILE *file, sf_type type, const void *elements, const array_shape *shape) {
    dtype stored = dtype_of(type);
    g_autoptr(GString) lengths = g_string_new("");
    uint64_t count = 1;
    for (unsigned axis = 0; axis < shape->axes; axis++) {
        g_string_append_printf(lengths, "%" PRIu64 ",", shape->lengths[axis]);
        count *= shape->lengths[axis];
    }
    g_autofree char *dictionary =
        format_text("{'descr': '%c%c%u', 'fortran_order': False, 'shape': (%s), }", NATIVE_ORDER,
                    stored.kind, stored.bytes, lengths->str);
    npy_write_header(file, dictionary);
    if (elements)
        fwrite(elements, stored.bytes, count, file);
}

void npy_write(FILE *file, sf_type type, const void *elements, uint64_t count) {
    npy_write_array(file, type, elements, &(array_shape){1, {count}});
}
