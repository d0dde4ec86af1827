#include "harness/data/input/npy.h"

#include "harness/base/support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"

enum { MAGIC_BYTES = sizeof MAGIC - 1, LONGEST_HEADER = 65535, DATA_ALIGNMENT = 64 };

typedef struct {
    const char *name;
    const char *start;
    const char *cursor;
    uint64_t offset; // of `start` in the file
    array_layout *layout;
} header_parser;

bool npy_has_magic(const byte_source *source) { return source_starts_with(source, MAGIC); }

static sf_status expected(const header_parser *header, const char *what) {
    return sf_fail(SF_INVALID, "%s, byte %" PRIu64 ": the .npy header should have %s here",
                   header->name, header->offset + (uint64_t)(header->cursor - header->start), what);
}

static void skip_space(header_parser *header) {
    header->cursor += strspn(header->cursor, " \t\r\n");
}

static bool take(header_parser *header, const char *token) {
    skip_space(header);
    bool found = strncmp(header->cursor, token, strlen(token)) == 0;
    header->cursor += found ? strlen(token) : 0;
    return found;
}

static bool take_string(header_parser *header, short_text *string) {
    if (!take(header, "'") && !take(header, "\""))
        return false;
    char quote = header->cursor[-1];
    *string = (short_text){0};
    for (size_t length = 0; *header->cursor != quote; length++) {
        if (*header->cursor < ' ' || *header->cursor > '~' || length + 1 == sizeof string->text)
            return false;
        string->text[length] = *header->cursor++;
    }
    header->cursor++;
    return true;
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

static sf_status parse_dtype(header_parser *header) {
    static const char *const usable[] = {"b1", "i1", "i2", "i4", "i8", "u1",
                                         "u2", "u4", "u8", "f2", "f4", "f8"};
    short_text name;
    if (take(header, "[") || take(header, "("))
        return sf_fail(SF_INVALID, "%s holds records; save one field of them", header->name);
    if (!take_string(header, &name))
        return expected(header, "a dtype such as '<f8'");
    char order = name.text[0];
    const char *code = name.text + (order && strchr("<>|=", order));
    for (size_t i = 0; i < SF_COUNT(usable); i++) {
        if (strcmp(code, usable[i]) == 0) {
            header->layout->stored =
                (dtype){code[0], (unsigned)(code[1] - '0'),
                        .swapped = (order == '<' || order == '>') && order != NATIVE_ORDER};
            return SF_OK;
        }
    }
    bool unknown_float = *code == 'f' && strcmp(code, "f12") != 0 && strcmp(code, "f16") != 0;
    return sf_fail(SF_INVALID, "%s has the dtype '%s', so it holds %s", header->name, name.text,
                   unusable_contents(unknown_float ? '?' : *code));
}

static sf_status parse_order(header_parser *header) {
    header->layout->fortran_order = take(header, "True");
    return header->layout->fortran_order || take(header, "False")
               ? SF_OK
               : expected(header, "True or False");
}

static sf_status parse_shape(header_parser *header) {
    array_layout *layout = header->layout;
    if (!take(header, "("))
        return expected(header, "a shape in parentheses");
    for (unsigned axis = 0; !take(header, ")"); axis++) {
        if (axis == MOST_AXES)
            return expected(header, "the shape's end, after 64 axes,");
        if (*header->cursor < '0' || *header->cursor > '9')
            return expected(header, "a length of 0 or more");
        char *end;
        uint64_t length = strtoull(header->cursor, &end, 10); // stops at its largest
        header->cursor = end + (*end == 'L');                 // from Python 2
        layout->columns = axis == 1 ? length : 0;
        if (length != 1)
            layout->shape[layout->axes++] = length;
        if (!take(header, ",") && *header->cursor != ')')
            return expected(header, "',' or ')'");
    }
    return SF_OK;
}

static sf_status parse_dictionary(header_parser *header) {
    struct {
        const char *name;
        sf_status (*parse)(header_parser *header);
        bool seen;
    } keys[] = {{"descr", parse_dtype, false},
                {"fortran_order", parse_order, false},
                {"shape", parse_shape, false}};
    if (!take(header, "{"))
        return expected(header, "'{'");
    for (size_t entry = 0; entry < SF_COUNT(keys); entry++) {
        short_text name;
        size_t key = take_string(header, &name) ? 0 : SF_COUNT(keys);
        while (key < SF_COUNT(keys) && strcmp(keys[key].name, name.text) != 0)
            key++;
        if (key == SF_COUNT(keys) || keys[key].seen)
            return expected(header, "one each of 'descr', 'fortran_order' and 'shape'");
        keys[key].seen = true;
        if (!take(header, ":"))
            return expected(header, "':'");
        SF_TRY(keys[key].parse(header));
        if (!take(header, ",") && *header->cursor != '}')
            return expected(header, "',' or '}'");
    }
    return take(header, "}") ? SF_OK : expected(header, "'}'");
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
    char text[LONGEST_HEADER + 1];
    header_parser header = {source->name, text, text, source_offset(source), layout};
    SF_TRY(read_part(source, text, length));
    text[length] = '\0';
    SF_TRY(parse_dictionary(&header));
    skip_space(&header);
    if (header.cursor != text + length)
        return expected(&header, "only spaces");
    return count_elements(source->name, layout);
}

void npy_write_header(FILE *file, const char *dictionary) {
    size_t before = MAGIC_BYTES + 4;
    size_t length =
        sf_divide_up(before + strlen(dictionary) + 1, DATA_ALIGNMENT) * DATA_ALIGNMENT - before;
    fprintf(file, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, (int)(length % 256), (int)(length / 256),
            (int)length - 1, dictionary);
}

void npy_write(FILE *file, sf_type type, const void *elements, uint64_t count) {
    dtype stored = dtype_of(type);
    char *dictionary =
        format_text("{'descr': '%c%c%u', 'fortran_order': False, 'shape': (%" PRIu64 ",), }",
                    NATIVE_ORDER, stored.kind, stored.bytes, count);
    npy_write_header(file, dictionary);
    free(dictionary);
    fwrite(elements, stored.bytes, count, file);
}
