// How long cells will take, judged from the rows so far. It drives the time budget and the time
// left.
#pragma once

#include <jansson.h>
#include <stdbool.h>

double forecast_ns(const json_t *rows, const json_t *key, unsigned repeat, bool is_brief);
