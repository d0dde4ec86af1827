// The files of kernels/templates, embedded by the build.
#pragma once

// `path` is relative to that folder. NULL if there is no such file.
const char *sf_template_text(const char *path);
