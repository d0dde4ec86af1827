#include "sync/element.h"

#if ELEMENT_IS_FLOAT && ELEMENT_BITS == 32
#include "kernels/templates/scan/sum-widened.cl"

#define ONLY_CONVERTS 1
#include "reduce/per_type/host_folds.h"
#include "reduce/per_type/scan_vector.h"

static const sf_operator widened = {"sum", .templates = {"scan/sum-widened.cl"}, HOST_FOLDS};
const sf_scan_form sf_scan_widened_f32 = {&widened, .result_bytes = sizeof(result_t),
                                          .scan_serial = scan_serial, scan_vector};
#endif
