#include "harness/report/formats/latex_text.h"

#include "harness/base/support.h"
#include "harness/report/document.h"

#include <ctype.h>
#include <string.h>

// Widths are in average letters.
enum {
    PAGE_WIDTH = 112,
    GAP = 2,
    WIDEST_COLUMN = 80,
    NARROWEST_WRAPPED = 26,
    MOST_LINES = 32,
    LONGEST_WORD = 24
};

static const char *command_for(char letter) {
    static const char letters[] = "\\~^<>|\"`'[]*";
    static const char *const commands[] = {"\\textbackslash{}",
                                           "\\textasciitilde{}",
                                           "\\textasciicircum{}",
                                           "\\textless{}",
                                           "\\textgreater{}",
                                           "\\textbar{}",
                                           "\\textquotedbl{}",
                                           "\\textasciigrave{}",
                                           "\\textquotesingle{}",
                                           "{[}",
                                           "{]}",
                                           "{*}"};
    const char *found = strchr(letters, letter);
    return found ? commands[found - letters] : NULL;
}

// pdfLaTeX stops at a character that its fonts lack. They have all of Latin-1.
static const char *write_beyond_ascii(FILE *out, const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    bool is_latin = bytes[0] == 0xc3 || (bytes[0] == 0xc2 && bytes[1] >= 0xa0);
    fprintf(out, "%.*s", is_latin ? 2 : 1, is_latin ? text : "?");
    while ((text[1] & 0xc0) == 0x80)
        text++;
    return text;
}

void write_latex_text(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    size_t word_length = 0;
    for (; *text; text++) {
        word_length = *text == ' ' ? 0 : word_length + 1;
        if (word_length > LONGEST_WORD)
            fputs("\\allowbreak{}", out);
        if (isdigit((unsigned char)*text) && strncmp(text + 1, " us", 3) == 0 &&
            !isalpha((unsigned char)text[4])) {
            fprintf(out, "%c \\textmu s", *text);
            text += 3;
        } else if ((unsigned char)*text > '~') {
            text = write_beyond_ascii(out, text);
        } else if (command_for(*text)) {
            fputs(command_for(*text), out);
        } else if (strchr("-,", *text) && text[1] == *text) { // they would form a ligature
            fprintf(out, "%c{}", *text);
        } else {
            fprintf(out, strchr("{}$&#_%", *text) ? "\\%c" : "%c", *text);
        }
    }
    fputs(after, out);
}

typedef struct {
    const json_t *lines;
    size_t wraps_at;
    size_t keys; // the columns that every tabular repeats
    size_t first, end;
} slice;

static bool shows(const slice *part, size_t column) {
    return column < part->keys || column >= part->first;
}

static size_t width_of(const slice *part, size_t column) {
    size_t width = column_width(part->lines, column);
    for (size_t line = 0; line < json_array_size(part->lines); line++) {
        size_t bold_width = strlen(cell_text(part->lines, line, column)) + 3;
        if (cell_place(part->lines, line, column) != PLACE_BEHIND && bold_width > width)
            width = bold_width;
    }
    return width > part->wraps_at ? part->wraps_at : width;
}

static size_t width_up_to(const slice *part, size_t end) {
    size_t width = 0;
    for (size_t column = 0; column < end; column++)
        if (shows(part, column))
            width += width_of(part, column) + (column ? GAP : 0);
    return width;
}

static void write_line(FILE *out, const slice *part, size_t line) {
    static const char *const endings[] = {"", "}", "}\\,="};
    for (size_t column = 0; column < part->end; column++) {
        if (!shows(part, column))
            continue;
        placing place = cell_place(part->lines, line, column);
        fputs(column ? " & " : "", out);
        write_latex_text(out, place == PLACE_BEHIND ? "" : "\\textbf{",
                         cell_text(part->lines, line, column), endings[place]);
    }
    fputs(" \\\\\n", out);
}

static void write_tabular(FILE *out, const slice *part, size_t first_line) {
    fputs("\\begin{tabular}[t]{@{}", out);
    for (size_t column = 0; column < part->end; column++) {
        size_t width = width_of(part, column);
        if (shows(part, column) && width < column_width(part->lines, column))
            fprintf(out, ">{\\raggedright\\arraybackslash}p{%.1fem}", 0.47 * (double)width);
        else if (shows(part, column))
            fputc(column_has_words(part->lines, column) ? 'l' : 'r', out);
    }
    fputs("@{}}\n\\toprule\n", out);
    write_line(out, part, 0);
    fputs("\\midrule\n", out);
    for (size_t line = first_line;
         line < json_array_size(part->lines) && line < first_line + MOST_LINES; line++)
        write_line(out, part, line);
    fputs("\\bottomrule\n\\end{tabular}\\par\\medskip\n", out);
}

void write_latex_tabulars(FILE *out, const json_t *lines) {
    slice part = {lines, WIDEST_COLUMN,
                  .keys = strcmp(cell_text(lines, 0, 1), RUN_COLUMN) == 0 ? 2 : 1};
    while (part.wraps_at > NARROWEST_WRAPPED &&
           width_up_to(&part, column_count(lines)) > PAGE_WIDTH)
        part.wraps_at -= 2;
    for (part.end = part.keys; (part.first = part.end) < column_count(lines);) {
        do
            part.end++;
        while (part.end < column_count(lines) && width_up_to(&part, part.end + 1) <= PAGE_WIDTH);
        for (size_t line = 1; line < json_array_size(lines); line += MOST_LINES)
            write_tabular(out, &part, line);
    }
}
