#include "kernels/runtime/sim/compiler.h"

#include "kernels/runtime/cuda_text.h"
#include "kernels/runtime/sim/gaps.h"
#include "kernels/runtime/sim/sim.h"
#include "kernels/runtime/sim/symbols.h"
#include "kernels/runtime/sim/tools.h"
#include "kernels/runtime/templates.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Thread-local variables must be found through __tls_get_addr, which sim/hooks.cu takes over.
#ifdef __aarch64__
#define TLS_DIALECT "-mtls-dialect=trad"
#else
#define TLS_DIALECT "-mtls-dialect=gnu"
#endif

#define LANGUAGE                                                                                   \
    "-std=c++17", "-w", "-fPIC", "-fvisibility=hidden", "-fno-exceptions", "-fno-rtti", "-pipe",   \
        "-U_FORTIFY_SOURCE", "-fno-stack-protector", TLS_DIALECT
// Arithmetic as on a GPU. -Og keeps each access of the text, once and in its place, and the layout
// of the code is that of the text, which is how lanes find together again after a branch.
#define FAITHFUL                                                                                   \
    "-Og", "-g1", "-ffp-contract=off", "-fwrapv", "-fno-strict-aliasing", "-fno-reorder-blocks",   \
        "-fno-defer-pop", "-fno-ipa-reference-addressable", "-fno-extern-tls-init",                \
        "-fno-threadsafe-statics", "-fwhole-program"
#define WATCHED                                                                                    \
    "-fsanitize=thread,alignment,return", "-fsanitize-coverage=trace-pc", "-fdata-sections",       \
        "--param=tsan-distinguish-volatile=1", "--param=tsan-instrument-func-entry-exit=0"

static const char *const built_in[] = {
    "sim/port.cu",    "sim/language.cu", "sim/arithmetic.cu", "sim/synchronizing.cu",
    "sim/atomics.cu", "sim/groups.cu",   "sim/cub.cu",        "sim/halves.cu"};

typedef struct {
    FILE *file;
    sf_image text;
} draft;

static sf_status begin(draft *text) {
    *text = (draft){0};
    text->file = open_memstream(&text->text.bytes, &text->text.size);
    return text->file ? SF_OK : sf_fail(SF_NO_MEMORY, "out of host memory");
}

static sf_status flush(draft *text) {
    return fflush(text->file) == 0 ? SF_OK : sf_fail(SF_NO_MEMORY, "out of host memory");
}

static void end(draft *text) {
    if (text->file)
        fclose(text->file);
    free(text->text.bytes);
}

static void include(draft *text, const char *path) {
    fprintf(text->file, "#line 1 \"%s\"\n%s", path, sf_template_text(path));
}

static void write_source(const char *source, draft *text) {
    for (size_t i = 0; i < SF_COUNT(built_in); i++)
        include(text, built_in[i]);
    fputs("#line 1 \"" SF_PLAIN_FILE "\"\n", text->file);
    for (const char *line = source; *line;) {
        size_t length = strcspn(line, "\n");
        if (!sf_sim_includes_built_in(line))
            fwrite(line, length, 1, text->file);
        fputc('\n', text->file);
        line += length + (line[length] == '\n');
    }
}

static sf_status run_compiler(const char *const *arguments, sf_image first, sf_image second,
                              sf_image *made) {
    sf_status status = sf_sim_run_tool(arguments, first, second, made);
    if (status == SF_DEVICE_ERROR)
        status = sf_sim_explain_refusal(made->bytes);
    if (status != SF_OK) {
        free(made->bytes);
        *made = (sf_image){0};
    }
    return status;
}

// Macros may hide a kernel, so its name is taken from the preprocessed text.
static sf_status export_kernels(draft *text) {
    const char *const arguments[] = {sf_sim_compiler(),         LANGUAGE, "-E", "-P",
                                     "-D__global__=__global__", "-xc++",  "-",  NULL};
    sf_image plain;
    SF_TRY(run_compiler(arguments, text->text, (sf_image){0}, &plain));
    sf_kernel_names kernels = sf_list_cuda_kernels(plain.bytes);
    fputs("#line 1 \"sim/exports\"\n", text->file);
    char *rest;
    for (char *name = strtok_r(kernels.all, ";", &rest); name; name = strtok_r(NULL, ";", &rest))
        fprintf(text->file, "SYNCFOLD_EXPORT(%s, \"%s\")\n", name,
                sf_list_cuda_parameters(plain.bytes, name).all);
    free(plain.bytes);
    return flush(text);
}

static sf_status link_with_hooks(sf_image object, draft *hooks, sf_image *library) {
    include(hooks, "sim/port.cu");
    include(hooks, "sim/hooks.cu");
    sf_symbols symbols = sf_symbols_of(object);
    for (size_t i = 0; i < symbols.count; i++)
        if (sf_is_thread_local(&symbols.items[i]) && symbols.items[i].st_shndx == SHN_UNDEF)
            fprintf(hooks->file,
                    "extern __thread char alias%zu[1] asm(\"%s\") "
                    "__attribute__((alias(\"syncfold_dynamic_shared\")));\n",
                    i, symbols.names + symbols.items[i].st_name);
    SF_TRY(flush(hooks));
    // Without -Bsymbolic, a kernel that is named like a function of the C library would become
    // that.
    const char *const arguments[] = {
        sf_sim_compiler(), LANGUAGE, "-O1",    "-shared",          "-nostdlib", "-Wl,-Bsymbolic",
        "-xc++",           "-",      "-xnone", SF_SIM_SECOND_FILE, "-lgcc",     "-o",
        SF_SIM_MADE_FILE,  NULL};
    return run_compiler(arguments, hooks->text, object, library);
}

// Each variable has a section of its own. One with contents grows over what follows it in the file.
static void leave_gaps(sf_image object) {
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)object.bytes;
    ElfW(Shdr) *sections = (ElfW(Shdr) *)(object.bytes + header->e_shoff);
    for (ElfW(Shdr) *section = sections; section < sections + header->e_shnum; section++) {
        bool can_grow = section->sh_type == SHT_NOBITS ||
                        (section->sh_type == SHT_PROGBITS &&
                         section->sh_offset + section->sh_size + SF_SIM_GAP_BYTES <= object.size);
        if (can_grow && section->sh_size &&
            (section->sh_flags & (SHF_WRITE | SHF_TLS)) == SHF_WRITE)
            section->sh_size += SF_SIM_GAP_BYTES;
    }
}

static sf_status compile(draft *text, sf_image *library) {
    const char *const arguments[] = {sf_sim_compiler(), LANGUAGE, FAITHFUL, WATCHED,          "-c",
                                     "-xc++",           "-",      "-o",     SF_SIM_MADE_FILE, NULL};
    sf_image object;
    SF_TRY(export_kernels(text));
    SF_TRY(run_compiler(arguments, text->text, (sf_image){0}, &object));
    leave_gaps(object);
    draft hooks;
    sf_status status = begin(&hooks);
    if (status == SF_OK)
        status = link_with_hooks(object, &hooks, library);
    end(&hooks);
    free(object.bytes);
    return status;
}

static sf_status write_key(const draft *text, draft *key) {
    static const char *const flags[] = {LANGUAGE, FAITHFUL, WATCHED};
    char path[PATH_MAX] = "";
    struct stat facts = {0};
    if (sf_sim_find_tool(sf_sim_compiler(), path))
        stat(path, &facts);
    fprintf(key->file, "%s %lld", path, (long long)facts.st_mtime);
    for (size_t i = 0; i < SF_COUNT(flags); i++)
        fprintf(key->file, " %s", flags[i]);
    fprintf(key->file, "\n%s%s", sf_template_text("sim/hooks.cu"), text->text.bytes);
    return flush(key);
}

static sf_status compile_cached(const char *source, draft *text, draft *key, sf_image *library) {
    SF_TRY(begin(text));
    SF_TRY(begin(key));
    write_source(source, text);
    SF_TRY(flush(text));
    SF_TRY(write_key(text, key));
    if (sf_disk_cache_load(key->text.bytes, library))
        return SF_OK;
    SF_TRY(compile(text, library));
    sf_disk_cache_store(key->text.bytes, library);
    return SF_OK;
}

sf_status sf_sim_compile(const char *source, sf_image *library) {
    draft text = {0}, key = {0};
    sf_status status = compile_cached(source, &text, &key, library);
    end(&text);
    end(&key);
    return status;
}
