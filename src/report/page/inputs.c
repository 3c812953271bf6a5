#include "report/page/inputs.h"

#include "base/dump.h"
#include "report/markup.h"
#include "report/memstream.h"
#include "report/shell.h"
#include "store/finding.h"

/* Of each source. There may be thousands of tests. */
enum { MOST_TEST_BYTES = 512, MOST_FINDING_BYTES = 8192 };

static void put_file(FILE *out, const struct test_file *file, size_t most)
{
    byte_array shown = file->bytes;
    shown.count = MIN(shown.count, most);
    char *text = dump_escaped(&shown), *rows = dump_rows(&shown, "");
    markup_printf(out, "<h4>%s, %s byte%s", file->name, label_count(file->bytes.count).text,
                  label_plural(file->bytes.count));
    if (shown.count < file->bytes.count)
        markup_printf(out, "; the first %s", label_count(shown.count).text);
    markup_printf(out, "</h4><pre class=wrap>\"%s\"</pre>", text);
    if (shown.count)
        markup_printf(out, "<pre class=hex tabindex=0>%s</pre>", rows);
    free(rows);
    free(text);
}

static void put_input(const struct page *page, const struct kept_input *kept, size_t most)
{
    struct memstream buffer;
    char *path = folder_join(kept->request->out_as_given, kept->name);
    shell_put_word(memstream_open(&buffer), path);
    char *word = memstream_take(&buffer);
    ARRAY_EACH(file, kept->test.files)
        put_file(page->out, file, most);
    markup_printf(page->out, "<h4>Replay</h4><pre class='wrap command'>pathsmith replay %s</pre>",
                  word);
    free(word);
    free(path);
}

void section_put_folder(const struct page *page, const char *name)
{
    struct kept_input kept = {&page->report->request, .name = memory_format("%s", name)};
    char *path = store_path(&page->report->store, name);
    test_read(&kept.test, path, &(struct error){0});
    put_input(page, &kept, MOST_TEST_BYTES);
    test_release(&kept.test);
    free(path);
    free(kept.name);
}

void section_inputs(const struct page *page)
{
    for (size_t i = 0; i < page->report->inputs.count; i++) {
        const struct kept_input *kept = &page->report->inputs.items[i];
        markup_printf(page->out, "<template id=input-%zu><h3>%s</h3>", i, kept->name);
        put_input(page, kept, MOST_TEST_BYTES);
        fputs("</template>\n", page->out);
    }
}

void section_put_location(const struct page *page, const char *location)
{
    uint32_t file, line;
    if (report_model_locate(page->report, location, &file, &line))
        markup_printf(page->out, "<a href='#file-%u-%u'>%s</a>", file, line, location);
    else
        markup_printf(page->out, "%s", location);
}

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

static void put_sanitizer_report(const struct page *page, const struct kept_input *kept)
{
    char *path = memory_format("%s/%s/" FINDING_REPORT, kept->request->out, kept->name);
    byte_array text = {0};
    struct error absent;
    if (file_read(path, &text, &absent))
        markup_printf(page->out,
                      "<details><summary>The sanitizer's report</summary><pre tabindex=0>%s</pre>"
                      "</details>",
                      (const char *)text.items);
    ARRAY_FREE(text);
    free(path);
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

static void put_finding(const struct page *page, const struct kept_input *kept)
{
    FILE *out = page->out;
    const json_t *finding = kept->finding;
    const char *function = json_text_at(finding, "function");
    markup_printf(out, "<article class='card finding'><h3><span class=tag>%s%s</span> %s at ",
                  basename(kept->name),
                  finding_is_old(finding)              ? ", old"
                  : json_flag_at(finding, FINDING_NEW) ? ", new"
                                                       : "",
                  json_text_at(finding, "heading"));
    section_put_location(page, json_text_at(finding, "location"));
    markup_printf(out, "%s%s</h3><p>%s</p><div class=pair><div>", function ? " in " : "", function,
                  json_text_at(finding, "detail"));
    if (json_text_at(finding, FINDING_DOUBT))
        markup_printf(out, "<p>It may be old: %s.</p>", json_text_at(finding, FINDING_DOUBT));
    if (json_text_at(finding, FINDING_EXCUSE))
        markup_printf(out, "<p>It counts as the caller's fault: %s.</p>",
                      json_text_at(finding, FINDING_EXCUSE));
    put_stack(page, json_object_get(finding, "stack"));
    fputs("</div><div>", out);
    put_failed_calls(page, json_object_get(finding, FINDING_FAILED_CALLS));
    put_variables(out, json_object_get(finding, FINDING_VARIABLES));
    put_input(page, kept, MOST_FINDING_BYTES);
    fputs("</div></div>", out);
    put_sanitizer_report(page, kept);
    fputs("</article>\n", out);
}

void section_findings(const struct page *page)
{
    ARRAY_EACH(kept, page->report->inputs)
        if (kept->finding)
            put_finding(page, kept);
    const json_t *unconfirmed = json_object_get(page->report->overview, "unconfirmed_inputs");
    for (size_t i = 0; i < json_array_size(unconfirmed); i++) {
        const json_t *input = json_array_get(unconfirmed, i);
        markup_printf(page->out, "<p><code>" STORE_UNCONFIRMED "/%s</code>: %s near ",
                      basename(json_text_at(input, "test")), json_text_at(input, "heading"));
        section_put_location(page, json_text_at(input, "location"));
        markup_printf(page->out, "; %s.</p>\n", json_text_at(input, "detail"));
    }
}
