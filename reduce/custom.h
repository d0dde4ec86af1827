// An operator from a user's texts. It has no host functions.
#pragma once

#include "sync/operator.h"

sf_status sf_custom_create(const sf_custom_op *texts, sf_operator *op);
void sf_custom_release(sf_operator *op);
