#include "harness/report/formats/formats.h"

#include "harness/base/markup.h"
#include "harness/report/formats/latex_text.h"

static void write_images(FILE *out, const GPtrArray *images, const char *height,
                         const char *extension) {
    for (size_t i = 0; i < images->len; i++) {
        const document_image *image = images->pdata[i];
        fprintf(out, "\\includegraphics[width=\\linewidth,height=%s,keepaspectratio]{%s.%s}\\par\n",
                height, image->name, extension);
    }
}

static void write_parts(FILE *out, const char *name G_GNUC_UNUSED, const void *context) {
    const GPtrArray *document = context;
    for (size_t i = 0; i < document->len; i++) {
        const document_part *part = document->pdata[i];
        write_latex_text(out, "\n\\subsection{", part->title, "}\n");
        write_latex_text(out, "", part->subtitle, "\\par\\nopagebreak\n");
        write_images(out, part->figures, "0.8\\textheight", "pdf");
        write_images(out, part->pictures, "7cm", "png");
        for (size_t j = 0; j < part->sheets->len; j++) {
            const document_sheet *sheet = part->sheets->pdata[j];
            write_latex_text(out, "\n\\subsubsection{", sheet->heading, "}\n");
            write_latex_text(out, "", sheet->legend, "\\par\\nopagebreak\n");
            write_latex_tabulars(out, sheet);
        }
        for (size_t j = 0; j < part->remarks->len; j++)
            write_latex_text(out, "", part->remarks->pdata[j], "\\par\n");
    }
}

void write_latex(FILE *out, const GPtrArray *document) {
    write_markup(out, "report.tex", write_parts, document);
}
