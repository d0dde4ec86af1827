// What the command and Oclgrind's plugin `lanes` agree on. The plugin serves the stand-ins of
// kernels/templates/plain/stand-ins.cl.
#pragma once

// The plugin's `bool`, which is set while the kernel has those stand-ins.
#define LANES_SWITCH "syncfold_has_stand_ins"

// It begins each message about a race. Oclgrind's own search knows nothing of the order that
// sub-groups and newer atomics give, so once this stands in its log, only such messages count.
#define LANES_MARK "With stand-ins: "
