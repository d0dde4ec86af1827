// The files of results/published, embedded by the build.
#pragma once

// NULL if there is no such file.
const char *published_text(const char *path);
