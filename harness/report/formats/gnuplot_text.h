// Users' text in a gnuplot script.
#pragma once

#include <stdio.h>

// Quoted, so that it stays text.
void write_string(FILE *script, const char *text);
// These also shorten it.
void write_shortened(FILE *script, const char *text, size_t room);
void write_label(FILE *script, const char *text);
void write_tic_label(FILE *script, const char *text);
