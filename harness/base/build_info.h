// Written by the build.
#pragma once

extern const char build_commit[];
extern const char build_compiler[];
extern const char build_flags[];
