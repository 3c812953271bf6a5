/* Parses CommonMark, and renders it in each format. */
#include "harness.h"

#if __has_include(<cmark.h>)
#include <cmark.h>
#include <stdlib.h>

enum { OPTIONS = CMARK_OPT_SMART | CMARK_OPT_VALIDATE_UTF8, WIDTH = 72 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cmark_node *document = cmark_parse_document((const char *)data, size, OPTIONS);
    free(shown(cmark_render_html(document, OPTIONS)));
    free(shown(cmark_render_xml(document, OPTIONS | CMARK_OPT_SOURCEPOS)));
    free(shown(cmark_render_man(document, OPTIONS, WIDTH)));
    free(shown(cmark_render_latex(document, OPTIONS, WIDTH)));
    free(shown(cmark_render_commonmark(document, OPTIONS, WIDTH)));
    cmark_node_free(document);
    return 0;
}
#endif
