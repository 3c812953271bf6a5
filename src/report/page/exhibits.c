/* Kept inputs as text and hex, and what went wrong on those that are findings. */
#include "base/dump.h"
#include "report/page/sections.h"
#include "store/finding.h"

/* Of each source. There may be thousands of tests. */
enum { MOST_TEST_BYTES = 512, MOST_FINDING_BYTES = 8192 };

static void put_file(FILE *out, const struct test_file *file, size_t most)
{
    byte_array shown = file->bytes;
    shown.count = MIN(shown.count, most);
    char *text = dump_escaped(&shown), *rows = dump_rows(&shown, "");
    draft_markup(out, "<h4>%s, %s byte%s", file->name, label_count(file->bytes.count).text,
                 label_plural(file->bytes.count));
    if (shown.count < file->bytes.count)
        draft_markup(out, "; the first %s", label_count(shown.count).text);
    draft_markup(out, "</h4><pre class=wrap>\"%s\"</pre>", text);
    if (shown.count)
        draft_markup(out, "<pre class=hex tabindex=0>%s</pre>", rows);
    free(rows);
    free(text);
}

static void put_input(const struct page *page, const struct exhibit *exhibit, size_t most)
{
    struct draft draft;
    char *path = folder_join(page->dossier->commission.out_as_given, exhibit->name);
    draft_shell_word(draft_open(&draft), path);
    char *word = draft_take(&draft);
    ARRAY_EACH(file, exhibit->test.files)
        put_file(page->out, file, most);
    draft_markup(page->out, "<h4>Replay</h4><pre class='wrap command'>pathsmith replay %s</pre>",
                 word);
    free(word);
    free(path);
}

void section_exhibits(const struct page *page)
{
    for (size_t i = 0; i < page->dossier->exhibits.count; i++) {
        const struct exhibit *exhibit = &page->dossier->exhibits.items[i];
        draft_markup(page->out, "<template id=input-%zu><h3>%s</h3>", i, exhibit->name);
        put_input(page, exhibit, MOST_TEST_BYTES);
        fputs("</template>\n", page->out);
    }
}

static void put_location(const struct page *page, const char *location)
{
    uint32_t file, line;
    if (dossier_locate(page->dossier, location, &file, &line))
        draft_markup(page->out, "<a href='#file-%u-%u'>%s</a>", file, line, location);
    else
        draft_markup(page->out, "%s", location);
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
        draft_markup(page->out, "<li><b>%s</b> ", function ? function : "?");
        put_location(page, location ? location : json_text_at(frame, "module"));
    }
    fputs("</ol>", page->out);
}

static void put_sanitizer_report(const struct page *page, const struct exhibit *exhibit)
{
    char *path = memory_format("%s/%s/" FINDING_REPORT, page->dossier->store.path, exhibit->name);
    byte_array text = {0};
    struct error absent;
    if (file_read(path, &text, &absent))
        draft_markup(page->out,
                     "<details><summary>The sanitizer's report</summary><pre tabindex=0>%s</pre>"
                     "</details>",
                     (const char *)text.items);
    ARRAY_FREE(text);
    free(path);
}

static void put_finding(const struct page *page, const struct exhibit *exhibit)
{
    FILE *out = page->out;
    const json_t *finding = exhibit->finding;
    const char *function = json_text_at(finding, "function");
    draft_markup(out, "<article class='card finding'><h3><span class=tag>%s</span> %s at ",
                 basename(exhibit->name), json_text_at(finding, "heading"));
    put_location(page, json_text_at(finding, "location"));
    draft_markup(out, "%s%s</h3><p>%s</p><div class=pair><div>", function ? " in " : "", function,
                 json_text_at(finding, "detail"));
    put_stack(page, json_object_get(finding, "stack"));
    fputs("</div><div>", out);
    put_input(page, exhibit, MOST_FINDING_BYTES);
    fputs("</div></div>", out);
    put_sanitizer_report(page, exhibit);
    fputs("</article>\n", out);
}

void section_findings(const struct page *page)
{
    ARRAY_EACH(exhibit, page->dossier->exhibits)
        if (exhibit->finding)
            put_finding(page, exhibit);
    const json_t *unconfirmed = json_object_get(page->dossier->overview, "unconfirmed_inputs");
    for (size_t i = 0; i < json_array_size(unconfirmed); i++) {
        const json_t *input = json_array_get(unconfirmed, i);
        draft_markup(page->out, "<p><code>" STORE_UNCONFIRMED "/%s</code>: %s near ",
                     basename(json_text_at(input, "test")), json_text_at(input, "heading"));
        put_location(page, json_text_at(input, "location"));
        draft_markup(page->out, "; %s.</p>\n", json_text_at(input, "detail"));
    }
}
