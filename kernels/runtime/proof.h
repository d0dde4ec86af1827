// A driver is trusted only with what it has got right.
#pragma once

#include "kernels/runtime/device.h"

// Runs known answers on the device, and narrows its description to what holds. SF_DEVICE_ERROR if
// too little does.
sf_status sf_device_prove(sf_device *device);

// Likewise, but what holds is remembered in the user's cache, per device and driver.
sf_status sf_device_prove_once(sf_device *device);
