/* Shows a test's bytes as a C string and in hex. None of them reaches the terminal as it is. */
#include "cli/show_test.h"

#include "base/dump.h"
#include "cli/change_summary.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "store/finding.h"
#include "store/overview.h"
#include "store/test.h"

static void print_finding(const json_t *finding, const char *path)
{
    const json_t *sides = json_object_get(finding, "sides");
    if (sides) {
        terminal_put_field("", finding, "detail");
        putchar('\n');
    } else {
        summary_print_finding(finding);
    }
    summary_print_choices(finding, SIZE_MAX);
    change_summary_print_sides(sides);
    summary_print_stack(json_object_get(finding, "stack"));
    if (folder_has(path, FINDING_REPORT)) {
        fputs("The sanitizer's report is in ", stdout);
        terminal_put_safely(path, stdout);
        puts("/" FINDING_REPORT);
    }
    putchar('\n');
}

static void print_test(const struct test *test, const json_t *finding, const char *path)
{
    if (finding)
        print_finding(finding, path);
    ARRAY_EACH(file, test->files) {
        char *text = dump_escaped(&file->bytes);
        terminal_put_safely(file->name, stdout);
        printf(", %zu byte%s:\n  \"%s\"\n", file->bytes.count, label_plural(file->bytes.count),
               text);
        char *rows = dump_rows(&file->bytes, "  ");
        fputs(rows, stdout);
        free(rows);
        free(text);
    }
}

static void put_test_json(const struct test *test, json_t *finding)
{
    json_t *sources = json_array();
    ARRAY_EACH(file, test->files) {
        char *text = dump_escaped(&file->bytes), *digits = dump_hex(&file->bytes);
        json_array_append_new(sources, json_pack("{so so ss ss}", "name", json_text(file->name),
                                                 "size", json_count(file->bytes.count), "text",
                                                 text, "hex", digits));
        free(digits);
        free(text);
    }
    json_t *json =
        json_pack("{si so sO?}", "format", OVERVIEW_FORMAT, "sources", sources, "finding", finding);
    terminal_put_json(json);
    json_decref(json);
}

bool show_test(const char *path, bool as_json, struct error *err)
{
    struct test test;
    json_t *finding = finding_load(path);
    const bool ok = test_read(&test, path, err);
    if (ok && as_json)
        put_test_json(&test, finding);
    else if (ok)
        print_test(&test, finding, path);
    test_release(&test);
    json_decref(finding);
    return ok;
}
