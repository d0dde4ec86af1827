#include "reduce/tuning.h"

#include "reduce/tuning_file.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Such a file stays, as another machine with the same home folder may use it.
static bool is_tuned_under_another_driver(const char *path) {
    char pattern[PATH_MAX + 8];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%.*s*.json", (int)(strrchr(path, '-') + 1 - path), path);
    bool exists = glob(pattern, 0, NULL, &found) == 0;
    globfree(&found);
    return exists;
}

static void load(const sf_device_info *device, const char *path, sf_tuning *tuning) {
    sf_status status = sf_tuning_read_file(device, path, tuning->winners);
    if (status == SF_INVALID)
        sf_tuning_set_aside(path);
    if (status != SF_OK)
        sf_set_error("the tuning %s is not used: %s", path, sf_last_error());
    else if (access(path, F_OK) != 0 && is_tuned_under_another_driver(path))
        sf_set_error("the tuning of %s is stale, and not used: it was made under another driver or "
                     "with other compute units",
                     device->id);
    else
        return;
    if (asprintf(&tuning->note, "%s. `syncfold tune` makes a new one", sf_last_error()) < 0)
        tuning->note = NULL;
}

typedef struct loaded_tuning {
    struct loaded_tuning *next;
    char *path;
    sf_tuning tuning;
} loaded_tuning;

const sf_tuning *sf_tuning_of(const sf_device_info *device) {
    static const sf_tuning none;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static loaded_tuning *loaded;
    // The host has nothing to tune, and a typical device has no name.
    char *path = device->prelude && device->name[0] ? sf_tuning_path(device) : NULL;
    if (!path)
        return &none;
    pthread_mutex_lock(&lock);
    loaded_tuning *found = loaded;
    while (found && strcmp(found->path, path) != 0)
        found = found->next;
    if (!found && (found = malloc(sizeof *found))) {
        *found = (loaded_tuning){loaded, path, .tuning.winners = json_array()};
        load(device, path, &found->tuning);
        loaded = found;
    } else {
        free(path);
    }
    pthread_mutex_unlock(&lock);
    return found ? &found->tuning : &none;
}

bool sf_tuning_applies(const sf_device_info *device, const sf_operator *op,
                       const sf_request *request, uint64_t count, sf_choice *choice) {
    if (strcmp(request->name, "auto") != 0 || request->group_size || request->lanes)
        return false;
    const sf_tuning *tuning = sf_tuning_of(device);
    double nearest = SF_TUNING_REACH;
    bool found = false;
    for (size_t i = 0; count && i < json_array_size(tuning->winners); i++) {
        sf_winner entry;
        if (sf_winner_read(json_array_get(tuning->winners, i), &entry) != SF_OK ||
            !sf_winner_is_for(&entry, op))
            continue;
        double ratio = (double)count / (double)entry.count;
        if (fmax(ratio, 1 / ratio) <= nearest &&
            sf_choice_check(device, op, &entry.choice) == SF_OK) {
            nearest = fmax(ratio, 1 / ratio);
            *choice = entry.choice;
            found = true;
        }
    }
    return found;
}
