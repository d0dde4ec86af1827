// Takes a source's definitions in the order of their interest, for as long as they fit.
#include "harness/kernel/brief/brief.h"

#include "harness/data/values.h"
#include "harness/kernel/brief/definitions.h"

#include <string.h>

typedef enum { THE_POINT, CLOSE_TO_IT, THE_LOAD, FURTHER_HELP, PLUMBING } interest;

typedef struct {
    const definition *of;
    const char *text; // spelled out
    interest interest;
    bool is_shown, has_comment, was_tried;
} part;

typedef struct {
    const char *title;
    part *parts;
    size_t count;
} excerpt;

// A sentence stands for each piece of plumbing that the code leans on.
static const struct {
    const char *word, *sentence;
} glosses[] = {
    {"INPUT_PARAMETERS",
     "INPUT_PARAMETERS are the elements and their count, and INPUTS passes them on."},
    {"fold_group",
     "fold_group() hands each thread's load() to group_reduce(); thread 0 gets the total."},
    {"fold_share",
     "fold_share() hands each thread's load() to group_reduce(); thread 0 gets the total."},
    {"SCAN_PARAMETERS", "SCAN_PARAMETERS are all buffers and the count, and JOB gathers them."},
    {"read_tile",
     "read_tile() hands each thread's total to group_scan(); write_tile() ends the job."},
    {"fetch", "fetch() reads one input."},
    {"STEP", "A STEP is a kernel, and `job` has its buffers."},
    {"JOB_KERNEL", "A JOB_KERNEL gets all buffers, and the settings."},
    {"EACH_OWN_NODE", "EACH_OWN_NODE loops over a thread's share of the nodes."},
};

static bool mentions(const char *text, const char *name) {
    return strstr(text, name) && first_group(intern_format("\\b(%s)(?:_step)?\\b", name), text);
}

static size_t lines_in(const char *text) {
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

// The composer puts the group stage's helpers between the load and the group stage.
static interest interest_of(const definition *own, const char *last_file, bool helps_group) {
    bool is_code = own->kind >= DEFINES_FUNCTION;
    if (!*own->file ||
        first_group(
            "^(lanes/|common/inputs|common/fold_group|jump/job|jump/shared|scan/job|scan/report)",
            own->file))
        return PLUMBING;
    if (own->file == last_file || first_group("^(group|grid|hazard)/", own->file) ||
        first_group("^(group_reduce|group_scan|look_back)$", own->name))
        return is_code ? THE_POINT : CLOSE_TO_IT;
    if (g_str_has_prefix(own->file, "load/"))
        return THE_LOAD;
    return helps_group ||
                   first_group("^(prelude/|jump/|scan/(decoupled|flags|shuffle|brent)|common/"
                               "(grid_barrier|waiting|swap_loop))",
                               own->file)
               ? CLOSE_TO_IT
               : FURTHER_HELP;
}

static bool is_used(const excerpt *brief, const char *name) {
    for (const part *own = brief->parts; own < brief->parts + brief->count; own++)
        if (own->is_shown && mentions(own->text, name))
            return true;
    return false;
}

static bool is_wanted(const excerpt *brief, const part *own) {
    return own->interest == THE_POINT || strcmp(own->of->name, "load") == 0 ||
           is_used(brief, own->of->name);
}

// Those that the composer has defined, before the first template.
static void append_constants(const excerpt *brief, GString *text) {
    size_t start = text->len;
    for (const part *own = brief->parts; own < brief->parts + brief->count; own++)
        if (!*own->of->file && is_used(brief, own->of->name))
            g_string_append_printf(text, "%s %s is %s", text->len > start ? "," : "//",
                                   own->of->name, first_group("^#define \\w+ (.*)", own->of->text));
    g_string_append(text, text->len > start ? ".\n" : "");
}

static void append_missing(const excerpt *brief, GString *text) {
    static const char opening[] = "// Only in the whole source:";
    g_autoptr(GString) line = g_string_new(opening);
    for (const part *own = brief->parts; own < brief->parts + brief->count; own++) {
        if (own->is_shown || own->of->kind < DEFINES_FUNCTION || own->interest == PLUMBING ||
            !is_wanted(brief, own) || mentions(line->str, own->of->name))
            continue;
        if (line->len + strlen(own->of->name) + 2 > BRIEF_MOST_COLUMNS) {
            g_string_append_printf(text, "%s\n", line->str);
            g_string_assign(line, "//");
        }
        g_string_append_printf(line, " %s,", own->of->name);
    }
    if (strcmp(line->str, opening) != 0)
        g_string_append_printf(text, "%.*s.\n", (int)line->len - 1, line->str);
}

// A comment's lines are filled anew, as the templates' are wider.
static const char *refilled(const char *comment) {
    const char *words = replaced(replaced(comment, "^// ?", ""), "\\s+", " ");
    return replaced(words, intern_format("(.{1,%d}) ", BRIEF_MOST_COLUMNS - 3), "// \\1\n");
}

static const char *text_of(const excerpt *brief) {
    g_autoptr(GString) text = g_string_new(brief->title);
    for (size_t i = 0; i < SF_COUNT(glosses); i++)
        if (is_used(brief, glosses[i].word))
            g_string_append_printf(text, "// %s\n", glosses[i].sentence);
    append_constants(brief, text);
    append_missing(brief, text);
    bool was_short = true;
    for (const part *own = brief->parts; own < brief->parts + brief->count; own++) {
        if (!own->is_shown || !*own->text)
            continue;
        bool is_short = lines_in(own->text) == 1 && !own->has_comment;
        g_string_append_printf(text, "%s%s%s", is_short && was_short ? "" : "\n",
                               own->has_comment ? refilled(own->of->comment) : "", own->text);
        was_short = is_short;
    }
    return intern(text->str);
}

static void set_if_it_fits(const excerpt *brief, bool *choice) {
    *choice = true;
    *choice = lines_in(text_of(brief)) <= BRIEF_MOST_LINES;
}

// The longest is where the work is done, and a kernel is where a reader starts.
static size_t weight_of(const part *own) {
    return strlen(own->text) * (own->of->kind == DEFINES_KERNEL ? 2 : 1);
}

static part *next_part(const excerpt *brief, interest least) {
    part *best = NULL;
    for (part *own = brief->parts; own < brief->parts + brief->count; own++) {
        if (own->was_tried || own->interest > least || !is_wanted(brief, own))
            continue;
        if (!best || own->interest < best->interest ||
            (own->interest == best->interest && weight_of(own) > weight_of(best)))
            best = own;
    }
    return best;
}

static void take_parts(const excerpt *brief, interest least) {
    for (part *own; (own = next_part(brief, least)); own->was_tried = true)
        set_if_it_fits(brief, &own->is_shown);
}

// The stages' reasons are worth more than further code.
static void choose(const excerpt *brief) {
    take_parts(brief, THE_LOAD);
    for (interest level = THE_POINT; level <= THE_LOAD; level++)
        for (part *own = brief->parts; own < brief->parts + brief->count; own++)
            if (own->is_shown && own->interest == level && *own->of->comment)
                set_if_it_fits(brief, &own->has_comment);
    take_parts(brief, FURTHER_HELP);
}

sf_status brief_print(FILE *out, const char *source) {
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(definition));
    SF_TRY(definitions_read(source, definitions));
    g_autofree part *parts = g_new0(part, definitions->len);
    excerpt brief = {replaced(source, "(?s)^[^/].*", ""), parts, definitions->len};
    const definition *all = (definition *)definitions->data;
    bool helps_group = false;
    for (size_t i = 0; i < brief.count; i++) {
        helps_group &= !strstr(all[i].file, "fold_group");
        parts[i] = (part){&all[i],
                          .interest = interest_of(&all[i], all[brief.count - 1].file, helps_group)};
        parts[i].text = definition_spelled_out(definitions, &all[i]);
        helps_group |= g_str_has_prefix(all[i].file, "load/");
    }
    choose(&brief);
    fputs(text_of(&brief), out);
    return SF_OK;
}
