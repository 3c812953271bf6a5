#include "report/page/inputs.h"

#include "base/dump.h"
#include "report/markup.h"
#include "report/page/links.h"

/* There may be thousands of tests. They share the room evenly. */
enum { SHOWN_BYTES = 256, ROOM_FOR_TESTS = 4 << 20 };

/* The script unfolds the rest, and saves it. */
static void put_file(FILE *out, const struct test_file *file, size_t most)
{
    const byte_array shown = {file->bytes.items, MIN(file->bytes.count, SHOWN_BYTES), 0};
    const bool is_cut = shown.count < file->bytes.count;
    char *text = dump_escaped(&shown);
    markup_printf(out, "<h4>%s, %s byte%s</h4><pre class='wrap%s'>\"%s\"%s</pre>", file->name,
                  label_count(file->bytes.count).text, label_plural(file->bytes.count),
                  is_cut ? " start" : "", text, is_cut ? "…" : "");
    free(text);
    if (is_cut && file->bytes.count > most) {
        fputs("<p>The rest is only in its folder.</p>", out);
    } else if (shown.count) {
        text = dump_hex(&file->bytes);
        markup_printf(out, "<div data-name='%s' data-hex=%s></div>", file->name, text);
        free(text);
    }
}

static void put_input(const struct page *page, const struct kept_input *kept, size_t most)
{
    char *path = folder_join(kept->request->out_as_given, kept->name);
    ARRAY_EACH(file, kept->test.files)
        put_file(page->out, file, most);
    section_put_command(page, "Replay it", kept->request->here,
                        (const char *const[]){"pathsmith", "replay", path, NULL});
    free(path);
}

void section_put_input(const struct page *page, const struct kept_input *kept)
{
    put_input(page, kept, SIZE_MAX);
}

void section_put_folder(const struct page *page, const char *name)
{
    struct kept_input kept = {&page->report->request, .name = memory_format("%s", name)};
    char *path = store_path(&page->report->store, name);
    test_read(&kept.test, path, &(struct error){0});
    section_put_input(page, &kept);
    test_release(&kept.test);
    free(path);
    free(kept.name);
}

/* A finding's other inputs come after its main one. That one's card has its bytes. */
void section_inputs(const struct page *page)
{
    const struct kept_input *finding = NULL;
    for (size_t i = 0; i < page->report->inputs.count; i++) {
        const struct kept_input *kept = &page->report->inputs.items[i];
        const bool is_shared = page->report->partners.count;
        finding = kept->finding ? kept : finding;
        markup_printf(page->out, "<template id=input-%zu><h3>%s%s%s</h3>", i,
                      is_shared ? kept->request->out_as_given : "", is_shared ? "/" : "",
                      kept->name);
        if (kept->owner && finding) {
            fputs("<p class='gap alarm'>This is no test. It goes wrong: see ", page->out);
            section_put_finding_link(page, finding);
            fputs(".</p>", page->out);
        }
        if (!kept->finding)
            put_input(page, kept,
                      kept->owner ? SIZE_MAX : ROOM_FOR_TESTS / page->report->inputs.count);
        fputs("</template>\n", page->out);
    }
}
