// Heat maps of variants named DOWN+ACROSS: one for each device and size.
#pragma once

#include "harness/experiments/tables/view.h"

extern const view stages_map_view, launch_map_view;
