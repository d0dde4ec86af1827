#include "harness/kernel/trace/files.h"

#include "harness/base/output.h"
#include "harness/base/support.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// The slide and the page have this near their start, so that a new trace replaces no other file.
#define TRACE_SIGNATURE "<!-- written by syncfold trace -->"

// Letters of other alphabets stay, or all names in them would be the same.
static char *file_name_for(const char *subject) {
    char *name = allocate(strlen(subject) + 1, 1);
    size_t length = 0;
    for (const unsigned char *byte = (const unsigned char *)subject; *byte; byte++) {
        if (*byte > SCHAR_MAX || isalnum(*byte))
            name[length++] = (char)tolower(*byte);
        else if (length && name[length - 1] != '-')
            name[length++] = '-';
    }
    if (length && name[length - 1] == '-')
        name[length - 1] = '\0';
    return name;
}

static char *without_ending(const char *path) {
    const char *dot = strrchr(path, '.');
    bool has_ending =
        dot && dot > basename(path) && (strcmp(dot, ".svg") == 0 || strcmp(dot, ".html") == 0);
    return format_text("%.*s", (int)(has_ending ? (size_t)(dot - path) : strlen(path)), path);
}

static char *prefix_for(const trace *run, const char *place) {
    struct stat facts;
    bool ends_in_slash = place && place[strlen(place) - 1] == '/';
    if (ends_in_slash)
        mkdir(place, 0777); // if this fails, writing says why
    if (place && !ends_in_slash && !(stat(place, &facts) == 0 && S_ISDIR(facts.st_mode)))
        return without_ending(place);
    char *name = file_name_for(basename(run->request.subject));
    char *prefix =
        format_text("%s%strace-%s", place ? place : "", place && !ends_in_slash ? "/" : "", name);
    free(name);
    return prefix;
}

static sf_status check_replaceable(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return SF_OK;
    char start[512] = "";
    FILE *file = S_ISREG(facts.st_mode) ? fopen(path, "r") : NULL;
    if (file) {
        start[fread(start, 1, sizeof start - 1, file)] = '\0';
        fclose(file);
    }
    if (strstr(start, TRACE_SIGNATURE))
        return SF_OK;
    return sf_fail(SF_INVALID, "%s exists and is no trace; choose another place with --out", path);
}

static sf_status write_one(const trace *run, const char *path,
                           void (*write)(FILE *, const trace *)) {
    output target;
    sf_status status = output_begin(path, &target);
    if (status == SF_OK)
        write(target.file, run);
    return output_end(&target, status);
}

static sf_status write_both(const trace *run, const char *slide, const char *page) {
    SF_TRY(check_replaceable(slide));
    SF_TRY(check_replaceable(page));
    SF_TRY(write_one(run, slide, trace_write_svg));
    SF_TRY(write_one(run, page, trace_write_page));
    note("wrote %s and %s", slide, page);
    return SF_OK;
}

sf_status trace_write_files(const trace *run, const char *place) {
    char *prefix = prefix_for(run, place);
    char *slide = format_text("%s.svg", prefix), *page = format_text("%s.html", prefix);
    sf_status status = write_both(run, slide, page);
    free(prefix);
    free(slide);
    free(page);
    return status;
}
