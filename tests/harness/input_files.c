#include "tests/harness/input_files.h"

#include "tests/support/suite.h"

#include <stdio.h>

void write_bytes(const char *path, const char *mode, const void *bytes, size_t size) {
    FILE *file = fopen(path, mode);
    ck_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

sf_type stream(const char *path, size_t capacity, void *into, uint64_t *count) {
    enum { MOST = 1 << 16 };
    static int64_t as_given[MOST];
    static double as_f64[MOST];
    number_reader *reader;
    assert_ok(reader_open(&(input_request){.path = path}, &reader));
    size_t bytes = sf_type_bytes(reader_facts(reader)->type);
    number_batch batch = {.capacity = capacity};
    *count = 0;
    do {
        batch.elements = (char *)as_given + *count * bytes;
        batch.as_f64 = as_f64 + *count;
        if (reader_next(reader, &batch) != SF_OK)
            ck_abort_msg("%s", sf_last_error());
        if (batch.type == SF_F64)
            memcpy(batch.as_f64, batch.elements, batch.count * bytes);
        *count += batch.count;
    } while (batch.count == capacity);
    reader_close(reader);
    memcpy(into, batch.type == SF_F64 ? (void *)as_f64 : as_given, *count * bytes);
    return batch.type;
}
