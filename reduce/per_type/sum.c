#include "sync/element.h"

#include "kernels/templates/op/wide_integer.cl"

#include "kernels/templates/op/sum.cl"

#if !ELEMENT_IS_FLOAT && ELEMENT_BITS == 64
#define EACH_PART EACH_WIDE_PART
#endif
#include "reduce/per_type/host_folds.h"
#include "reduce/per_type/sum_value.h"

const sf_operator FOR_TYPE(sf_sum) = {"sum", .templates = {"op/wide_integer.cl", "op/sum.cl"},
                                      HOST_FOLDS, FINISH_SUM};
