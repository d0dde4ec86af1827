#include "harness/report/formats/formats.h"

#include "harness/base/markup.h"
#include "harness/base/support.h"
#include "harness/report/formats/latex_text.h"

static void write_images(FILE *out, const json_t *images, const char *size, const char *extension) {
    size_t i;
    json_t *image;
    json_array_foreach (images, i, image)
        fprintf(out, "\\includegraphics[%s,keepaspectratio]{%s.%s}\\par\n", size,
                text_field(image, "name"), extension);
}

static void write_parts(FILE *out, const char *name, const void *document) {
    (void)name;
    size_t i, j;
    json_t *part, *item;
    json_array_foreach ((const json_t *)document, i, part) {
        write_latex_text(out, "\n\\subsection{", text_field(part, "title"), "}\n");
        write_latex_text(out, "", text_field(part, "subtitle"), "\\par\\nopagebreak\n");
        write_images(out, json_object_get(part, "figures"),
                     "width=\\linewidth,height=0.8\\textheight", "pdf");
        write_images(out, json_object_get(part, "pictures"), "width=\\linewidth,height=7cm", "png");
        json_array_foreach (json_object_get(part, "sheets"), j, item) {
            write_latex_text(out, "\n\\subsubsection{", text_field(item, "heading"), "}\n");
            write_latex_text(out, "", text_field(item, "legend"), "\\par\\nopagebreak\n");
            write_latex_tabulars(out, json_object_get(item, "lines"));
        }
        json_array_foreach (json_object_get(part, "remarks"), j, item)
            write_latex_text(out, "", json_string_value(item), "\\par\n");
    }
}

void write_latex(FILE *out, const json_t *document) {
    write_markup(out, "report.tex", write_parts, document);
}
