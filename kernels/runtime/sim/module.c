#include "kernels/runtime/sim/module.h"

#include "kernels/runtime/sim/compiler.h"
#include "kernels/runtime/sim/symbols.h"
#include "kernels/runtime/sim/tools.h"
#include "kernels/runtime/templates.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOCATED_SITES = 1021 };

struct sf_sim_located {
    uint32_t site;
    sf_sim_place place;
};

// The loader takes a name that it knows for the same library, and a descriptor's number comes
// again. So the path spells a serial number, in steps that lead nowhere.
static void unique_path(int file, char path[256]) {
    static unsigned serial;
    int length = sprintf(path, "/proc/self/fd/");
    for (unsigned bits = __atomic_add_fetch(&serial, 1, __ATOMIC_RELAXED); bits; bits /= 2)
        length += sprintf(path + length, bits % 2 ? "./" : "/");
    sprintf(path + length, "%d", file);
}

static sf_status load(sf_sim_module *module) {
    char path[256];
    int file = sf_sim_memory_file(module->image);
    if (file < 0)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    unique_path(file, path);
    module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    close(file);
    if (!module->library) {
        const char *cause = dlerror();
        const char *name = strstr(cause, "undefined symbol: ");
        return name ? sf_fail(SF_UNSUPPORTED, "the simulated GPU lacks %s", strrchr(name, ' ') + 1)
                    : sf_fail(SF_UNSUPPORTED, "the simulated GPU cannot load a kernel: %s", cause);
    }
    module->port = dlsym(module->library, "syncfold_port");
    Dl_info where = {0};
    dladdr(module->port, &where);
    module->start = module->end = where.dli_fbase;
    return SF_OK;
}

// A variable's own name comes last in a mangled one, after its length.
static void demangle(const char *symbol, sf_sim_variable *variable) {
    const char *name = symbol;
    size_t length = strcspn(symbol, ".");
    for (const char *next = symbol; strncmp(symbol, "_Z", 2) == 0 && *next && *next != '.';) {
        char *word;
        size_t letters = isdigit((unsigned char)*next) ? strtoul(next, &word, 10) : 0;
        if (letters && letters <= strlen(word) && (isalpha((unsigned char)*word) || *word == '_')) {
            name = word;
            length = letters;
        }
        next = letters && name == word ? word + letters : next + 1;
    }
    snprintf(variable->name, sizeof variable->name, "%.*s", (int)length, name);
}

static void add_variable(sf_sim_module *module, const ElfW(Sym) * symbol, const char *name) {
    sf_sim_variable *variable = &module->variables[module->variable_count++];
    *variable = (sf_sim_variable){"", symbol->st_value, symbol->st_size, sf_is_thread_local(symbol),
                                  .is_guard = strncmp(name, "_ZGV", 4) == 0 ||
                                              strcmp(name, "__tls_guard") == 0};
    if (strcmp(name, "syncfold_dynamic_shared") != 0)
        demangle(name, variable);
    size_t slots = (variable->offset + variable->bytes) / SYNCFOLD_SLOT_BYTES + 1;
    if (variable->is_shared && slots > module->shared_slots)
        module->shared_slots = slots;
}

static bool is_alias_of_dynamic(const sf_symbols *symbols, const ElfW(Sym) * symbol) {
    for (const ElfW(Sym) *other = symbols->items; other < symbols->items + symbols->count; other++)
        if (other != symbol && sf_is_thread_local(other) && other->st_value == symbol->st_value &&
            strcmp(symbols->names + other->st_name, "syncfold_dynamic_shared") == 0)
            return true;
    return false;
}

static sf_status find_variables(sf_sim_module *module) {
    sf_symbols symbols = sf_symbols_of(module->image);
    for (size_t i = 0; i < symbols.section_count; i++) {
        const ElfW(Shdr) *section = &symbols.sections[i];
        char *end = module->start + section->sh_addr + section->sh_size;
        if (section->sh_flags & SHF_ALLOC && !(section->sh_flags & SHF_TLS) && end > module->end)
            module->end = end;
    }
    if (!(module->variables = calloc(symbols.count + 1, sizeof *module->variables)))
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    for (const ElfW(Sym) *symbol = symbols.items; symbol < symbols.items + symbols.count;
         symbol++) {
        const char *name = symbols.names + symbol->st_name;
        if (!symbol->st_size || symbol->st_shndx >= symbols.section_count ||
            !(symbols.sections[symbol->st_shndx].sh_flags & SHF_WRITE))
            continue;
        if (sf_is_thread_local(symbol) ? !is_alias_of_dynamic(&symbols, symbol)
                                       : !strstr(name, "syncfold_"))
            add_variable(module, symbol, name);
    }
    return SF_OK;
}

static sf_status keep_initial_values(sf_sim_module *module) {
    for (sf_sim_variable *variable = module->variables;
         variable < module->variables + module->variable_count; variable++) {
        if (variable->is_shared || !variable->bytes)
            continue;
        if (!(variable->initial = malloc(variable->bytes)))
            return sf_fail(SF_NO_MEMORY, "out of host memory");
        memcpy(variable->initial, module->start + variable->offset, variable->bytes);
    }
    return SF_OK;
}

void sf_sim_module_reset(const sf_sim_module *module) {
    for (const sf_sim_variable *variable = module->variables;
         variable < module->variables + module->variable_count; variable++)
        if (variable->initial)
            memcpy(module->start + variable->offset, variable->initial, variable->bytes);
}

sf_status sf_sim_module_open(const char *source, sf_sim_module *module) {
    *module = (sf_sim_module){0};
    if (!(module->located = calloc(LOCATED_SITES, sizeof *module->located)))
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    SF_TRY(sf_sim_compile(source, &module->image));
    SF_TRY(load(module));
    SF_TRY(find_variables(module));
    return keep_initial_values(module);
}

void sf_sim_module_close(sf_sim_module *module) {
    if (module->library)
        dlclose(module->library);
    free(module->located);
    for (size_t i = 0; i < module->variable_count; i++)
        free(module->variables[i].initial);
    free(module->variables);
    free(module->image.bytes);
}

const syncfold_kernel *sf_sim_module_kernel(const sf_sim_module *module, const char *name) {
    char symbol[192];
    snprintf(symbol, sizeof symbol, "syncfold_kernel_%s", name);
    return dlsym(module->library, symbol);
}

// Without the folder that the compiler ran in. NULL for a header of the system's.
static const char *known_part(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (strcmp(name, SF_PLAIN_FILE) == 0 || strcmp(name, "operator") == 0)
        return name;
    const char *folder = name > path ? memrchr(path, '/', (size_t)(name - 1 - path)) : NULL;
    folder = folder ? folder + 1 : path;
    return sf_template_text(folder) || strstr(name, ".cl") ? folder : NULL;
}

// The tool prints FOLDER/FILE:LINE for each function that was inlined, from the innermost on. Ours
// that spell CUDA or the dialect are passed over.
static void look_up(const sf_sim_module *module, uint32_t site, sf_sim_place *place) {
    char address[16];
    snprintf(address, sizeof address, "%x", site - 1);
    sf_image lines;
    sf_status status =
        sf_sim_run_tool((const char *[]){"addr2line", "-i", "-e", SF_SIM_FIRST_FILE, address, NULL},
                        module->image, (sf_image){0}, &lines);
    char *rest = lines.bytes;
    for (char *line; status == SF_OK && !place->line && (line = strsep(&rest, "\n"));) {
        char *colon = strrchr(line, ':');
        if (!colon)
            continue;
        *colon = '\0';
        const char *file = known_part(line);
        if (!file || strncmp(file, "sim/", strlen("sim/")) == 0 ||
            strncmp(file, "prelude/", strlen("prelude/")) == 0)
            continue;
        snprintf(place->file, sizeof place->file, "%s", file);
        place->line = (unsigned)strtoul(colon + 1, NULL, 10);
    }
    free(lines.bytes);
}

void sf_sim_module_locate(const sf_sim_module *module, uint32_t site, sf_sim_place *place) {
    struct sf_sim_located *known = &module->located[site % LOCATED_SITES];
    if (known->site != site) {
        *known = (struct sf_sim_located){.site = site};
        look_up(module, site, &known->place);
    }
    memcpy(place->file, known->place.file, sizeof place->file);
    place->line = known->place.line;
}
