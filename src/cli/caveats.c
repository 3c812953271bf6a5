#include "cli/caveats.h"

#include "base/label.h"
#include "base/memory.h"
#include "cli/terminal.h"
#include "store/overview.h"

enum { MOST_SITES = 5 };

/* Of the CPU time, from which on the solver is said to have held the search back. */
static const double SOLVER_SHARE = 0.8;
static const double LEAST_SOLVER_SECONDS = 1;

static double sum_counts(const json_t *sites)
{
    double sum = 0;
    for (size_t i = 0; i < json_array_size(sites); i++)
        sum += json_number_at(json_array_get(sites, i), "count");
    return sum;
}

static const char *site_at(const json_t *sites, size_t index)
{
    return json_text_at(json_array_get(sites, index), "site");
}

static void print_sites(const json_t *sites)
{
    const size_t total = json_array_size(sites);
    for (size_t i = 0; i < MIN(total, MOST_SITES); i++) {
        const double count = json_number_at(json_array_get(sites, i), "count");
        printf("%13s  ", label_count((uint64_t)count).text);
        terminal_put_safely(site_at(sites, i), stdout);
        putchar('\n');
    }
    if (total > MOST_SITES)
        printf("%13s  and %zu more, which --json lists\n", "", total - MOST_SITES);
}

static bool looks_clean(const json_t *report)
{
    return json_array_size(json_object_get(report, "findings")) == 0 &&
           json_array_size(json_object_get(report, "losses")) == 0;
}

static void print_sizes(json_t *sizes)
{
    for (void *it = json_object_iter(sizes); it; it = json_object_iter_next(sizes, it)) {
        const uint64_t size = (uint64_t)json_number_value(json_object_iter_value(it));
        printf("at most %s byte%s of ", label_count(size).text, label_plural(size));
        terminal_put_safely(json_object_iter_key(it), stdout);
        puts(",");
    }
}

static void print_claim(const json_t *report)
{
    const char *obstacle = site_at(json_object_get(report, "unfollowed"), 0);
    if (json_flag_at(report, "exhausted")) {
        fputs("\nStopped early: every feasible path has been run. That assumes\n", stdout);
        print_sizes(json_object_get(report, "sizes"));
        puts("these arguments and this environment, that output and allocation succeed,\nand no "
             "undefined or unspecified behaviour but the findings. It says nothing of leaks.");
    } else if (obstacle && looks_clean(report)) {
        fputs("\nOther paths may exist. One thing that is not followed: ", stdout);
        terminal_put_safely(obstacle, stdout);
        puts(".");
    }
}

static void print_rejections(const json_t *report)
{
    const json_t *sites = json_object_get(report, "rejections");
    const double rejected = sum_counts(sites), executions = (double)overview_all_executions(report);
    if (2 * rejected <= executions || json_flag_at(report, "exhausted"))
        return;
    printf("\n%.0f%% of the executions broke an assumption, and so tested nothing:\n",
           100 * rejected / executions);
    print_sites(sites);
}

static void print_solver_share(const json_t *report)
{
    const double solver = json_number_at(report, "solver_cpu_seconds");
    const double all = MAX(solver, json_number_at(report, "cpu_seconds"));
    if (solver >= LEAST_SOLVER_SECONDS && solver >= SOLVER_SHARE * all)
        printf("\nThe solver took %.0f%% of the CPU time, so few inputs were tried. Hashes, "
               "checksums and\nproducts of input do that; try a build or a harness without them.\n",
               100 * solver / all);
}

static void print_unsearched(const json_t *report)
{
    const json_t *initial = json_object_get(json_object_get(report, "stages"), "initial");
    if (initial && overview_all_executions(initial) == overview_all_executions(report) &&
        json_array_size(json_object_get(report, "targets")) == 0)
        printf("\nThe whole budget went to the initial inputs (executions: %.0f). Any that are "
               "left\nwere not run, and nothing was searched.\n",
               json_number_at(initial, "executions"));
}

static void print_withheld(const json_t *names)
{
    if (json_array_size(names) == 0)
        return;
    fputs("\nThe program asked for variables that it is not given; --pass-env NAME gives one:\n ",
          stdout);
    for (size_t i = 0; i < json_array_size(names); i++) {
        putchar(' ');
        terminal_put_safely(site_at(names, i), stdout);
    }
    putchar('\n');
}

static void print_losses(const json_t *sites)
{
    if (json_array_size(sites) > 0)
        puts("\nSymbolic data was lost here, so branches that depend on it may be missed:");
    print_sites(sites);
}

static void print_refusals(const json_t *sites)
{
    if (json_array_size(sites) > 0)
        puts("\nThe program was refused a socket; --socket N gives it a peer:");
    print_sites(sites);
}

static void print_given_up(const json_t *tests)
{
    const size_t total = json_array_size(tests);
    if (total)
        puts(
            "\nThese abort straight after a failed call, which is taken for the program's policy:");
    for (size_t i = 0; i < MIN(total, MOST_SITES); i++) {
        fputs("  ", stdout);
        terminal_put_safely(json_string_value(json_array_get(tests, i)), stdout);
        putchar('\n');
    }
    if (total > MOST_SITES)
        printf("  and %zu more, which --json lists\n", total - MOST_SITES);
}

void caveats_print(const json_t *report)
{
    print_given_up(json_object_get(report, "given_up"));
    print_claim(report);
    print_rejections(report);
    print_unsearched(report);
    print_solver_share(report);
    print_withheld(json_object_get(report, "withheld"));
    print_refusals(json_object_get(report, "refusals"));
    print_losses(json_object_get(report, "losses"));
}

bool caveats_check(const json_t *report, struct error *err)
{
    if (json_number_at(report, "tests") > 0 || json_number_at(report, "unconfirmed") > 0 ||
        json_array_size(json_object_get(report, "findings")) > 0 ||
        json_flag_at(report, "interrupted"))
        return true;
    const char *assumption = site_at(json_object_get(report, "rejections"), 0);
    if (assumption)
        return FAIL(err,
                    "nothing was tested: %s the assumptions, and most failed %s; check that it can "
                    "hold",
                    json_flag_at(report, "exhausted") ? "no input meets"
                                                      : "no input that was tried met",
                    assumption);
    return FAIL(err,
                "nothing was tested: no execution ended in time; raise -t, or lower --timeout");
}
