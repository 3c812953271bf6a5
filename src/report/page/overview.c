#include "report/page/overview.h"

#include "report/markup.h"
#include "report/page/links.h"
#include "store/overview.h"

enum { MOST_LOSSES = 20 };

static void put_share(FILE *out, const char *name, struct share share)
{
    markup_printf(out, "<div><dt>%s</dt><dd>%.1f%%<small>%s of %s</small></dd></div>\n", name,
                  share_percent(share), label_count(share.covered).text,
                  label_count(share.total).text);
}

void section_overview(const struct page *page)
{
    FILE *out = page->out;
    const json_t *overview = page->report->overview;
    const size_t findings = json_array_size(json_object_get(overview, "findings"));
    const uint64_t trials = (uint64_t)json_number_at(overview, "trials");
    fputs("<dl class=figures>\n", out);
    put_share(out, "Branches", page->listing.branch_share);
    put_share(out, "Lines", page->listing.line_share);
    markup_printf(
        out, "<div class='%s'><dt>Findings</dt><dd>%s<small>and %s tests</small></dd></div>\n",
        findings ? "alarm" : "", label_count(findings).text, count_at(overview, "tests").text);
    markup_printf(out,
                  "<div><dt>Executions</dt><dd>%s<small>%s, %s trial%s</small></dd></div>\n"
                  "</dl>\n",
                  label_count(overview_all_executions(overview)).text,
                  label_duration(json_number_at(overview, "seconds")).text,
                  label_count(trials).text, label_plural(trials));
}

void section_losses(const struct page *page)
{
    const json_t *losses = json_object_get(page->report->overview, "losses");
    const size_t count = json_array_size(losses);
    if (!count)
        return;
    fputs("<p>Symbolic data went on as concrete here. Branches that depend on it are covered only "
          "by luck.</p>\n<div class='card rows'><table>\n"
          "<tr><th>Site<th>Times\n",
          page->out);
    for (size_t i = 0; i < MIN(count, MOST_LOSSES); i++) {
        const json_t *loss = json_array_get(losses, i);
        const char *site = json_text_at(loss, "site"), *at = strstr(site, " at ");
        char *what = memory_format(
            "%.*s", at ? (int)(at - site) + (int)strlen(" at ") : (int)strlen(site), site);
        markup_printf(page->out, "<tr><td><code>%s", what);
        section_put_location(page, site + strlen(what));
        markup_printf(page->out, "</code><td>%s\n", count_at(loss, "count").text);
        free(what);
    }
    if (count > MOST_LOSSES)
        markup_printf(page->out, "<tr><td>and %zu more<td>\n", count - MOST_LOSSES);
    fputs("</table></div>\n", page->out);
}
