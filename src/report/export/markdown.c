/* A summary that fits a comment on a pull request. All that the program or its user has chosen
 * stands in code, where Markdown has no meaning. */
#include "base/dump.h"
#include "base/label.h"
#include "report/export/job.h"
#include "report/legible.h"
#include "store/finding.h"
#include "store/overview.h"

enum { MOST_ENTRIES = 10, MOST_INPUT_BYTES = 80 };

typedef void entry_writer(const struct export_job *job, const json_t *entry);

/* Its fence is longer than any row of backticks in it. Nothing is written for NULL. */
static void put_code(FILE *out, const char *before, const char *text)
{
    if (!text)
        return;
    char *legible = legible_text(text, strlen(text));
    size_t longest = 0;
    for (char *c = legible; *c; c++) {
        longest = MAX(longest, strspn(c, "`"));
        *c = *c == '\n' || *c == '\r' ? ' ' : *c;
    }
    char *fence = memset(memory_new(longest + 2, 1), '`', longest + 1);
    const char *space = longest || !*legible ? " " : "";
    fprintf(out, "%s%s%s%s%s%s", before, fence, space, legible, space, fence);
    free(fence);
    free(legible);
}

static void put_field(FILE *out, const char *before, const json_t *object, const char *key)
{
    put_code(out, before, json_text_at(object, key));
}

/* The entry's folder, and what is in it if that is short. */
static void put_input(const struct export_job *job, const json_t *entry)
{
    const char *path = json_text_at(entry, "test");
    char *given = memory_format("%s%s", job->report->request.out_as_given,
                                path + strlen(job->report->store.path));
    struct test test;
    test_read(&test, path, &(struct error){0});
    put_code(job->out, "\n  ", given);
    ARRAY_EACH(file, test.files) {
        char *text = dump_escaped(&file->bytes), *quoted = memory_format("\"%s\"", text);
        put_code(job->out, ", ", file->name);
        if (file->bytes.count <= MOST_INPUT_BYTES)
            put_code(job->out, " = ", quoted);
        else
            fprintf(job->out, " of %s bytes", label_count(file->bytes.count).text);
        free(quoted);
        free(text);
    }
    test_release(&test);
    free(given);
}

static void put_finding(const struct export_job *job, const json_t *finding)
{
    put_field(job->out, "", finding, "heading");
    put_field(job->out, " at ", finding, "location");
    put_field(job->out, " in ", finding, "function");
    put_field(job->out, ": ", finding, "detail");
    put_field(job->out, ". It may be old: ", finding, FINDING_DOUBT);
    put_input(job, finding);
}

static void put_difference(const struct export_job *job, const json_t *difference)
{
    put_field(job->out, "", difference, "what");
    put_field(job->out, ", after ", difference, "location");
    put_input(job, difference);
}

static void put_missed(const struct export_job *job, const json_t *line)
{
    put_field(job->out, "", line, "location");
    put_field(job->out, ", which uses ", line, "through");
    put_field(job->out, ", behind a branch at ", line, "blocked_at");
    put_field(job->out, ": ", line, "why");
}

static void put_skipped(const struct export_job *job, const json_t *part)
{
    put_field(job->out, "", part, "path");
    put_field(job->out, ": ", part, "why");
}

/* What needs no action is folded away. */
static void put_list(const struct export_job *job, const char *title, bool is_folded,
                     const json_t *entries, entry_writer *put_entry)
{
    const size_t count = json_array_size(entries);
    if (!count)
        return;
    fprintf(job->out,
            is_folded ? "\n<details><summary>%s: %zu</summary>\n\n" : "\n#### %s: %zu\n\n", title,
            count);
    for (size_t i = 0; i < MIN(count, MOST_ENTRIES); i++) {
        fputs("- ", job->out);
        put_entry(job, json_array_get(entries, i));
        fputc('\n', job->out);
    }
    if (count > MOST_ENTRIES)
        fprintf(job->out, "- and %zu more\n", count - MOST_ENTRIES);
    if (is_folded)
        fputs("\n</details>\n", job->out);
}

static void put_count(FILE *out, const char *before, size_t count, const char *noun)
{
    fprintf(out, "%s%s %s%s", before, count ? label_count(count).text : "no", noun,
            label_plural(count));
}

static void put_head(FILE *out, const json_t *overview, size_t findings)
{
    const json_t *against = json_object_get(overview, "against");
    const json_t *lines = json_object_get(overview, "changed_lines");
    const size_t unconfirmed = (size_t)json_number_at(overview, "unconfirmed");
    put_count(out, "### Pathsmith: ", findings, against ? "new finding" : "finding");
    if (unconfirmed)
        put_count(out, ", ", unconfirmed, "unconfirmed input");
    if (against)
        put_count(out, ", ", json_array_size(json_object_get(overview, "differences")),
                  "difference");
    fprintf(out, "\n\n%s executions in %s covered ",
            label_count(overview_all_executions(overview)).text,
            label_duration(json_number_at(overview, "seconds")).text);
    if (lines)
        fprintf(out, "**%.0f of %.0f changed lines**, %.0f of their %.0f branches, and ",
                json_number_at(lines, "covered"), json_number_at(lines, "total"),
                json_number_at(lines, "branches_covered"), json_number_at(lines, "branches_total"));
    fprintf(out, "%.0f of the program's %.0f branches.",
            json_number_at(overview, "branches_covered"),
            json_number_at(overview, "branches_total"));
    if (against)
        fprintf(out, " %s inputs were compared with the old build.",
                label_count((uint64_t)json_number_at(against, "compared")).text);
    fputc('\n', out);
}

bool export_markdown(struct export_job *job)
{
    const json_t *overview = job->report->overview,
                 *lines = json_object_get(overview, "changed_lines");
    const json_t *findings = json_object_get(overview, "findings");
    json_t *old = json_array(), *new = json_array();
    job->count = json_array_size(findings);
    for (size_t i = 0; i < job->count; i++)
        json_array_append(finding_is_old(json_array_get(findings, i)) ? old : new,
                          json_array_get(findings, i));
    put_head(job->out, overview, json_array_size(new));
    put_list(job, json_object_get(overview, "against") ? "New findings" : "Findings", false, new,
             put_finding);
    put_list(job, "Unconfirmed inputs", false, json_object_get(overview, "unconfirmed_inputs"),
             put_finding);
    put_list(job, "Differences", false, json_object_get(overview, "differences"), put_difference);
    put_list(job, "Changed lines that were missed", false, json_object_get(lines, "missed"),
             put_missed);
    put_list(job, "Findings that the old build has too", true, old, put_finding);
    put_list(job, "Parts of the diff that are not counted", true, json_object_get(lines, "skipped"),
             put_skipped);
    json_decref(new);
    json_decref(old);
    return true;
}
