#include "harness/kernel/findings.h"

#include "harness/kernel/lanes/agreed.h"
#include "kernels/runtime/status.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char RACE_IN_GROUP[] =
    "Two work-items touch the same slot, at least one writes it, and no barrier lies between "
    "them, so the result depends on which comes first. Put a barrier that fences this memory "
    "between the two accesses. Neither volatile nor being in one warp orders them.";
static const char RACE_ACROSS_GROUPS[] =
    "Two groups touch the same slot, and at least one writes it. No barrier orders different "
    "groups, and nor does mem_fence. Give each group a slot of its own, or use an atomic for every "
    "access to this one, or hand it over through an atomic with memory_order_acq_rel.";
static const char GUESS[] =
    "A plain read may miss another work-item's atomic_cmpxchg, so it is good only as the first "
    "guess of such a loop. For any other use, wait at a barrier, or for the next launch.";
static const char DIVERGENCE[] =
    "Every work-item of a group must reach the same barrier, or the group may hang or run on "
    "unsynchronized. Move the barrier out of any if or loop that only some work-items enter, and "
    "let none return before it.";
static const char UNINITIALIZED[] =
    "This uses a value that nothing has written. Local memory and variables do not start at zero: "
    "every work-item must fill its slot, with the operator's identity if it has no element.";
static const char OUTSIDE_GLOBAL[] =
    "This reaches outside a buffer. The last group is usually not full, so compare the index with "
    "the length first. The output has one slot per group. If it is the first pointer, declare the "
    "input const.";
static const char OUTSIDE_ARRAY[] =
    "This reaches outside an array. Check the index at the first and the last step, and that the "
    "array has a slot for each work-item: declare it with GROUP_SIZE, or give --group-size.";
static const char UNALIGNED[] =
    "The address is not a multiple of the size of what is read or written there.";

// The first whose words are all in a message's first line decides.
static const struct {
    const char *words[2];
    finding_kind kind;
    const char *explanation;
} messages[] = {
    {{"data race", ""}, FINDING_RACE, RACE_IN_GROUP},
    {{"divergence", ""}, FINDING_DIVERGENT_BARRIER, DIVERGENCE},
    {{"ninitialized", ""}, FINDING_UNINITIALIZED_READ, UNINITIALIZED},
    {{"Invalid", "unaligned"}, FINDING_BAD_ACCESS, UNALIGNED},
    {{"Invalid", "local memory"}, FINDING_BAD_ACCESS, OUTSIDE_ARRAY},
    {{"Invalid", "private memory"}, FINDING_BAD_ACCESS, OUTSIDE_ARRAY},
    {{"exceeds static array size", ""}, FINDING_BAD_ACCESS, OUTSIDE_ARRAY},
    {{"Invalid", ""}, FINDING_BAD_ACCESS, OUTSIDE_GLOBAL},
};

const char *finding_kind_name(finding_kind kind) {
    return kind == FINDING_COMPILE_ERROR ? "compile-error"
                                         : sf_sim_finding_name((sf_sim_finding_kind)kind);
}

static void add_once(finding_list *list, const finding *found) {
    for (size_t i = 0; i < list->count; i++) {
        const finding *known = &list->items[i];
        if (known->explanation == found->explanation && known->line == found->line &&
            known->other_line == found->other_line && known->templates[0] == found->templates[0])
            return;
    }
    if (list->count < MOST_FINDINGS)
        list->items[list->count++] = *found;
}

// The numbers after the first two occurrences of a label; -1 where there is none.
static void numbers_after(const char *message, const char *label, long numbers[2]) {
    for (int i = 0; i < 2; i++) {
        message = message ? strstr(message, label) : NULL;
        numbers[i] = message ? strtol(message += strlen(label), NULL, 10) : -1;
    }
}

static void find_lines(const char *message, finding *found) {
    long lines[2];
    numbers_after(message, "\tAt line ", lines);
    bool has_other = lines[1] > 0 && lines[1] != lines[0];
    bool is_reversed = has_other && lines[1] < lines[0];
    found->line = lines[0] > 0 ? (unsigned)lines[is_reversed] : 0;
    found->other_line = has_other ? (unsigned)lines[!is_reversed] : 0;
}

static void describe(const char *message, char *headline, finding *found) {
    char *address = strstr(headline, " address 0x"); // Oclgrind's own, which tells a reader nothing
    if (address)
        *address = '\0';
    long items[2];
    long groups[2];
    long arrived[2];
    long members[2];
    numbers_after(message, " Local(", items);
    numbers_after(message, " Group(", groups);
    numbers_after(message, "\tOnly ", arrived);
    numbers_after(message, " out of ", members);
    char who[96] = "";
    if (found->kind == FINDING_RACE && groups[1] >= 0 && groups[0] != groups[1]) {
        found->explanation = RACE_ACROSS_GROUPS;
        snprintf(who, sizeof who, ", between groups %ld and %ld", groups[0], groups[1]);
    } else if (found->kind == FINDING_RACE && items[1] >= 0) {
        snprintf(who, sizeof who, ", between work-items %ld and %ld", items[0], items[1]);
    } else if (arrived[0] >= 0) {
        snprintf(who, sizeof who, ": %ld of %ld work-items reached it", arrived[0], members[0]);
    } else if (items[0] >= 0) {
        snprintf(who, sizeof who, ", by work-item %ld of group %ld", items[0], groups[0]);
    }
    snprintf(found->detail, sizeof found->detail, "%.150s%s", headline, who);
}

// A loop of compare-and-swaps usually starts with a plain read.
static bool is_guess(const char *message) {
    return strstr(message, "_cmpxchg") && strstr(message, " = load ");
}

static void read_message(const char *message, bool has_stand_ins, finding_list *list) {
    bool is_marked = g_str_has_prefix(message, LANES_MARK);
    message += is_marked ? strlen(LANES_MARK) : 0;
    char headline[sizeof list->trouble];
    snprintf(headline, sizeof headline, "%.*s", (int)strcspn(message, "\n"), message);
    for (size_t i = 0; i < SF_COUNT(messages); i++) {
        if (strstr(headline, "FATAL") || !strstr(headline, messages[i].words[0]) ||
            !strstr(headline, messages[i].words[1]))
            continue;
        finding found = {messages[i].kind, .explanation = messages[i].explanation};
        find_lines(message, &found);
        describe(message, headline, &found);
        if (found.kind == FINDING_RACE && is_guess(message)) {
            found.explanation = GUESS;
            found.may_be_harmless = true;
        }
        if (found.kind != FINDING_RACE || is_marked == has_stand_ins)
            add_once(list, &found);
        return;
    }
    if (*headline && !*list->trouble && !strstr(headline, "suppressing further errors"))
        snprintf(list->trouble, sizeof list->trouble, "%s", message);
}

finding_list findings_from_oclgrind(const char *log) {
    finding_list list = {0};
    // Lines inside a message are never empty: they hold at least a tab.
    g_auto(GStrv) parts = g_strsplit(log, "\n\n", 0);
    bool has_stand_ins = strstr(log, LANES_MARK);
    for (char **message = parts; *message; message++)
        read_message(*message + strspn(*message, "\n"), has_stand_ins, &list);
    return list;
}

static const char *template_of(const sf_sim_place *place) {
    return place->line && strcmp(place->file, SF_PLAIN_FILE) != 0 ? g_intern_string(place->file)
                                                                  : NULL;
}

void findings_add_from_sim(finding_list *list, const sf_sim_finding *found) {
    const sf_sim_place *places = found->places;
    finding made = {(finding_kind)found->kind,
                    places[0].line,
                    places[1].line,
                    .explanation = found->cure,
                    {template_of(&places[0]), template_of(&places[1])},
                    found->may_be_harmless};
    if (made.line == made.other_line && made.templates[0] == made.templates[1])
        made.other_line = 0;
    g_strlcpy(made.detail, found->detail, sizeof made.detail);
    add_once(list, &made);
}

// g++ may put an error inside a built-in or a header. The user's line is then the one before it
// that required a template, or else the next one that it names, where a macro was used.
static unsigned line_behind(char *const *lines, size_t error) {
    static const char USERS[] = SF_PLAIN_FILE ":";
    for (size_t i = error; i-- > 0 && !strstr(lines[i], "error: ");)
        if (g_str_has_prefix(lines[i], USERS) && strstr(lines[i], "required from"))
            return (unsigned)strtoul(lines[i] + strlen(USERS), NULL, 10);
    for (size_t i = error + 1; lines[i] && !strstr(lines[i], "error: "); i++)
        if (g_str_has_prefix(lines[i], USERS) && strstr(lines[i], "note: "))
            return (unsigned)strtoul(lines[i] + strlen(USERS), NULL, 10);
    return 0;
}

finding_list findings_from_compiler(const char *log) {
    // Clang and g++ write NAME:LINE:COLUMN: and NVRTC NAME(LINE):. PoCL puts "error:" before that.
    static const char PLACE[] = "(?|:(\\d+):\\d+(?: <Spelling=.*:\\d+>)?|\\((\\d+)\\)): "
                                "(?:[a-z ]*error: )?(.*)";
    static const char NOT_THE_USERS[] = "(^| )(sim/[\\w.]+|/\\S*include/\\S+)$";
    enum { BEFORE, LINE, TEXT };
    finding_list list = {0};
    g_auto(GStrv) lines = g_strsplit(log, "\n", 0);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_regex_split_simple(PLACE, *line, G_REGEX_RAW, 0);
        if (!strstr(*line, "error: ") || g_strv_length(parts) <= TEXT)
            continue;
        finding found = {FINDING_COMPILE_ERROR, (unsigned)strtoul(parts[LINE], NULL, 10),
                         .explanation = ""};
        if (g_regex_match_simple(NOT_THE_USERS, parts[BEFORE], G_REGEX_RAW, 0))
            found.line = line_behind(lines, (size_t)(line - lines));
        g_strlcpy(found.detail, parts[TEXT], sizeof found.detail);
        if (found.line)
            add_once(&list, &found);
    }
    return list;
}
