// The one place where plans run. It owns their memory, their recordings and all waiting.
#pragma once

#include "sync/plan.h"

// Gives each buffer its memory. A run does so too, so this only chooses the moment.
sf_status sf_allocate_plan(sf_device_plan *plan);

// Queues the passes and returns. It waits only to see a watched word.
sf_status sf_enqueue(sf_device_plan *plan);

// Likewise, for a plan of one launch on somebody else's buffers.
sf_status sf_enqueue_launch(sf_device *device, const sf_launch *launch);

// Waits for what is queued, and brings the buffer's bytes to its `on_host`.
sf_status sf_read_back(sf_plan_buffer *buffer);

// So that a place which no pass writes shows in the result.
sf_status sf_poison_plan(sf_device_plan *plan);

// The next run allocates it again.
void sf_free_scratch(sf_device_plan *plan);

void sf_release_plan(sf_device_plan *plan);
