#include "report/page/unit.h"

#include "report/markup.h"

static void put_list(FILE *out, const json_t *list, const char *heading, const char *key)
{
    if (!json_array_size(list))
        return;
    markup_printf(out, "<div class='card rows'><table class=prose>\n<tr><th>Function<th>%s\n",
                  heading);
    for (size_t i = 0; i < json_array_size(list); i++)
        markup_printf(out, "<tr><td>%s<td>%s\n", json_text_at(json_array_get(list, i), "function"),
                      json_text_at(json_array_get(list, i), key));
    fputs("</table></div>\n", out);
}

void section_unit(const struct page *page)
{
    const json_t *unit = json_object_get(page->report->overview, "unit");
    const json_t *left_out = json_object_get(unit, "left_out"),
                 *gaps = json_object_get(unit, "gaps");
    const uint64_t tests = (uint64_t)json_number_at(unit, "tests");
    if (!unit)
        return;
    markup_printf(page->out,
                  "<p class=conclusion><code>%s</code> has %s test%s. They cover %s branches, and "
                  "call %.0f of %s functions.</p>\n",
                  json_text_at(unit, "file"), label_count(tests).text, label_plural(tests),
                  count_at(unit, "branches_covered").text,
                  json_number_at(unit, "functions") - (double)json_array_size(left_out),
                  count_at(unit, "functions").text);
    for (size_t i = 0; i < json_array_size(gaps); i++)
        markup_printf(page->out, "<p class=gap>%s</p>\n",
                      json_string_value(json_array_get(gaps, i)));
    put_list(page->out, json_object_get(unit, "null_arguments"), "Crashes on a null argument in",
             "source");
    put_list(page->out, json_object_get(unit, "narrowed_arguments"),
             "Fails on a number that is now forbidden in", "source");
    put_list(page->out, left_out, "Is left out", "why");
}
