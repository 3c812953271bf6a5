#include "report/page/change.h"

#include "report/markup.h"
#include "report/page/inputs.h"
#include "report/page/links.h"

static void put_side(FILE *out, const char *name, const json_t *sides)
{
    const json_t *lines = json_object_get(sides, name);
    markup_printf(out, "<div><h4>The %s build</h4><pre class=wrap>", name);
    for (size_t i = 0; i < json_array_size(lines); i++)
        markup_printf(out, "%s\n", json_string_value(json_array_get(lines, i)));
    fputs("</pre></div>", out);
}

static void put_difference(const struct page *page, const json_t *difference)
{
    FILE *out = page->out;
    const char *name = json_text_at(difference, "test") + strlen(page->report->store.path) + 1;
    markup_printf(out, "<article class='card difference'><h3><span class=tag>%s</span> %s differs",
                  name, json_text_at(difference, "in"));
    if (json_text_at(difference, "location")) {
        fputs(", after ", out);
        section_put_location(page, json_text_at(difference, "location"));
    }
    fputs("</h3><div class=pair>", out);
    put_side(out, "old", json_object_get(difference, "sides"));
    put_side(out, "new", json_object_get(difference, "sides"));
    fputs("</div>", out);
    section_put_folder(page, name);
    fputs("</article>\n", out);
}

static void put_differences(const struct page *page, const json_t *against)
{
    const json_t *differences = json_object_get(page->report->overview, "differences");
    const size_t count = json_array_size(differences);
    markup_printf(page->out, "<p>%s difference%s from <code>%s</code>, in %s inputs.</p>\n",
                  count ? label_count(count).text : "No", label_plural(count),
                  json_text_at(against, "program"),
                  label_count((uint64_t)json_number_at(against, "compared")).text);
    for (size_t i = 0; i < count; i++)
        put_difference(page, json_array_get(differences, i));
}

static void put_rows(const struct page *page, const json_t *entries, const char *state)
{
    FILE *out = page->out;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *through = json_text_at(entry, "through"), *test = json_text_at(entry, "test");
        fputs("<tr><td>", out);
        section_put_location(page, json_text_at(entry, "location"));
        markup_printf(out, "%s%s<td>%s<td>", through ? ", which uses " : "", through, state);
        if (json_text_at(entry, "blocked_at")) {
            fputs("behind a branch at ", out);
            section_put_location(page, json_text_at(entry, "blocked_at"));
            fputs(": ", out);
        }
        markup_printf(out, "%s\n", test ? test : json_text_at(entry, "why"));
    }
}

static void put_lines(const struct page *page, const json_t *lines)
{
    FILE *out = page->out;
    const json_t *skipped = json_object_get(lines, "skipped");
    markup_printf(
        out, "<p>Covered: %.0f of %.0f changed lines, and %.0f of their %.0f branches.</p>\n",
        json_number_at(lines, "covered"), json_number_at(lines, "total"),
        json_number_at(lines, "branches_covered"), json_number_at(lines, "branches_total"));
    fputs("<div class='card scroll changed' tabindex=0><table "
          "class=prose>\n<tr><th>Line<th>State<th>Why, or "
          "by what\n",
          out);
    put_rows(page, json_object_get(lines, "missed"), "missed");
    put_rows(page, json_object_get(lines, "missed_branches"), "a branch is missed");
    put_rows(page, json_object_get(lines, "reached"), "covered");
    for (size_t i = 0; i < json_array_size(skipped); i++)
        markup_printf(out, "<tr><td>%s<td>not counted<td>%s\n",
                      json_text_at(json_array_get(skipped, i), "path"),
                      json_text_at(json_array_get(skipped, i), "why"));
    fputs("</table></div>\n", out);
}

void section_change(const struct page *page)
{
    const json_t *against = json_object_get(page->report->overview, "against");
    const json_t *lines = json_object_get(page->report->overview, "changed_lines");
    if (against)
        put_differences(page, against);
    if (lines)
        put_lines(page, lines);
}
