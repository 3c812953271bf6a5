/* The page is plain HTML and SVG but for the source, which is too large for that: a script lays out
 * one file at a time, from data. So all else can be read where scripts are forbidden. */
#include "report/page/page.h"

#include "report/embed.h"
#include "report/markup.h"
#include "report/memstream.h"
#include "report/page/change.h"
#include "report/page/inputs.h"
#include "report/page/learning.h"
#include "report/page/overview.h"
#include "report/page/progress.h"
#include "report/page/source.h"
#include "report/shell.h"

enum { PAGE_FORMAT = 1 };

EMBED_FILE(page_style, "src/report/page/page.css");
EMBED_FILE(page_script, "src/report/page/page.js");

static const struct section {
    const char *id, *title;
    void (*write)(const struct page *page);
} sections[] = {
    {"coverage", "Coverage", section_overview},
    {"findings", "Findings", section_findings},
    {"change", "Change", section_change},
    {"progress", "Progress", section_progress},
    {"comparison", "Comparison", section_comparison},
    {"learning", "Heuristic", section_learning},
    {"losses", "Losses", section_losses},
    {"source", "Source", section_source},
};

static void put_head(const struct page *page)
{
    markup_printf(page->out,
                  "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                  "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                  "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                  "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                  "<meta name=generator content='Pathsmith " PATHSMITH_VERSION ", format %u'>\n"
                  "<title>%s: Pathsmith report</title>\n",
                  PAGE_FORMAT, report_model_program_name(page->report));
    fprintf(page->out, "<style>\n%s</style>\n", page_style);
}

static void put_command(const struct page *page, struct store *store)
{
    string_array words = {0};
    struct memstream buffer;
    store_arguments(store, &words);
    fputs("pathsmith", memstream_open(&buffer));
    ARRAY_EACH(word, words) {
        fputc(' ', buffer.out);
        shell_put_word(buffer.out, *word);
    }
    char *command = memstream_take(&buffer);
    markup_printf(page->out, "<code>%s</code>\n", command);
    free(command);
    strings_free(&words);
}

static void put_body(const struct page *page, char *const *bodies)
{
    FILE *out = page->out;
    markup_printf(out, "<header>\n<p class=brand>Pathsmith report</p>\n<h1>%s</h1>\n",
                  report_model_program_name(page->report));
    put_command(page, &page->report->store);
    ARRAY_EACH(partner, page->report->partners)
        put_command(page, &(*partner)->store);
    fputs("<nav aria-label=Sections>", out);
    for (size_t i = 0; i < LENGTH(sections); i++)
        if (*bodies[i])
            markup_printf(out, "<a href='#%s'>%s</a>", sections[i].id, sections[i].title);
    fputs("</nav>\n</header>\n<main>\n", out);
    ARRAY_EACH(gap, page->report->gaps)
        markup_printf(out, "<p class=gap><b>Incomplete:</b> %s.</p>\n", *gap);
    for (size_t i = 0; i < LENGTH(sections); i++)
        if (*bodies[i])
            fprintf(out, "<section id=%s>\n<h2>%s</h2>\n%s</section>\n", sections[i].id,
                    sections[i].title, bodies[i]);
    fputs("</main>\n", out);
    section_inputs(page);
    fprintf(out, "<script>\n%s</script>\n</html>\n", page_script);
}

static void add_figures(const struct page *page, json_t *figures)
{
    const struct listing *listing = &page->listing;
    json_t *uncovered = json_object();
    for (size_t i = 0; i < REASON_COUNT; i++)
        json_object_set_new(uncovered, reason_infos[i].name, json_count(page->reasons.counts[i]));
    // clang-format off
    json_object_update_new(figures, json_pack("{so so so so so}",
        "branches_covered", json_count(listing->branch_share.covered),
        "branches_total", json_count(listing->branch_share.total),
        "lines_covered", json_count(listing->line_share.covered),
        "lines_total", json_count(listing->line_share.total),
        "uncovered", uncovered));
    // clang-format on
}

/* Sections are written first, since they may find gaps. */
bool page_write(struct report_model *report, double seconds, json_t *figures, struct error *err)
{
    struct page page = {.report = report};
    struct memstream buffer;
    char *bodies[LENGTH(sections)];
    listing_init(&page.listing, report);
    reasons_find(&page.reasons, report, NULL, seconds);
    for (size_t i = 0; i < LENGTH(sections); i++) {
        page.out = memstream_open(&buffer);
        sections[i].write(&page);
        bodies[i] = memstream_take(&buffer);
    }
    bool ok = database_check(&report->store.db, err);
    if (ok) {
        page.out = memstream_open(&buffer);
        put_head(&page);
        put_body(&page, bodies);
        ok = memstream_save(&buffer, report->store.path, PAGE_FILE, err);
    }
    add_figures(&page, figures);
    for (size_t i = 0; i < LENGTH(sections); i++)
        free(bodies[i]);
    reasons_free(&page.reasons);
    listing_free(&page.listing);
    return ok;
}
