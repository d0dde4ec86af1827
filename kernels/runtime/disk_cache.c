// An entry is a checksum of the rest, the key with its terminating zero, and the image.
#include "kernels/runtime/disk_cache.h"

#include "kernels/runtime/draft.h"
#include "kernels/runtime/files.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool entry_path(const char *key, char path[PATH_MAX]) {
    char name[32];
    snprintf(name, sizeof name, "kernels/%016" PRIx64, sf_hash(SF_HASH_START, key, strlen(key)));
    return sf_cache_path(name, path);
}

static bool read_entry(FILE *file, const char *key, sf_image *image) {
    size_t key_bytes = strlen(key) + 1;
    uint64_t checksum;
    struct stat facts;
    if (fstat(fileno(file), &facts) != 0 || (size_t)facts.st_size <= sizeof checksum + key_bytes)
        return false;
    size_t bytes = (size_t)facts.st_size - sizeof checksum;
    char *content = malloc(bytes);
    if (!content || fread(&checksum, sizeof checksum, 1, file) != 1 ||
        fread(content, bytes, 1, file) != 1 || memcmp(content, key, key_bytes) != 0 ||
        sf_hash(SF_HASH_START, content, bytes) != checksum) {
        free(content);
        return false;
    }
    *image =
        (sf_image){memmove(content, content + key_bytes, bytes - key_bytes), bytes - key_bytes};
    return true;
}

bool sf_disk_cache_load(const char *key, sf_image *image) {
    char path[PATH_MAX];
    FILE *file = entry_path(key, path) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    bool found = read_entry(file, key, image);
    fclose(file);
    return found;
}

void sf_disk_cache_store(const char *key, const sf_image *image) {
    char path[PATH_MAX];
    sf_draft draft;
    if (!sf_cache_path("kernels", path) || !sf_make_folders(path) || !entry_path(key, path) ||
        !sf_draft_open(path, &draft))
        return;
    size_t key_bytes = strlen(key) + 1;
    uint64_t checksum = sf_hash(sf_hash(SF_HASH_START, key, key_bytes), image->bytes, image->size);
    fwrite(&checksum, sizeof checksum, 1, draft.file);
    fwrite(key, key_bytes, 1, draft.file);
    fwrite(image->bytes, image->size, 1, draft.file);
    sf_draft_keep(&draft);
}
