#include "harness/data/writer.h"

#include "harness/data/input/npy.h"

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

void write_numbers(FILE *file, file_format format, const number_list *numbers) {
    if (format == FORMAT_NPY)
        npy_write(file, numbers->type, numbers->elements, numbers->count);
    else if (format == FORMAT_RAW)
        fwrite(numbers->elements, sf_type_bytes(numbers->type), numbers->count, file);
    else
        for (uint64_t i = 0; i < numbers->count; i++)
            fprintf(file, "%s\n", value_text(number_at(numbers, i)).text);
}
