// Checks of what a caller hands to the public functions.
#pragma once

#include "sync/operator.h"

#define SF_REQUIRE(pointer)                                                                        \
    SF_TRY((pointer) ? SF_OK : sf_fail(SF_INVALID, "%s: `%s` is NULL", __func__, #pointer))

// Arrays may be NULL if they are empty.
#define SF_REQUIRE_ARRAY(pointer, count)                                                           \
    SF_TRY((pointer) || !(count) ? SF_OK                                                           \
                                 : sf_fail(SF_INVALID, "%s: `%s` is NULL", __func__, #pointer))

sf_status sf_built_in(sf_op op, sf_type type, const sf_operator **found);
