// An entry is a checksum of the rest, the key with its terminating zero, and the image.
#include "kernels/runtime/disk_cache.h"

#include "kernels/runtime/files.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    char draft[PATH_MAX + 8];
    if (!entry_path(key, path))
        return;
    snprintf(draft, sizeof draft, "%s", path);
    *strrchr(draft, '/') = '\0';
    sf_make_folders(draft);
    // Renamed when whole, since other processes read the cache at the same time.
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int file = mkstemp(draft);
    if (file < 0)
        return;
    size_t key_bytes = strlen(key) + 1;
    uint64_t checksum = sf_hash(sf_hash(SF_HASH_START, key, key_bytes), image->bytes, image->size);
    bool written = write(file, &checksum, sizeof checksum) == sizeof checksum &&
                   write(file, key, key_bytes) == (ssize_t)key_bytes &&
                   write(file, image->bytes, image->size) == (ssize_t)image->size;
    if (close(file) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);
}
