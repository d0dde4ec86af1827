// For the operators that only the tests have.
#pragma once

// Compiles a template as C, and keeps its text for the devices, behind the given definitions.
#define TEMPLATE(definitions, ...)                                                                 \
    __VA_ARGS__ static const char template_text[] = definitions #__VA_ARGS__ "\n";
