#include "reduce/scan/form.h"

#include <string.h>

// Defined in per_type/.
#define EACH_TYPE(prefix, name)                                                                    \
    prefix name##_f32, prefix name##_f64, prefix name##_i32, prefix name##_i64
extern const sf_scan_form EACH_TYPE(, sf_scan_sum), EACH_TYPE(, sf_scan_min),
    EACH_TYPE(, sf_scan_max), sf_scan_widened_f32, sf_scan_careful_f32, sf_scan_careful_f64;

sf_status sf_scan_form_of(const sf_operator *op, sf_sum_precision precision, sf_scan_form *form) {
    static const sf_scan_form *const plain[][SF_TYPE_COUNT] = {
        {EACH_TYPE(&, sf_scan_sum)}, {EACH_TYPE(&, sf_scan_min)}, {EACH_TYPE(&, sf_scan_max)}};
    if (!op->combine) {
        *form = (sf_scan_form){op, "scan/custom.cl", .result_bytes = op->element_bytes};
        return SF_OK;
    }
    for (size_t i = 0; i < SF_COUNT(plain); i++) {
        *form = *plain[i][op->type];
        if (strcmp(form->op->name, op->name) != 0)
            continue;
        if (form->is_plain && precision != SF_PLAIN_SUMS)
            *form = op->type == SF_F64             ? sf_scan_careful_f64
                    : precision == SF_WIDENED_SUMS ? sf_scan_widened_f32
                                                   : sf_scan_careful_f32;
        return SF_OK;
    }
    return sf_fail(SF_INVALID, "%s has no scan; sum, min and max do", op->name);
}

sf_type sf_scan_result_type(const sf_operator *op) {
    return op->type == SF_I32 && strcmp(op->name, "sum") == 0 ? SF_I64 : op->type;
}
