// The arrows that lead into a step's row.
#pragma once

#include "harness/kernel/trace/layout.h"

void slide_draw_arrows(const slide *page, const slide_row *row);
