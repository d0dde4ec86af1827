// The symbols of an object file or a shared library in memory.
#pragma once

#include "kernels/runtime/disk_cache.h"

#include <link.h>

typedef struct {
    const ElfW(Sym) * items;
    size_t count;
    const char *names;
    const ElfW(Shdr) * sections;
    size_t section_count;
} sf_symbols;

// It points into the image, which the compiler has made.
static inline sf_symbols sf_symbols_of(sf_image image) {
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)image.bytes;
    sf_symbols symbols = {.sections = (const ElfW(Shdr) *)(image.bytes + header->e_shoff),
                          .section_count = header->e_shnum};
    for (size_t i = 0; i < symbols.section_count; i++) {
        const ElfW(Shdr) *section = &symbols.sections[i];
        if (section->sh_type != SHT_SYMTAB)
            continue;
        symbols.items = (const ElfW(Sym) *)(image.bytes + section->sh_offset);
        symbols.count = section->sh_size / sizeof *symbols.items;
        symbols.names = image.bytes + symbols.sections[section->sh_link].sh_offset;
    }
    return symbols;
}

static inline bool sf_is_thread_local(const ElfW(Sym) * symbol) {
    return ELF64_ST_TYPE(symbol->st_info) == STT_TLS;
}
