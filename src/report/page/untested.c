#include "report/page/untested.h"

#include "base/bitset.h"
#include "report/markup.h"
#include "report/page/links.h"

enum { OPEN_ROWS = 10 };

/* Advice */

static void put_advised_command(const struct page *page, const json_t *advice)
{
    const json_t *command = json_object_get(advice, "command");
    const char **words = memory_new(json_array_size(command) + 1, sizeof *words);
    for (size_t i = 0; i < json_array_size(command); i++)
        words[i] = json_string_value(json_array_get(command, i));
    if (*words)
        section_put_command(page, "Run this", json_text_at(advice, "folder"), words);
    free(words);
}

static void put_advice(const struct page *page, const json_t *advice)
{
    const uint64_t hidden = (uint64_t)json_number_at(advice, "hidden");
    markup_printf(page->out, "<li class=card><h3>%s branch%s behind <a href='%s'>%s</a> in %s",
                  label_count(hidden).text, hidden == 1 ? "" : "es",
                  json_text_at(advice, "address"), json_text_at(advice, "location"),
                  json_text_at(advice, "function"));
    if (json_number_at(advice, "alike") > 0)
        markup_printf(page->out, ", and %s more like it", count_at(advice, "alike").text);
    markup_printf(page->out, "</h3><p><span class='tag %s'>%s: %s%s</span> %s</p>",
                  json_text_at(advice, "reason"), json_text_at(advice, "outcome"),
                  json_text_at(advice, "why"),
                  json_flag_at(advice, "provisional") ? " (provisional)" : "",
                  json_text_at(advice, "step"));
    put_advised_command(page, advice);
    fputs("</li>\n", page->out);
}

void section_advice(const struct page *page)
{
    const size_t count = json_array_size(page->advice);
    fputs(count ? "<ol class='advice pair'>\n" : "", page->out);
    for (size_t i = 0; i < count; i++)
        put_advice(page, json_array_get(page->advice, i));
    fputs(count ? "</ol>\n" : "", page->out);
}

/* Reasons */

static void put_reasons(const struct page *page)
{
    FILE *out = page->out;
    const size_t *counts = page->reasons.counts;
    markup_printf(out,
                  "<div class=card>\n<div class=stack aria-hidden=true>"
                  "<i class=covered style='flex:%zu'></i>",
                  page->listing.branch_share.covered);
    for (size_t i = REASON_COUNT; i-- > 0;)
        if (counts[i])
            markup_printf(out, "<i class=%s style='flex:%zu'></i>", reason_infos[i].name,
                          counts[i]);
    markup_printf(out,
                  "</div>\n<ul class=reasons>\n<li class=covered><b>%s</b><span>covered</span>"
                  "<small>A kept input takes the branch.</small></li>\n",
                  label_count(page->listing.branch_share.covered).text);
    for (size_t i = REASON_COUNT; i-- > 0;) {
        const struct reason_info *info = &reason_infos[i];
        if (counts[i])
            markup_printf(
                out, "<li class=%s><b>%s</b><a href='#why-%s'>%s</a><small>%s</small></li>\n",
                info->name, label_count(counts[i]).text, info->name, info->label, info->meaning);
    }
    fputs("</ul>\n</div>\n", out);
}

/* Rankings */

struct row {
    const char *name;
    uint32_t file, line; /* The line is 0 for a whole file. */
    struct share branches;
};

typedef ARRAY(struct row) row_array;

static size_t uncovered_in(const struct row *row)
{
    return row->branches.total - row->branches.covered;
}

static int most_uncovered_first(const void *a, const void *b)
{
    const size_t x = uncovered_in(a), y = uncovered_in(b);
    return x != y ? (x < y ? 1 : -1)
                  : strcmp(((const struct row *)a)->name, ((const struct row *)b)->name);
}

static void put_row(FILE *out, const struct row *row)
{
    markup_printf(out, "<tr><td><a href='#file-%u", row->file);
    if (row->line)
        markup_printf(out, "-%u", row->line);
    markup_printf(out, "'>%s</a><td>%s of %s", row->name, label_count(uncovered_in(row)).text,
                  label_count(row->branches.total).text);
    markup_printf(out, "<span class=meter><i style='width:%.0f%%'></i></span>\n",
                  share_percent(row->branches));
}

/* It frees the rows. */
static void put_ranking(FILE *out, const char *class, const char *heading, row_array *rows)
{
    if (rows->count)
        qsort(rows->items, rows->count, sizeof *rows->items, most_uncovered_first);
    markup_printf(out, "<div class='card rows %s'><table>\n<tr><th>%s<th>Uncovered branches\n",
                  class, heading);
    for (size_t i = 0; i < rows->count; i++) {
        if (i == OPEN_ROWS)
            markup_printf(out, "</table><details><summary>%s more</summary><table>\n",
                          label_count(rows->count - i).text);
        put_row(out, &rows->items[i]);
    }
    fputs(rows->count > OPEN_ROWS ? "</table></details></div>\n" : "</table></div>\n", out);
    ARRAY_FREE(*rows);
}

static void put_functions(const struct page *page)
{
    const struct report_model *report = page->report;
    size_t *covered = memory_new(report->program.functions.count, sizeof *covered);
    row_array rows = {0};
    for (uint32_t branch = 0; branch < report->program.branch_count; branch++)
        covered[program_decision(&report->program, branch)->function] +=
            bitset_has(report->covered, branch);
    for (size_t i = 0; i < report->program.functions.count; i++) {
        const struct function *function = &report->program.functions.items[i];
        const struct place_span entry = report->sources.entries[i];
        if (entry.count && covered[i] < function->branch_count)
            ARRAY_PUSH(rows, (struct row){function->name,
                                          entry.items->file,
                                          entry.items->line,
                                          {covered[i], function->branch_count}});
    }
    if (rows.count)
        put_ranking(page->out, "functions", "Function", &rows);
    free(covered);
}

static void put_files(const struct page *page)
{
    row_array rows = {0};
    for (uint32_t i = 0; i < page->listing.count; i++) {
        const struct listed_file *listed = &page->listing.files[i];
        if (listed->lines.count || listed->decisions.count)
            ARRAY_PUSH(rows, (struct row){listed->name, i, 0, listed->branch_share});
    }
    put_ranking(page->out, "files", "File", &rows);
}

void section_untested(const struct page *page)
{
    put_reasons(page);
    fputs("<div class='pair top'>\n", page->out);
    put_functions(page);
    put_files(page);
    fputs("</div>\n", page->out);
}
