#include "harness/data/writer.h"

#include "harness/base/support.h"
#include "harness/data/input/npy.h"

#include <errno.h>

sf_value number_at(const number_list *numbers, uint64_t index) {
    const void *elements = numbers->elements;
    switch (numbers->type) {
    case SF_F32:
        return (sf_value){SF_F32, .real = ((const float *)elements)[index]};
    case SF_F64:
        return (sf_value){SF_F64, .real = ((const double *)elements)[index]};
    case SF_I32:
        return (sf_value){SF_I64, .integer = ((const int32_t *)elements)[index]};
    default:
        return (sf_value){SF_I64, .integer = ((const int64_t *)elements)[index]};
    }
}

// Threads take turns at the file, and spell their next block meanwhile.
static void write_text(FILE *file, const number_list *numbers) {
    enum { BLOCK = 1 << 15 };
    int failure = 0;
#pragma omp parallel if (numbers->count > BLOCK)
    {
        g_autofree char *text = allocate(sf_least(numbers->count, BLOCK) + 1, sizeof(short_text));
#pragma omp for ordered schedule(static, 1)
        for (uint64_t first = 0; first < numbers->count; first += BLOCK) {
            char *end = text;
            for (uint64_t i = first; i < sf_least(first + BLOCK, numbers->count); i++) {
                end = put_value(end, number_at(numbers, i));
                *end++ = '\n';
            }
#pragma omp ordered
            if (!failure && fwrite(text, (size_t)(end - text), 1, file) != 1)
                failure = errno;
        }
    }
    if (failure) // each thread has its own
        errno = failure;
}

void write_numbers(FILE *file, file_format format, const number_list *numbers) {
    if (format == FORMAT_NPY)
        npy_write(file, numbers->type, numbers->elements, numbers->count);
    else if (format == FORMAT_RAW)
        fwrite(numbers->elements, sf_type_bytes(numbers->type), numbers->count, file);
    else
        write_text(file, numbers);
}
