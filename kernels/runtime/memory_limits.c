#include "kernels/runtime/memory_limits.h"

#include "kernels/runtime/status.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

uint64_t sf_labelled_number(const char *folder, const char *name, const char *label,
                            uint64_t otherwise) {
    char text[PATH_MAX];
    FILE *file =
        snprintf(text, sizeof text, "%s/%s", folder, name) < PATH_MAX ? fopen(text, "re") : NULL;
    if (!file)
        return otherwise;
    uint64_t number = otherwise;
    while (fgets(text, sizeof text, file))
        if (strncmp(text, label, strlen(label)) == 0) {
            char *end;
            uint64_t found = strtoull(text + strlen(label), &end, 10);
            number = end > text + strlen(label) ? found : otherwise;
            break;
        }
    fclose(file);
    return number;
}

static void apply_limit(sf_memory_room *room, uint64_t limit, uint64_t used) {
    // Version 1 writes "no limit" as a number just below 2^63.
    if (limit >= UINT64_C(1) << 62)
        return;
    uint64_t left = used < limit ? limit - used : 0;
    room->limit = limit < room->limit ? limit : room->limit;
    room->left = left < room->left ? left : room->left;
}

// A group has the files of one version only. Cached files do not count as used, as they give way.
static void apply_group(sf_memory_room *room, const char *group) {
    static const struct {
        const char *file, *label, *private_use, *shared_use;
    } limits[] = {
        {"memory.max", "", "anon ", "shmem "},
        {"memory.high", "", "anon ", "shmem "}, // beyond it, a process all but stands still
        {"memory.limit_in_bytes", "", "total_rss ", "total_shmem "},
        // This includes ancestors that a container cannot see.
        {"memory.stat", "hierarchical_memory_limit ", "total_rss ", "total_shmem "},
    };
    for (size_t i = 0; i < SF_COUNT(limits); i++) {
        uint64_t limit = sf_labelled_number(group, limits[i].file, limits[i].label, UINT64_MAX);
        if (limit != UINT64_MAX)
            apply_limit(room, limit,
                        sf_labelled_number(group, "memory.stat", limits[i].private_use, 0) +
                            sf_labelled_number(group, "memory.stat", limits[i].shared_use, 0));
    }
}

// A line is NUMBER:CONTROLLERS:PATH, with no controllers in version 2.
static void apply_membership(sf_memory_room *room, char *line, const char *root) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line || (*controllers && !strstr(controllers, "memory")))
        return;
    line[strcspn(line, "\n")] = '\0';
    // In a container the path may lead nowhere, and its own group is mounted as the root.
    for (char *end = line + strlen(line); end; end = strrchr(line, '/')) {
        char group[PATH_MAX];
        *end = '\0';
        if (snprintf(group, sizeof group, "%s/%s%s", root, controllers, line) < PATH_MAX)
            apply_group(room, group);
    }
}

sf_memory_room sf_control_group_limits(const char *memberships, const char *root) {
    sf_memory_room room = {UINT64_MAX, UINT64_MAX};
    FILE *file = fopen(memberships, "re");
    if (!file)
        return room;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);)
        apply_membership(&room, line, root);
    fclose(file);
    return room;
}

static void apply_ulimit(sf_memory_room *room, int resource, const char *use) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        apply_limit(room, limit.rlim_cur,
                    1024 * sf_labelled_number("/proc/self", "status", use, 0));
}

sf_memory_room sf_memory_limits(void) {
    sf_memory_room room = sf_control_group_limits("/proc/self/cgroup", "/sys/fs/cgroup");
    apply_ulimit(&room, RLIMIT_AS, "VmSize:");
    apply_ulimit(&room, RLIMIT_DATA, "VmData:");
    return room;
}
