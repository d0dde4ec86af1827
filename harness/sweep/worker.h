// A worker is this same executable, started anew, which alone opens devices. It talks lines of JSON
// on descriptor 3, so that what a driver prints cannot confuse the talk.
//
//   {"list": true}                  -> {"devices": [ID...]}, of those that run kernels
//   {"describe": ID or null}        -> {"devices": [...]} or {"failure", "status"}
//   {"cells", "seed", "repeat"}     -> {"at": INDEX} and {"row": ...}, then {"done": HEALTHY, ...}
//
// An INDEX past the last cell stands for the input that they share. {"near_ulimit": true} warns
// that whatever fails in the rest of the batch may do so for want of memory.
#pragma once

#define WORKER_COMMAND "worker"

enum { WORKER_DESCRIPTOR = 3 };

int run_worker(void);
