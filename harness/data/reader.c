#include "harness/data/reader.h"

#include "harness/base/support.h"
#include "harness/data/binary.h"
#include "harness/data/format.h"
#include "harness/data/npy.h"
#include "harness/data/text.h"

#include <stdlib.h>

struct number_reader {
    input_facts facts;
    text_reader *text; // one of these two
    binary_reader *binary;
    byte_source source;
};

static sf_status open_contents(number_reader *reader, file_format named, const sf_type *wanted) {
    byte_source *source = &reader->source;
    input_facts *facts = &reader->facts;
    if (npy_has_magic(source))
        return binary_open_npy(source, facts, &reader->binary);
    if (named == FORMAT_RAW && !wanted)
        return sf_fail(
            SF_INVALID,
            "%s is raw, so it does not say what it holds: give --type f32, f64, i32 or i64",
            facts->name);
    if (named == FORMAT_RAW)
        return binary_open_raw(source, *wanted, facts, &reader->binary);
    if (npy_is_archive(source))
        return sf_fail(SF_INVALID,
                       "%s is a zip archive, such as .npz or .xlsx; give one array as .npy or text",
                       facts->name);
    if (named == FORMAT_NPY)
        return sf_fail(SF_INVALID, "%s does not start with \\x93NUMPY, so it is %s", facts->name,
                       source->end - source->cursor < 6 ? "truncated, or no .npy file"
                                                        : "no .npy file");
    facts->type = SF_I64;
    facts->undecided = true;
    return text_open(source, facts, &reader->text);
}

sf_status reader_open(const char *path, const sf_type *wanted, number_reader **reader) {
    number_reader *opened = *reader = allocate(1, sizeof *opened);
    SF_TRY(source_open(path, &opened->source));
    opened->facts.name = opened->source.name;
    SF_TRY(open_contents(opened, format_by_name(path), wanted));
    if (wanted)
        reader_convert(opened, *wanted);
    return SF_OK;
}

void reader_convert(number_reader *reader, sf_type type) {
    reader->facts.type = type;
    reader->facts.undecided = false;
}

sf_status reader_next(number_reader *reader, number_batch *batch) {
    batch->count = 0;
    SF_TRY(reader->text ? text_next(reader->text, batch) : binary_next(reader->binary, batch));
    batch->type = reader->facts.type;
    batch->undecided = reader->facts.undecided;
    return SF_OK;
}

const input_facts *reader_facts(const number_reader *reader) { return &reader->facts; }

bool reader_surely_exceeds(const number_reader *reader, uint64_t most) {
    if (reader->text)
        return text_surely_exceeds(reader->text, most);
    return reader->facts.knows_count && reader->facts.count > most;
}

void reader_close(number_reader *reader) {
    if (!reader)
        return;
    text_close(reader->text);
    binary_close(reader->binary);
    source_close(&reader->source);
    free(reader);
}
