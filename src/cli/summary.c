/* Reads the same JSON that --json prints, so people and scripts are always told the same. */
#include "cli/summary.h"

#include "base/memory.h"
#include "cli/caveats.h"
#include "cli/change_summary.h"
#include "cli/terminal.h"
#include "cli/unit_summary.h"
#include "report/conclusions.h"
#include "report/shell.h"
#include "store/finding.h"
#include "store/overview.h"

static struct label count(const json_t *object, const char *key)
{
    return label_count((uint64_t)json_number_at(object, key));
}

void summary_print_rounds(const json_t *account)
{
    const json_t *history = json_object_get(account, "history");
    if (json_array_size(history) == 0)
        return;
    puts("                                   branches of a sample    mean of\n"
         "round  samples  checks  executions    min  median    max   the best");
    for (size_t i = 0; i < json_array_size(history); i++) {
        const json_t *round = json_array_get(history, i);
        const json_t *samples = json_object_get(round, "distribution");
        const bool has_check = json_number_at(round, "checks") > 0;
        printf("%5zu %8.0f ", i + 1, json_number_at(round, "samples"));
        if (has_check)
            printf("%4.0fx%-2.0f", json_number_at(round, "top"), json_number_at(round, "checks"));
        printf("%*.0f %6.0f %7.0f %6.0f", has_check ? 12 : 19, json_number_at(round, "executions"),
               json_number_at(samples, "min"), json_number_at(samples, "median"),
               json_number_at(samples, "max"));
        if (has_check)
            printf(" %10.1f", json_number_at(round, "best_mean"));
        puts(json_number_at(account, "best_round") == (double)(i + 1) ? "  kept" : "");
    }
    putchar('\n');
}

void summary_print_command(const json_t *words)
{
    for (size_t i = 0; i < json_array_size(words); i++) {
        putchar(' ');
        shell_show_word(stdout, json_string_value(json_array_get(words, i)));
    }
    putchar('\n');
}

void summary_print_gain(const json_t *gain)
{
    if (!json_is_object(gain))
        return;
    char *text = conclusion_of_gain(gain);
    puts(text);
    free(text);
}

static void print_advice(const json_t *report)
{
    const json_t *gain = json_object_get(report, "gain"),
                 *command = json_object_get(report, "run_command");
    if (!command)
        return;
    putchar('\n');
    summary_print_gain(gain);
    fputs(json_is_object(gain) ? "Use:\n "
                               : "The gain over plain `run` was not measured; only evolve does "
                                 "that, if it has the time. "
                                 "To try the heuristic:\n ",
          stdout);
    summary_print_command(command);
}

static void print_standing(const char *name, const json_t *standing)
{
    printf("%-14s %9.1f %7.0f %7.1f %7.0f %10.0f", name, json_number_at(standing, "mean"),
           json_number_at(standing, "max"), json_number_at(standing, "stddev"),
           json_number_at(standing, "union"), json_number_at(standing, "exclusive"));
    if (json_is_number(json_object_get(standing, "p_value")))
        printf(" %9.3g %+7.2f", json_number_at(standing, "p_value"),
               json_number_at(standing, "effect_size"));
    putchar('\n');
}

static void print_comparison(const json_t *report)
{
    json_t *strategies = json_object_get(report, "strategies");
    const uint64_t trials = (uint64_t)json_number_at(report, "trials_each");
    if (trials == 0) {
        puts("No trial was finished by every strategy; give more time, with --resume.\n");
        return;
    }
    printf("Branches covered in %s trial%s of ", label_count(trials).text, label_plural(trials));
    if (json_number_at(report, "trial_executions") > 0)
        printf("%s executions:\n\n", count(report, "trial_executions").text);
    else
        printf("%.3g seconds:\n\n", json_number_at(report, "trial_seconds"));
    puts("strategy            mean     max  stddev   union  exclusive         p  effect");
    for (void *it = json_object_iter(strategies); it; it = json_object_iter_next(strategies, it))
        print_standing(json_object_iter_key(it), json_object_iter_value(it));
    if (json_object_get(strategies, "auto") && json_number_at(report, "trial_executions") > 0)
        puts("\nauto also makes fast runs, which are not counted; give -t, and no -n, for equal "
             "time.");
    if (json_object_get(strategies, "learned") && json_object_size(strategies) > 1)
        puts("\np: Wilcoxon's signed-rank test against learned. Effect +1: learned always won.");
    char *conclusion = conclusion_of_comparison(strategies);
    if (conclusion)
        printf("\n%s\n", conclusion);
    free(conclusion);
    putchar('\n');
}

static void print_figures(const json_t *report)
{
    const double total = json_number_at(report, "branches_total");
    printf("Covered     %s of %s branches (%.1f%%)\n", count(report, "branches_covered").text,
           count(report, "branches_total").text,
           total > 0 ? 100 * json_number_at(report, "branches_covered") / total : 100);
    printf("Executions  %s in %s (%s of CPU); ", label_count(overview_all_executions(report)).text,
           label_duration(json_number_at(report, "seconds")).text,
           label_duration(json_number_at(report, "cpu_seconds")).text);
    if (json_number_at(report, "fast_executions") > 0)
        printf("%s traced, of which ", count(report, "executions").text);
    printf("%s diverged", count(report, "divergences").text);
    if (json_number_at(report, "truncations") > 0)
        printf("; %s had paths too long to follow", count(report, "truncations").text);
    printf("\nSeed        %lld\n", json_integer_value(json_object_get(report, "seed")));
    printf("Tests       %s in ", count(report, "tests").text);
    terminal_put_safely(json_text_at(report, "out"), stdout);
    terminal_put_field("\nTable       ", report, "csv");
    terminal_put_field("\nHeuristic   ", report, "heuristic");
    if (json_is_null(json_object_get(report, "best_round")))
        fputs(" (unchecked: learning ended before a check)", stdout);
    putchar('\n');
}

static void print_hits(json_t *strategies, const char *name)
{
    const char *separator = "    trials that met it: ";
    for (void *it = json_object_iter(strategies); it; it = json_object_iter_next(strategies, it)) {
        const json_t *hits = json_object_get(json_object_iter_value(it), "findings");
        printf("%s%s %.0f", separator, json_object_iter_key(it), json_number_at(hits, name));
        separator = ", ";
    }
    putchar('\n');
}

void summary_print_finding(const json_t *finding)
{
    terminal_put_field("", finding, "heading");
    terminal_put_field(json_is_false(json_object_get(finding, "confirmed")) ? " near " : " at ",
                       finding, "location");
    terminal_put_field(" in ", finding, "function");
    if (!json_equal(json_object_get(finding, "heading"), json_object_get(finding, "detail")))
        terminal_put_field(": ", finding, "detail");
    putchar('\n');
}

static void print_failed_call(const json_t *call)
{
    const json_t *callers = json_object_get(call, "callers");
    terminal_put_field("    made to fail: ", call, "function");
    terminal_put_field(" (", call, "error");
    terminal_put_field(") at ", call, "location");
    for (size_t i = 0; i < json_array_size(callers); i++) {
        fputs(", from ", stdout);
        terminal_put_safely(json_string_value(json_array_get(callers, i)), stdout);
    }
    putchar('\n');
}

void summary_print_choices(const json_t *finding, size_t most_variables)
{
    const json_t *calls = json_object_get(finding, FINDING_FAILED_CALLS),
                 *variables = json_object_get(finding, FINDING_VARIABLES);
    const size_t unlisted =
        (size_t)json_number_at(finding, FINDING_FAILED_COUNT) - json_array_size(calls);
    for (size_t i = 0; i < json_array_size(calls); i++)
        print_failed_call(json_array_get(calls, i));
    if (unlisted)
        printf("    and %zu more call%s\n", unlisted, label_plural(unlisted));
    for (size_t i = 0; i < MIN(json_array_size(variables), most_variables); i++) {
        const json_t *variable = json_array_get(variables, i);
        terminal_put_field("    ", variable, "name");
        terminal_put_field(": ", variable, "type");
        terminal_put_field(" = ", variable, "value");
        putchar('\n');
    }
    if (json_array_size(variables) > most_variables)
        printf("    and %zu more, which `show` lists\n",
               json_array_size(variables) - most_variables);
}

void summary_print_stack(const json_t *stack)
{
    for (size_t i = 0; i < json_array_size(stack); i++) {
        const json_t *frame = json_array_get(stack, i);
        printf("  #%-2zu %s", i, json_text_at(frame, "function") ? "" : "?");
        terminal_put_field("", frame, "function");
        if (json_text_at(frame, "location"))
            terminal_put_field(" at ", frame, "location");
        else
            terminal_put_field(" in ", frame, "module");
        putchar('\n');
    }
}

static void print_entry(const json_t *finding)
{
    terminal_put_field("  ", finding, "test");
    fputs(finding_is_old(finding)              ? " (old): "
          : json_flag_at(finding, FINDING_NEW) ? " (new): "
                                               : ": ",
          stdout);
    summary_print_finding(finding);
}

static void print_findings(const json_t *report)
{
    enum { MOST_VARIABLES = 12 };
    const json_t *findings = json_object_get(report, "findings");
    json_t *strategies = json_object_get(report, "strategies");
    const size_t total = json_array_size(findings);
    if (total == 0)
        puts(json_number_at(report, "unconfirmed") > 0 ? "Findings    none confirmed"
                                                       : "Findings    none");
    else
        printf("\n%zu finding%s; `pathsmith show FOLDER` explains one, and `replay` repeats it:\n",
               total, label_plural(total));
    for (size_t i = 0; i < total; i++) {
        const json_t *finding = json_array_get(findings, i);
        print_entry(finding);
        summary_print_choices(finding, MOST_VARIABLES);
        if (json_is_false(json_object_get(finding, "minimised")))
            puts("    not minimised; the same command with --resume finishes that");
        if (json_text_at(finding, FINDING_RESTS_ON)) {
            terminal_put_field("    rests on ", finding, FINDING_RESTS_ON);
            puts("; without that limit the program may fare otherwise");
        }
        if (json_text_at(finding, "source")) {
            terminal_put_field("    as C: ", finding, "source");
            puts(json_flag_at(finding, FINDING_REPEATS) ? ""
                                                        : ", which did not fail on clang's build");
        }
        if (json_text_at(finding, FINDING_DOUBT)) {
            terminal_put_field("    it may be old: ", finding, FINDING_DOUBT);
            putchar('\n');
        }
        if (strategies)
            print_hits(strategies, basename(json_text_at(finding, "test")));
    }
}

static void print_unconfirmed(const json_t *inputs)
{
    const size_t total = json_array_size(inputs);
    if (total > 0)
        printf("\n%zu input%s went wrong, unconfirmed; `pathsmith replay FOLDER` tries one, and "
               "--resume all:\n",
               total, label_plural(total));
    for (size_t i = 0; i < total; i++)
        print_entry(json_array_get(inputs, i));
}

static void print_earlier(const json_t *findings)
{
    if (json_array_size(findings) > 0)
        puts("\nEarlier findings:");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        terminal_put_field("  ", finding, "test");
        terminal_put_field(" (", finding, "heading");
        terminal_put_field(" at ", finding, "location");
        if (json_text_at(finding, "now"))
            terminal_put_field(") still fails, as ", finding, "now");
        else if (json_flag_at(finding, "mended"))
            fputs(") is mended", stdout);
        else
            fputs(") is in doubt: it was cut to fit, never did repeat, or had no time to run",
                  stdout);
        putchar('\n');
    }
}

static void print_targets(const json_t *targets)
{
    if (targets)
        puts("\nTargets:");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        terminal_put_field("  ", target, "target");
        terminal_put_field(" is reached by ", target, "test");
        puts(json_text_at(target, "test") ? "" : " was not reached");
    }
}

static void print_doubts(const json_t *report)
{
    if (json_flag_at(report, "varies"))
        puts("\nThe program varies: it ran differently twice on one input, so results will not "
             "repeat.");
    else if (json_flag_at(report, "needs_forks"))
        puts(
            "\nThe program ran differently from a snapshot, so later runs were forked. Give --fork "
            "for results that repeat.");
    if (json_flag_at(report, "mutator_failed"))
        puts("\nThe harness's custom mutator crashed or hung on some inputs, which gave no "
             "mutants.");
}

void summary_print_stages(const json_t *report)
{
    json_t *stages = json_object_get(report, "stages");
    puts("\nstage                 executions  new branches     CPU, s          traced");
    for (void *it = json_object_iter(stages); it; it = json_object_iter_next(stages, it)) {
        const json_t *stage = json_object_iter_value(it);
        terminal_put_safely(json_object_iter_key(it), stdout);
        printf(" %*s %13s %10.1f %15s\n", MAX(31 - (int)strlen(json_object_iter_key(it)), 0),
               label_count(overview_all_executions(stage)).text, count(stage, "gains").text,
               json_number_at(stage, "cpu_seconds"), count(stage, "executions").text);
    }
}

void summary_print(const json_t *report)
{
    summary_print_rounds(report);
    if (json_object_get(report, "strategies"))
        print_comparison(report);
    print_figures(report);
    print_findings(report);
    print_unconfirmed(json_object_get(report, "unconfirmed_inputs"));
    print_earlier(json_object_get(report, "earlier_findings"));
    print_targets(json_object_get(report, "targets"));
    change_summary_print(report);
    print_doubts(report);
    caveats_print(report);
    unit_summary_print(report);
    print_advice(report);
    if (json_flag_at(report, "interrupted"))
        puts("\nInterrupted. The same command with --resume goes on from here.");
}
