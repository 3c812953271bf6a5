#include "report/page/findings.h"

#include "report/markup.h"
#include "report/page/inputs.h"
#include "report/page/links.h"
#include "store/finding.h"

static const char *standing_of(const json_t *finding)
{
    return json_object_get(finding, FINDING_EXCUSE) ? ", excused"
           : finding_is_old(finding)                ? ", old"
           : json_flag_at(finding, FINDING_NEW)     ? ", new"
                                                    : "";
}

static void put_headline(const struct page *page, const json_t *finding)
{
    const char *function = json_text_at(finding, "function");
    markup_printf(page->out, "%s at ", json_text_at(finding, "heading"));
    section_put_location(page, json_text_at(finding, "location"));
    markup_printf(page->out, "%s%s", function ? " in " : "", function);
}

/* The table */

static void put_bug(const struct page *page, const struct bug *bug)
{
    const struct kept_input *inputs = page->report->inputs.items;
    const json_t *worst = inputs[bug->findings.items[0]].finding;
    markup_printf(page->out, "<tr><td><b>%s</b>%s<td>", bug->harm, standing_of(worst));
    put_headline(page, worst);
    fputs("<td>", page->out);
    ARRAY_EACH(kept, bug->findings) {
        fputs(kept > bug->findings.items ? ", " : "", page->out);
        section_put_finding_link(page, &inputs[*kept]);
    }
    fputc('\n', page->out);
}

static void put_unconfirmed(const struct page *page)
{
    const json_t *unconfirmed = json_object_get(page->report->overview, "unconfirmed_inputs");
    for (size_t i = 0; i < json_array_size(unconfirmed); i++) {
        const json_t *input = json_array_get(unconfirmed, i);
        markup_printf(page->out, "<p><code>" STORE_UNCONFIRMED "/%s</code>: %s near ",
                      basename(json_text_at(input, "test")), json_text_at(input, "heading"));
        section_put_location(page, json_text_at(input, "location"));
        markup_printf(page->out, "; %s.</p>\n", json_text_at(input, "detail"));
    }
}

void section_bugs(const struct page *page)
{
    size_t findings = 0;
    ARRAY_EACH(bug, page->bugs)
        findings += bug->findings.count;
    if (findings > page->bugs.count)
        markup_printf(page->out,
                      "<p>The %zu findings look like %zu bug%s. Those in one row share a stretch "
                      "of code, an object or a failed call.</p>\n",
                      findings, page->bugs.count, label_plural(page->bugs.count));
    if (findings) {
        fputs("<div class='card rows'><table class='prose bugs'>\n<tr><th>Worst "
              "first<th>Where<th>Findings\n",
              page->out);
        ARRAY_EACH(bug, page->bugs)
            put_bug(page, bug);
        fputs("</table></div>\n", page->out);
    }
    put_unconfirmed(page);
}

/* The cards */

static void put_stack(const struct page *page, const json_t *stack)
{
    if (!json_array_size(stack))
        return;
    fputs("<h4>Stack</h4><ol class=frames start=0>", page->out);
    for (size_t i = 0; i < json_array_size(stack); i++) {
        const json_t *frame = json_array_get(stack, i);
        const char *function = json_text_at(frame, "function");
        const char *location = json_text_at(frame, "location");
        markup_printf(page->out, "<li><b>%s</b> ", function ? function : "?");
        section_put_location(page, location ? location : json_text_at(frame, "module"));
    }
    fputs("</ol>", page->out);
}

static void put_sanitizer_report(FILE *out, const struct kept_input *kept)
{
    byte_array text = {0};
    if (bugs_read_sanitizer_report(kept, &text))
        markup_printf(
            out,
            "<details><summary>The sanitizer's report</summary><pre class=wrap>%s</pre></details>",
            (const char *)text.items);
    ARRAY_FREE(text);
}

static void put_failed_calls(const struct page *page, const json_t *calls)
{
    fputs(json_array_size(calls) ? "<h4>Made to fail</h4>" : "", page->out);
    for (size_t i = 0; i < json_array_size(calls); i++) {
        const json_t *call = json_array_get(calls, i), *callers = json_object_get(call, "callers");
        markup_printf(page->out, "<p><code>%s</code> (%s) at ", json_text_at(call, "function"),
                      json_text_at(call, "error"));
        section_put_location(page, json_text_at(call, "location"));
        for (size_t k = 0; k < json_array_size(callers); k++) {
            fputs(", from ", page->out);
            section_put_location(page, json_string_value(json_array_get(callers, k)));
        }
        fputs("</p>", page->out);
    }
}

static void put_variables(FILE *out, const json_t *variables)
{
    if (!json_array_size(variables))
        return;
    fputs("<h4>Marked variables</h4><pre class=wrap>", out);
    for (size_t i = 0; i < json_array_size(variables); i++) {
        const json_t *variable = json_array_get(variables, i);
        const char *type = json_text_at(variable, "type");
        markup_printf(out, "%s%s%s = %s\n", json_text_at(variable, "name"), type ? ": " : "", type,
                      json_text_at(variable, "value"));
    }
    fputs("</pre>", out);
}

static void put_other_inputs(const struct page *page, size_t index)
{
    const struct kept_input *inputs = page->report->inputs.items;
    for (size_t i = index + 1;
         i < page->report->inputs.count && inputs[i].owner == inputs[index].finding; i++) {
        fputs(i == index + 1 ? "<h4>Its other inputs</h4>" : ", ", page->out);
        markup_printf(page->out, "<a href='#show-%zu'>%s</a>", i, basename(inputs[i].name));
    }
}

static void put_finding(const struct page *page, size_t index)
{
    FILE *out = page->out;
    const struct kept_input *kept = &page->report->inputs.items[index];
    const json_t *finding = kept->finding;
    char *address = section_address(page, kept);
    markup_printf(
        out,
        "<article id='%s' class='card finding' tabindex=-1><h3><a class=tag href='#%s'>%s%s</a> ",
        address, address, address, standing_of(finding));
    free(address);
    put_headline(page, finding);
    markup_printf(out, "</h3><p>%s</p><div class=pair><div>", json_text_at(finding, "detail"));
    if (json_text_at(finding, FINDING_DOUBT))
        markup_printf(out, "<p>It may be old: %s.</p>", json_text_at(finding, FINDING_DOUBT));
    if (json_text_at(finding, FINDING_EXCUSE))
        markup_printf(out, "<p>It counts as the caller's fault: %s.</p>",
                      json_text_at(finding, FINDING_EXCUSE));
    put_stack(page, json_object_get(finding, "stack"));
    put_other_inputs(page, index);
    fputs("</div><div>", out);
    put_failed_calls(page, json_object_get(finding, FINDING_FAILED_CALLS));
    put_variables(out, json_object_get(finding, FINDING_VARIABLES));
    section_put_input(page, kept);
    fputs("</div></div>", out);
    put_sanitizer_report(out, kept);
    fputs("</article>\n", out);
}

void section_findings(const struct page *page)
{
    ARRAY_EACH(bug, page->bugs)
        ARRAY_EACH(kept, bug->findings)
            put_finding(page, *kept);
}
