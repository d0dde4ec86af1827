// As much of the toolkit's header as the kernels use, for the simulated NVRTC.
#pragma once

namespace cooperative_groups {

struct grid_group {
    void sync() const { machine->grid_barrier(); }
};

inline grid_group this_grid() { return {}; }

} // namespace cooperative_groups
