#include "reduce/tuning_file.h"

#include "kernels/runtime/draft.h"
#include "kernels/runtime/files.h"
#include "reduce/operators.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define WINNER_FIELDS "{s:s, s:s, s:I, s:s, s:I, s:I, s:I}"

static bool find_folder(char folder[PATH_MAX]) {
    const char *chosen = getenv("SYNCFOLD_TUNINGS");
    if (chosen && *chosen)
        return snprintf(folder, PATH_MAX, "%s", chosen) < PATH_MAX;
    return sf_cache_path("tunings", folder);
}

static uint32_t short_hash(const char *text) {
    return (uint32_t)sf_hash(SF_HASH_START, text, strlen(text));
}

// All that a tuning is tied to, beside the device's name.
static void describe_setup(const sf_device_info *device, char text[256]) {
    snprintf(text, 256, "%s, %u compute units", device->driver, device->compute_units);
    for (; *text; text++)
        *text = *text < ' ' || *text > '~' ? '?' : *text;
}

char *sf_tuning_path(const sf_device_info *device) {
    char folder[PATH_MAX];
    char setup[256];
    char *path;
    describe_setup(device, setup);
    if (!find_folder(folder) ||
        asprintf(&path, "%s/%s-%08" PRIx32 "-%08" PRIx32 ".json", folder, device->backend,
                 short_hash(device->name), short_hash(setup)) < 0)
        return NULL;
    return path;
}

sf_status sf_winner_read(json_t *entry, sf_winner *read) {
    const char *stages;
    json_int_t group_size, items, wave;
    json_error_t error;
    if (json_unpack_ex(entry, &error, 0, WINNER_FIELDS, "op", &read->op, "type", &read->type, "n",
                       &read->count, "stages", &stages, "group_size", &group_size, "items", &items,
                       "groups", &wave) != 0)
        return sf_fail(SF_INVALID, "%s", error.text);
    if (read->count < 1 || (uint64_t)(group_size | items | wave) > INT32_MAX)
        return sf_fail(SF_INVALID, "a number is out of range");
    read->choice = (sf_choice){"", (unsigned)group_size, (uint64_t)items, (uint64_t)wave};
    snprintf(read->choice.stages, sizeof read->choice.stages, "%s", stages);
    return SF_OK;
}

static sf_status check_winners(const sf_device_info *device, json_t *winners) {
    if (!json_is_array(winners))
        return sf_fail(SF_INVALID, "it has no list of winners");
    for (size_t i = 0; i < json_array_size(winners); i++) {
        sf_winner entry;
        sf_type type;
        const sf_operator *op;
        SF_TRY(sf_winner_read(json_array_get(winners, i), &entry));
        SF_TRY(sf_type_find(entry.type, &type));
        SF_TRY(sf_operator_find(entry.op, type, &op));
        // What this process cannot run, one with another stream or other limits may.
        if (sf_choice_check(device, op, &entry.choice) == SF_INVALID)
            return SF_INVALID;
    }
    return SF_OK;
}

static sf_status check_content(const sf_device_info *device, json_t *content) {
    char setup[256];
    describe_setup(device, setup);
    const char *tuned_under = json_string_value(json_object_get(content, "driver"));
    if (json_integer_value(json_object_get(content, "format")) < 1 || !tuned_under)
        return sf_fail(SF_INVALID, "it is damaged: it lacks its format or driver");
    if (strcmp(tuned_under, setup) != 0)
        return sf_fail(SF_INVALID, "it is stale: it was made under another driver");
    if (check_winners(device, json_object_get(content, "winners")) != SF_OK)
        return sf_fail(SF_INVALID, "it is damaged: %s", sf_last_error());
    return SF_OK;
}

sf_status sf_tuning_read_file(const sf_device_info *device, const char *path, json_t *winners) {
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT || errno == ENOTDIR
                   ? SF_OK
                   : sf_fail(SF_UNSUPPORTED, "it cannot be read: %s", strerror(errno));
    char mark[3]; // which an editor on Windows puts in front
    if (fread(mark, sizeof mark, 1, file) != 1 || memcmp(mark, "\xef\xbb\xbf", sizeof mark) != 0)
        rewind(file);
    json_error_t error;
    json_t *content = json_loadf(file, 0, &error);
    fclose(file);
    if (!content)
        return sf_fail(SF_INVALID, "it is damaged: line %d: %s", error.line, error.text);
    sf_status status = json_integer_value(json_object_get(content, "format")) > SF_TUNING_FORMAT
                           ? sf_fail(SF_UNSUPPORTED, "it has the format of a newer syncfold")
                           : check_content(device, content);
    if (status == SF_OK)
        json_array_extend(winners, json_object_get(content, "winners"));
    json_decref(content);
    return status;
}

void sf_tuning_set_aside(const char *path) {
    char target[PATH_MAX + 32];
    unsigned number = 0;
    do
        snprintf(target, sizeof target, "%s.set-aside-%u", path, ++number);
    while (faccessat(AT_FDCWD, target, F_OK, AT_SYMLINK_NOFOLLOW) == 0);
    if (rename(path, target) == 0)
        sf_set_error("%s. It is set aside as %s", sf_last_error(), strrchr(target, '/') + 1);
}

bool sf_winner_is_for(const sf_winner *entry, const sf_operator *op) {
    return strcmp(entry->op, op->name) == 0 && strcmp(entry->type, sf_type_name(op->type)) == 0;
}

static sf_status write_file(const sf_device_info *device, const char *path, json_t *winners) {
    char setup[256];
    describe_setup(device, setup);
    json_t *content = json_pack("{s:i, s:o*, s:s, s:O}", "format", SF_TUNING_FORMAT, "device",
                                json_string(device->name), "driver", setup, "winners", winners);
    sf_draft draft;
    bool is_open = sf_draft_open(path, &draft);
    if (is_open)
        json_dumpf(content, draft.file, JSON_INDENT(2));
    sf_status status = is_open && sf_draft_keep(&draft)
                           ? SF_OK
                           : sf_fail(SF_INVALID, "cannot write %s: %s", path, strerror(errno));
    json_decref(content);
    return status;
}

static sf_status add_winner(const sf_device_info *device, const char *path, const sf_operator *op,
                            uint64_t count, const sf_choice *choice) {
    json_t *winners = json_array();
    if (sf_tuning_read_file(device, path, winners) != SF_OK)
        sf_tuning_set_aside(path);
    for (size_t i = json_array_size(winners); i-- > 0;) {
        sf_winner entry;
        if (sf_winner_read(json_array_get(winners, i), &entry) == SF_OK &&
            sf_winner_is_for(&entry, op) && (uint64_t)entry.count == count)
            json_array_remove(winners, i);
    }
    json_array_append_new(
        winners, json_pack(WINNER_FIELDS, "op", op->name, "type", sf_type_name(op->type), "n",
                           (json_int_t)count, "stages", choice->stages, "group_size",
                           (json_int_t)choice->group_size, "items", (json_int_t)choice->least_items,
                           "groups", (json_int_t)choice->wave));
    sf_status status = write_file(device, path, winners);
    json_decref(winners);
    return status;
}

sf_status sf_tuning_open_folder(int *descriptor) {
    char folder[PATH_MAX];
    if (!find_folder(folder))
        return sf_fail(SF_INVALID, "there is no cache folder: set HOME or SYNCFOLD_TUNINGS");
    if (!sf_make_folders(folder) || access(folder, W_OK) != 0 ||
        (*descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return sf_fail(SF_INVALID, "cannot write to %s: %s", folder, strerror(errno));
    return SF_OK;
}

sf_status sf_tuning_store(const sf_device_info *device, const sf_operator *op, uint64_t count,
                          const sf_choice *choice) {
    int folder;
    SF_TRY(sf_choice_check(device, op, choice));
    SF_TRY(sf_tuning_open_folder(&folder));
    flock(folder, LOCK_EX); // against another tuner's update of the same file
    char *path = sf_tuning_path(device);
    sf_status status = path ? add_winner(device, path, op, count, choice)
                            : sf_fail(SF_NO_MEMORY, "out of host memory");
    free(path);
    close(folder);
    return status;
}
