#include "cli/unit_summary.h"

#include "base/memory.h"
#include "cli/terminal.h"
#include "store/finding.h"

enum { MOST_ENTRIES = 10 };

static void print_rest(size_t total)
{
    if (total > MOST_ENTRIES)
        printf("  and %zu more, which --json lists\n", total - MOST_ENTRIES);
}

static void print_lessons(const json_t *list, const char *heading)
{
    if (json_array_size(list))
        printf("\n%s:\n", heading);
    for (size_t i = 0; i < MIN(json_array_size(list), MOST_ENTRIES); i++) {
        terminal_put_field("  ", json_array_get(list, i), "source");
        putchar('\n');
    }
    print_rest(json_array_size(list));
}

static void print_misuses(const json_t *excused)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(excused); i++) {
        const json_t *finding = json_array_get(excused, i);
        if (strcmp(json_text_at(finding, FINDING_EXCUSE), FINDING_NULL_EXCUSE) == 0 ||
            ++count > MOST_ENTRIES)
            continue;
        if (count == 1)
            puts("\nFailures that look like misuse, and so are no findings:");
        terminal_put_field("  ", finding, "source");
        terminal_put_field(": ", finding, FINDING_EXCUSE);
        putchar('\n');
    }
    print_rest(count);
}

static void print_left_out(const json_t *unit)
{
    const json_t *list = json_object_get(unit, "left_out");
    if (json_array_size(list))
        printf("\nLeft out, of %.0f functions:\n", json_number_at(unit, "functions"));
    for (size_t i = 0; i < MIN(json_array_size(list), MOST_ENTRIES); i++) {
        terminal_put_field("  ", json_array_get(list, i), "function");
        terminal_put_field(": ", json_array_get(list, i), "why");
        putchar('\n');
    }
    print_rest(json_array_size(list));
}

void unit_summary_print(const json_t *report)
{
    const json_t *unit = json_object_get(report, "unit"), *gaps = json_object_get(unit, "gaps");
    const uint64_t tests = (uint64_t)json_number_at(unit, "tests");
    if (!unit)
        return;
    print_lessons(
        json_object_get(unit, "null_arguments"),
        "Crashes on a null argument, which are faults only if the library means to allow one");
    print_lessons(json_object_get(unit, "narrowed_arguments"),
                  "Failures on a number that its rule now forbids, which may be faults too");
    print_misuses(json_object_get(report, "excused"));
    print_left_out(unit);
    for (size_t i = 0; i < json_array_size(gaps); i++) {
        fputs(i ? "" : "\n", stdout);
        terminal_put_safely(json_string_value(json_array_get(gaps, i)), stdout);
        putchar('\n');
    }
    terminal_put_field("\nWrote ", unit, "file");
    printf(": %s test%s, covering %s branches.\n", label_count(tests).text, label_plural(tests),
           label_count((uint64_t)json_number_at(unit, "branches_covered")).text);
    if (json_number_at(unit, "dropped_tests") + json_number_at(unit, "dropped_assertions") > 0)
        printf("Left out, since they did not hold on every build and run: tests %.0f, assertions "
               "%.0f.\n",
               json_number_at(unit, "dropped_tests"), json_number_at(unit, "dropped_assertions"));
    terminal_put_field("The rules of use are in ", unit, "rules");
    puts("; correct them, and add --resume.");
}
