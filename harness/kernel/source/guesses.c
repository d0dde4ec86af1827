#include "harness/kernel/source/guesses.h"

#include "harness/data/values.h"

static bool matches(const char *pattern, const char *name) {
    return g_regex_match_simple(pattern, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

const char *guessed_count(const char *name) {
    if (matches("pow(er)?_?(of)?_?(2|two)", name))
        return "0";
    if (matches("(warp|wave(front)?|simd|sub_?group)_?(size|width)", name))
        return "32";
    return matches("per_?(thread|(work_?)?item|wi$)|unroll|coars", name) ? "4" : NULL;
}

bool names_a_group_size(const char *name) {
    return !guessed_count(name) &&
           matches(
               "(block|blk|group|wg|local|cta)_?(size|sz|dim|threads|width)|^(wgs|tpb|bs|nt)\\d?$|"
               "(threads?|items)_?per_?(block|(work_?)?group)|^(n|num_?|kNum)?threads$|^block$",
               name);
}

static bool names_an_element_type(const char *name) {
    return matches("^(real|(real|data|value|scalar|elem(ent)?|fp|float|num|d)?_?type|"
                   "(real|data|value|scalar|elem(ent)?|fp|float)_t)$",
                   name);
}

bool names_an_index(const char *name) { return matches("index|idx|size|offset|count", name); }

const char *guessed_value(const char *name, const char *type, unsigned group_size) {
    if (names_a_group_size(name))
        return intern_format("%u", group_size);
    return names_an_element_type(name) ? type : guessed_count(name);
}
