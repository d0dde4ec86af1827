#include "sync/element.h"

#if ELEMENT_IS_FLOAT
#include "kernels/templates/op/compensated.cl"

#include "reduce/per_type/host_folds.h"

// A plan joins its two parts, so it has no `finish`.
const sf_operator FOR_TYPE(sf_compensated) = {"compensated sum", .templates = {"op/compensated.cl"},
                                              HOST_FOLDS};
#endif
