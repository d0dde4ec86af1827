// The host's loops over segments for the operator NAME. This picks its templates, and names the
// parts of an accumulator that has several.
#include "sync/element.h"

// clang-format off
#if ELEMENT_IS_FLOAT && !defined(DESCENDING)
#include "kernels/templates/op/two_sum.cl"
#include "kernels/templates/op/bounded.cl"
#else
#include "kernels/templates/finish/outcome.cl"
#if defined(FINDS_PLACE)
#include "kernels/templates/op/order.cl"
#include "kernels/templates/op/argmin.cl"
#include "kernels/templates/finish/argmin.cl"
#define EACH_PART(X) X(index_t, index) X(KEY, key)
#elif defined(DESCENDING)
#include "kernels/templates/op/order.cl"
#include "kernels/templates/op/min.cl"
#include "kernels/templates/finish/min.cl"
#else
#include "kernels/templates/op/wide_integer.cl"
#include EXPANDED_TEXT(kernels/templates/op/NAME.cl)
#include "kernels/templates/finish/sum.cl"
#if defined(TWO_INPUTS) && ELEMENT_BITS == 64
#define EACH_PART(X) X(wide_t, low) X(wide_t, high)
#elif defined(TWO_INPUTS) || ELEMENT_BITS == 64
#define EACH_PART EACH_WIDE_PART
#endif
#endif
#endif

#include "kernels/templates/common/inputs.cl"
#include "reduce/per_type/segments_totals.h"
#if ROUNDS
#include "reduce/per_type/segments_rounding.h"
#else
#include "reduce/per_type/segments_finishing.h"
#endif
#include "reduce/per_type/segments_loops.h"
// clang-format on
