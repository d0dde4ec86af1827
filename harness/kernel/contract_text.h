// A settled contract as a sentence, and as JSON.
#pragma once

#include "harness/kernel/contract.h"

#include <jansson.h>

// Interned.
const char *contract_sentence(const kernel_contract *contract);
json_t *contract_json(const kernel_contract *contract);
