#include "report/page/source.h"

#include "base/bitset.h"
#include "report/legible.h"
#include "report/markup.h"
#include "report/page/links.h"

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

static json_t *label_json(const struct report_model *report, uint32_t decision)
{
    char *label = report_model_label(report, decision);
    json_t *json = label ? name_json(label) : json_null();
    free(label);
    return json;
}

/* The first line that runs after a branch, other than its own; 0 if there is none in its file. */
static uint32_t line_after(const struct report_model *report, uint32_t branch)
{
    const struct place_span stretch = report->sources.stretches[branch];
    for (const struct place *place = stretch.items; place < stretch.items + stretch.count; place++)
        if (place->line != report->sources.wordings[branch / 2].line)
            return place->file == report->sources.decision_files[branch / 2] ? place->line : 0;
    return 0;
}

/* The site of a loss; or a blocker, which is -1 for a pointer; or null. */
static json_t *cause_json(const struct page *page, uint32_t branch)
{
    const struct explanation *explanation = &page->reasons.explanations[branch];
    const uint32_t blocker = page->blockers.of[branch];
    if (explanation->reason == REASON_lost)
        return name_json(page->reasons.losses.items[explanation->loss]);
    return blocker == branch || blocker == NO_BLOCKER
               ? json_null()
               : json_integer(blocker == BEHIND_POINTER ? -1 : (json_int_t)blocker);
}

/* [reason, kept input, line after, cause, is provisional], where the reason of a covered branch is
 * -1. What is null or false at the end is left out. */
static json_t *branch_json(const struct page *page, uint32_t branch)
{
    const struct explanation *explanation = &page->reasons.explanations[branch];
    const bool is_covered = bitset_has(page->report->covered, branch);
    const uint32_t kept = is_covered ? page->report->witnesses[branch] : explanation->kept;
    json_t *json =
        json_pack("[iio]", is_covered ? -1 : (int)explanation->reason,
                  kept == NO_INPUT ? -1 : (int)kept, json_count(line_after(page->report, branch)));
    json_t *cause = is_covered ? json_null() : cause_json(page, branch);
    if (!json_is_null(cause) || explanation->is_provisional)
        json_array_append_new(json, cause);
    if (explanation->is_provisional)
        json_array_append_new(json, json_true());
    return json;
}

/* [line, column, function, label, the true branch's number, that branch, the false one]. A case
 * test stands at its label, with no column. */
static json_t *decisions_json(const struct page *page, const struct listed_file *listed)
{
    json_t *list = json_array();
    ARRAY_EACH(index, listed->decisions) {
        const struct decision *decision = &page->report->program.decisions.items[*index];
        const struct wording *wording = &page->report->sources.wordings[*index];
        const uint32_t first = source_map_true_branch(&page->report->sources, *index);
        json_array_append_new(list, json_pack("[IIIoIoo]", (json_int_t)wording->line,
                                              (json_int_t)(wording->label ? 0 : decision->column),
                                              (json_int_t)decision->function,
                                              label_json(page->report, *index), (json_int_t)first,
                                              branch_json(page, first),
                                              branch_json(page, branch_opposite(first))));
    }
    return list;
}

/* [file, line, address, heading] of each finding. */
static json_t *faults_json(const struct page *page)
{
    json_t *list = json_array();
    ARRAY_EACH(kept, page->report->inputs) {
        uint32_t file, line;
        if (!report_model_locate(page->report, json_text_at(kept->finding, "location"), &file,
                                 &line))
            continue;
        char *address = section_address(page, kept);
        json_array_append_new(list, json_pack("[ooos?]", json_count(file), json_count(line),
                                              name_json(address),
                                              json_text_at(kept->finding, "heading")));
        free(address);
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
    json_t *data = json_pack("{so so so so}", "reasons", reasons, "functions", functions, "faults",
                             faults_json(page), "files", files_json(page));
    fputs("<script id=data type=application/json>", page->out);
    json_dump_callback(data, put_script_safely, page->out, JSON_COMPACT);
    fputs("</script>\n", page->out);
    json_decref(data);
}

static const char legend[] =
    "<ul class='legend marks' aria-label=Legend><li class=run>ran<li class=missed>did not run"
    "<li class=unknown>may have run<li class=fault>a finding<li><span class=pill><button "
    "class=covered disabled>T</button></span> covered"
    "<li><span class=pill><button class=unreached disabled>F</button></span> never reached"
    "<li><span class=pill><button class=indirect disabled>F: why</button></span> reached, but not "
    "taken"
    "<li><span class=pill><button class=covered disabled>≠</button></span> not this case</ul>";

void section_source(const struct page *page)
{
    fputs("<noscript><p class=gap>The text of the source needs scripts.</p></noscript>\n"
          "<div id=viewer class=card hidden><div class=toolbar><h3 id=file-name tabindex=-1></h3>"
          "<select id=wanted aria-label='The uncovered branches to go through'></select>"
          "<button id=previous aria-keyshortcuts=p>Previous <kbd>p</kbd></button>"
          "<button id=next aria-keyshortcuts=n>Next <kbd>n</kbd></button></div>",
          page->out);
    fputs(legend, page->out);
    fputs("<div id=code class=marks></div></div>\n"
          "<dialog id=detail aria-label=Details><form method=dialog><button>Close</button></form>"
          "<div></div></dialog>\n",
          page->out);
    put_data(page);
}
