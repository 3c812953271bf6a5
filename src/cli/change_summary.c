#include "cli/change_summary.h"

#include "base/label.h"
#include "base/memory.h"
#include "cli/terminal.h"
#include "report/reasons.h"

enum { MOST_ENTRIES = 12, WIDEST_COLUMN = 64 };

static const char *line_at(const json_t *lines, size_t index)
{
    const char *line = json_string_value(json_array_get(lines, index));
    return line ? line : "";
}

void change_summary_print_sides(const json_t *sides)
{
    const json_t *old = json_object_get(sides, "old"), *new = json_object_get(sides, "new");
    size_t width = 0;
    for (size_t i = 0; i < json_array_size(old); i++)
        width = MAX(width, MIN(strlen(line_at(old, i)), WIDEST_COLUMN));
    if (sides)
        printf("    %-*s | new\n", (int)width, "old");
    for (size_t i = 0; i < MAX(json_array_size(old), json_array_size(new)); i++) {
        fputs("    ", stdout);
        terminal_put_safely(line_at(old, i), stdout);
        printf("%*s | ", (int)(width - MIN(width, strlen(line_at(old, i)))), "");
        terminal_put_safely(line_at(new, i), stdout);
        putchar('\n');
    }
}

static void print_differences(const json_t *report)
{
    const json_t *against = json_object_get(report, "against");
    const json_t *differences = json_object_get(report, "differences");
    const size_t count = json_array_size(differences);
    const uint64_t compared = (uint64_t)json_number_at(against, "compared");
    printf("\n%s difference%s from ", count ? label_count(count).text : "No", label_plural(count));
    terminal_put_field("", against, "program");
    printf(" in %s input%s%s\n", label_count(compared).text, label_plural(compared),
           count ? "; `pathsmith show FOLDER` prints the input:" : ".");
    for (size_t i = 0; i < count; i++) {
        const json_t *difference = json_array_get(differences, i);
        terminal_put_field("  ", difference, "test");
        terminal_put_field(": ", difference, "in");
        terminal_put_field(", after ", difference, "location");
        putchar('\n');
        change_summary_print_sides(json_object_get(difference, "sides"));
    }
    if (json_flag_at(report, "more_differences"))
        puts("  There are more, which were not kept.");
    if (!json_flag_at(against, "traced"))
        puts("The old build is an ordinary one. Built by pathsmith-cc, it would be compared far "
             "more "
             "often, and\nby the solver too.");
}

static void print_missed(const json_t *entry)
{
    terminal_put_field("  ", entry, "location");
    terminal_put_field(", which uses ", entry, "through");
    terminal_put_field(": behind a branch at ", entry, "blocked_at");
    terminal_put_field(": ", entry, "why");
    putchar('\n');
}

static void print_skipped(const json_t *entry)
{
    terminal_put_field("  ", entry, "path");
    terminal_put_field(": ", entry, "why");
    putchar('\n');
}

/* The line of a branch that was never reached has been listed, and one line may have many. */
static bool adds_nothing(const json_t *branches, size_t index)
{
    const json_t *branch = json_array_get(branches, index),
                 *before = json_array_get(branches, index - 1);
    return strcmp(json_text_at(branch, "reason"), reason_infos[REASON_unreached].name) == 0 ||
           (json_equal(json_object_get(branch, "location"), json_object_get(before, "location")) &&
            json_equal(json_object_get(branch, "reason"), json_object_get(before, "reason")));
}

static void print_list(const char *heading, const json_t *entries, void (*print)(const json_t *))
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (json_object_get(entry, "column") && adds_nothing(entries, i))
            continue;
        if (count++ == 0)
            puts(heading);
        if (count <= MOST_ENTRIES)
            print(entry);
    }
    if (count > MOST_ENTRIES)
        printf("  and %zu more, which --json lists\n", count - MOST_ENTRIES);
}

static void print_changed_lines(const json_t *lines)
{
    const double total = json_number_at(lines, "total");
    if (total > 0)
        printf("\nCovered %.0f of %.0f changed line%s, and %.0f of their %.0f branches.\n",
               json_number_at(lines, "covered"), total, label_plural((uint64_t)total),
               json_number_at(lines, "branches_covered"), json_number_at(lines, "branches_total"));
    else
        puts("\nThe diff changes no line of the program's code.");
    print_list("Lines that were missed:", json_object_get(lines, "missed"), print_missed);
    print_list("Lines that were run, but not in every way:",
               json_object_get(lines, "missed_branches"), print_missed);
    print_list("Not counted:", json_object_get(lines, "skipped"), print_skipped);
}

void change_summary_print(const json_t *report)
{
    if (json_object_get(report, "against"))
        print_differences(report);
    if (json_object_get(report, "changed_lines"))
        print_changed_lines(json_object_get(report, "changed_lines"));
}
