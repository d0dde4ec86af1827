#include "harness/kernel/plugins.h"

#include "harness/base/support.h"
#include "harness/data/values.h"

#include <dlfcn.h>

const char *plugin_path(const char *name) {
    g_autofree char *folder = executable_folder();
    const char *path = intern_format("%s/plugins/%s.so", folder, name);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? path : NULL;
}

void *plugin_symbol(const char *name, const char *symbol) {
    void *plugin = plugin_path(name) ? dlopen(plugin_path(name), RTLD_NOW | RTLD_NOLOAD) : NULL;
    return plugin ? dlsym(plugin, symbol) : NULL;
}
