#include "sync/element.h"

#include "kernels/templates/op/wide_integer.cl"

#include "kernels/templates/op/dot.cl"

#include "reduce/per_type/host_folds.h"
#include "reduce/per_type/sum_value.h"

const sf_operator FOR_TYPE(sf_dot) = {"dot", .templates = {"op/wide_integer.cl", "op/dot.cl"},
                                      HOST_FOLDS, FINISH_SUM};
