// Our plugins for Oclgrind, which lie beside the command if its headers were there for the build.
#pragma once

// Interned; NULL if it was not built.
const char *plugin_path(const char *name);
// NULL unless this process runs under Oclgrind with that plugin.
void *plugin_symbol(const char *name, const char *symbol);
