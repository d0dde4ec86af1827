#include "harness/data/reader.h"

sf_status read_numbers(const char *path, const sf_type *type, uint64_t most, number_list *numbers) {
    *numbers = (number_list){0};
    g_autoptr(number_reader) reader = NULL;
    SF_TRY(reader_open(&(input_request){path, .type = type}, &reader));
    return collect_numbers(reader, most, 0, numbers);
}
