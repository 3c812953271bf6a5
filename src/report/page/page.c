/* The page is plain HTML and SVG but for the source, which is too large for that: a script lays out
 * one file at a time, from data. So all else can be read where scripts are forbidden. */
#include "report/page/page.h"

#include "report/embed.h"
#include "report/markup.h"
#include "report/memstream.h"
#include "report/page/change.h"
#include "report/page/findings.h"
#include "report/page/inputs.h"
#include "report/page/learning.h"
#include "report/page/links.h"
#include "report/page/overview.h"
#include "report/page/progress.h"
#include "report/page/source.h"
#include "report/page/unit.h"
#include "report/page/untested.h"
#include "report/shell.h"

enum { PAGE_FORMAT = 1 };

EMBED_FILE(page_style, "src/report/page/page.css");
EMBED_FILE(page_viewer, "src/report/page/viewer.js");
EMBED_FILE(page_controls, "src/report/page/controls.js");
EMBED_FILE(page_dialog, "src/report/page/dialog.js");
EMBED_FILE(page_moves, "src/report/page/moves.js");

static const struct section {
    const char *id, *title;
    void (*write)(const struct page *page);
} sections[] = {
    {"coverage", "Coverage", section_overview},
    {"bugs", "Bugs", section_bugs},
    {"comparison", "Comparison", section_comparison},
    {"learning", "Learning", section_learning},
    {"change", "Change", section_change},
    {"unit", "Unit tests", section_unit},
    {"next-steps", "What to do next", section_advice},
    {"untested", "Untested code", section_untested},
    {"findings", "Findings", section_findings},
    {"progress", "Progress", section_progress},
    {"heuristic", "Heuristic", section_heuristic},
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
    ARRAY_PUSH(words, memory_format("pathsmith"));
    store_arguments(store, &words);
    ARRAY_PUSH(words, NULL);
    char *command = shell_join((const char *const *)words.items);
    markup_printf(page->out, "<code>%s</code>\n", command);
    free(command);
    strings_free(&words);
}

/* The search for reasons ends by itself, so any long time will do. Free the list, not the words. */
static const char **completing_command(const struct report_model *report)
{
    static const char *const start[] = {"pathsmith", "report", "-t", "1d"};
    const char **words = memory_new(LENGTH(start) + report->partners.count + 2, sizeof *words);
    memcpy(words, start, sizeof start);
    words[LENGTH(start)] = report->request.out_as_given;
    for (size_t i = 0; i < report->partners.count; i++)
        words[LENGTH(start) + 1 + i] = report->partners.items[i]->request.out_as_given;
    return words;
}

static void note_provisional(const struct page *page)
{
    const size_t count = page->reasons.provisional_count;
    const char **words = completing_command(page->report);
    char *command = shell_join(words);
    if (count)
        REPORT_LACKS(page->report,
                     "time ran out before every path was tried, so %s reason%s provisional; %s "
                     "completes them",
                     label_count(count).text, count == 1 ? " is" : "s are", command);
    free(command);
    free(words);
}

static void put_gaps(const struct page *page)
{
    const char **words = completing_command(page->report);
    ARRAY_EACH(gap, page->report->gaps)
        markup_printf(page->out, "<p class=gap><b>Incomplete:</b> %s.</p>\n", *gap);
    if (page->reasons.provisional_count)
        section_put_command(page, "To complete the reasons, run this", page->report->request.here,
                            words);
    free(words);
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
    put_gaps(page);
    for (size_t i = 0; i < LENGTH(sections); i++)
        if (*bodies[i])
            fprintf(out, "<section id=%s>\n<h2>%s</h2>\n%s</section>\n", sections[i].id,
                    sections[i].title, bodies[i]);
    fputs("</main>\n", out);
    section_inputs(page);
    fprintf(out, "<script>\n%s%s%s%s</script>\n</html>\n", page_viewer, page_controls, page_dialog,
            page_moves);
}

static void add_figures(const struct page *page, json_t *figures)
{
    const struct listing *listing = &page->listing;
    json_t *uncovered = json_object();
    for (size_t i = 0; i < REASON_COUNT; i++)
        json_object_set_new(uncovered, reason_infos[i].name, json_count(page->reasons.counts[i]));
    // clang-format off
    json_object_update_new(figures, json_pack("{so so so so so so sO}",
        "branches_covered", json_count(listing->branch_share.covered),
        "branches_total", json_count(listing->branch_share.total),
        "lines_covered", json_count(listing->line_share.covered),
        "lines_total", json_count(listing->line_share.total),
        "uncovered", uncovered,
        "provisional", json_count(page->reasons.provisional_count),
        "blockers", page->advice));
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
    note_provisional(&page);
    blockers_find(&page.blockers, report);
    page.advice = advice_json(report, &page.listing, &page.reasons, &page.blockers);
    page.bugs = bugs_list(report);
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
    bugs_free(&page.bugs);
    json_decref(page.advice);
    blockers_free(&page.blockers);
    reasons_free(&page.reasons);
    listing_free(&page.listing);
    return ok;
}
