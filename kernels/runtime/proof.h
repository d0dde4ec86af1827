// A driver is trusted only with what it has got right.
#pragma once

#include "kernels/runtime/device.h"

// Runs known answers on the device, and narrows its description to what holds. SF_DEVICE_ERROR if
// too little does.
sf_status sf_device_prove(sf_device *device);

// Likewise, but what holds is remembered in the user's cache, per device and driver.
sf_status sf_device_prove_once(sf_device *device);

// The memory behind that. Calls `prove` unless this driver has passed with this source before, and
// then fills in the findings from that time. A failure is not remembered.
typedef sf_status sf_proof(void *context, void *findings);
sf_status sf_prove_once(const sf_device_info *device, const char *source, sf_proof *prove,
                        void *context, void *found, size_t bytes);
