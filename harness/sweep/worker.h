// A worker is this same executable, started anew, which alone opens devices. It talks on a
// descriptor of its own, so that what a driver prints cannot confuse the talk.
#pragma once

#define WORKER_COMMAND "worker"

enum { WORKER_DESCRIPTOR = 3 };

int run_worker(void);
