#include "report/page/source.h"

#include "base/bitset.h"
#include "report/legible.h"
#include "report/markup.h"

#include <inttypes.h>

static json_t *legible_json(const void *bytes, size_t size)
{
    char *text = legible_text(bytes, size);
    json_t *json = json_string(text);
    free(text);
    return json;
}

static json_t *name_json(const char *name)
{
    return legible_json(name, strlen(name));
}

/* The map does not tell a label's type. Most labels that look like a negative int are one. */
static json_t *label_json(const struct decision *decision)
{
    const uint64_t label = decision->label;
    if (!decision->case_position)
        return json_null();
    if (label > ' ' && label < 0x7f)
        return json_sprintf("%d '%c'", (int)label, (int)label);
    return json_sprintf("%" PRId64, label >> 16 == 0xffff ? (int32_t)label : (int64_t)label);
}

/* The first line that runs after a branch, other than its own; 0 if there is none in its file. */
static uint32_t line_after(const struct report_model *report, uint32_t branch)
{
    const struct place_span stretch = report->sources.stretches[branch];
    for (const struct place *place = stretch.items; place < stretch.items + stretch.count; place++)
        if (place->line != program_decision(&report->program, branch)->line)
            return place->file == report->sources.decision_files[branch / 2] ? place->line : 0;
    return 0;
}

/* [reason, kept input, line after, loss], where the reason of a covered branch is -1. */
static json_t *branch_json(const struct page *page, uint32_t branch)
{
    const struct explanation *explanation = &page->reasons.explanations[branch];
    const bool is_covered = bitset_has(page->report->covered, branch);
    const uint32_t kept = is_covered ? page->report->witnesses[branch] : explanation->kept;
    json_t *json =
        json_pack("[iio]", is_covered ? -1 : (int)explanation->reason,
                  kept == NO_INPUT ? -1 : (int)kept, json_count(line_after(page->report, branch)));
    if (!is_covered && explanation->reason == REASON_lost)
        json_array_append_new(json, name_json(page->reasons.losses.items[explanation->loss]));
    return json;
}

/* [line, column, function, label, true branch, false branch] */
static json_t *decisions_json(const struct page *page, const struct listed_file *listed)
{
    json_t *list = json_array();
    ARRAY_EACH(index, listed->decisions) {
        const struct decision *decision = &page->report->program.decisions.items[*index];
        json_array_append_new(
            list, json_pack("[IIIooo]", (json_int_t)decision->line, (json_int_t)decision->column,
                            (json_int_t)decision->function, label_json(decision),
                            branch_json(page, 2 * *index), branch_json(page, 2 * *index + 1)));
    }
    return list;
}

/* The numbers of the lines in each state. */
static json_t *lines_json(const struct listed_file *listed)
{
    json_t *lists[] = {
        [LINE_MISSED] = json_array(), [LINE_UNKNOWN] = json_array(), [LINE_RUN] = json_array()};
    ARRAY_EACH(line, listed->lines)
        json_array_append_new(lists[line->state], json_count(line->number));
    return json_pack("{so so so}", "missed", lists[LINE_MISSED], "unknown", lists[LINE_UNKNOWN],
                     "run", lists[LINE_RUN]);
}

static json_t *files_json(const struct page *page)
{
    json_t *files = json_array();
    byte_array text = {0};
    size_t absent = 0;
    for (size_t i = 0; i < page->listing.count; i++) {
        const struct listed_file *listed = &page->listing.files[i];
        const char *trouble = listing_read(listed, page->report->request.here, &text);
        if (trouble && absent++ == 0)
            REPORT_LACKS(page->report, "%s %s, so its text is left out", listed->name, trouble);
        json_array_append_new(
            files, json_pack("{so so ss? so so}", "name", name_json(listed->name), "text",
                             trouble ? json_null() : legible_json(text.items, text.count),
                             "trouble", trouble, "lines", lines_json(listed), "decisions",
                             decisions_json(page, listed)));
    }
    if (absent > 1)
        REPORT_LACKS(page->report, "the text of %zu more file%s is left out", absent - 1,
                     label_plural(absent - 1));
    ARRAY_FREE(text);
    return files;
}

/* Without a '<', nothing in the data can end its element. */
static int put_script_safely(const char *text, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++)
        if (text[i] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(text[i], out);
    return 0;
}

static void put_data(const struct page *page)
{
    json_t *functions = json_array(), *reasons = json_array();
    ARRAY_EACH(function, page->report->program.functions)
        json_array_append_new(functions, name_json(function->name));
    for (const struct reason_info *info = reason_infos; info < reason_infos + REASON_COUNT; info++)
        json_array_append_new(reasons, json_pack("{ss ss ss}", "name", info->name, "label",
                                                 info->label, "meaning", info->meaning));
    json_t *data = json_pack("{so so so}", "reasons", reasons, "functions", functions, "files",
                             files_json(page));
    fputs("<script id=data type=application/json>", page->out);
    json_dump_callback(data, put_script_safely, page->out, JSON_COMPACT);
    fputs("</script>\n", page->out);
    json_decref(data);
}

static void put_share(FILE *out, struct share share)
{
    markup_printf(out, "<td>%s / %s", label_count(share.covered).text,
                  label_count(share.total).text);
    if (share.total)
        markup_printf(out, " <span class=meter><i style='width:%.0f%%'></i></span>",
                      share_percent(share));
    else
        fputs(" <span class='meter empty'></span>", out);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const struct listed_file *const *)a)->name,
                  (*(const struct listed_file *const *)b)->name);
}

static void put_files(FILE *out, const struct listing *listing)
{
    const struct listed_file **sorted = memory_new(listing->count, sizeof *sorted);
    for (size_t i = 0; i < listing->count; i++)
        sorted[i] = &listing->files[i];
    qsort(sorted, listing->count, sizeof *sorted, by_name);
    fputs("<div class='card scroll files'><table>\n<tr><th>File<th>Branches<th>Lines\n", out);
    for (size_t i = 0; i < listing->count; i++) {
        if (!sorted[i]->lines.count && !sorted[i]->decisions.count)
            continue;
        markup_printf(out, "<tr><td><a href='#file-%zu'>%s</a>",
                      (size_t)(sorted[i] - listing->files), sorted[i]->name);
        put_share(out, sorted[i]->branch_share);
        put_share(out, sorted[i]->line_share);
        fputc('\n', out);
    }
    fputs("</table></div>\n", out);
    free(sorted);
}

void section_source(const struct page *page)
{
    put_files(page->out, &page->listing);
    fputs("<noscript><p class=gap>The text of the source needs scripts.</p></noscript>\n"
          "<div id=viewer class=card hidden><div class=toolbar><h3 id=file-name tabindex=-1></h3>"
          "<select id=wanted aria-label='The uncovered branches to go through'></select>"
          "<button id=previous aria-keyshortcuts=p>Previous <kbd>p</kbd></button>"
          "<button id=next aria-keyshortcuts=n>Next <kbd>n</kbd></button></div>"
          "<div id=code></div></div>\n"
          "<dialog id=detail aria-label=Branch><form method=dialog><button>Close</button></form>"
          "<div></div></dialog>\n",
          page->out);
    put_data(page);
}
