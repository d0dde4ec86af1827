// The files of a document's pictures and figures.
#pragma once

#include "kernels/runtime/status.h"

#include <glib.h>

// Passes if writing them would replace nothing of the user's.
sf_status check_images(const GPtrArray *document, const char *folder);

// The report is worth having without a figure that gnuplot cannot draw, so that is no failure. Such
// a figure leaves the document.
sf_status write_images(const GPtrArray *document, const char *folder);
