#include "report/page/learning.h"

#include "report/conclusions.h"
#include "report/markup.h"
#include "report/page/chart.h"
#include "store/heuristic_file.h"

#include <math.h>

enum { STRONGEST = 12 };

static void put_box(const struct chart *chart, size_t number, const json_t *round)
{
    const json_t *samples = json_object_get(round, "distribution");
#define Y(key) chart_y(chart, json_number_at(samples, key))
    const double x = chart_x(chart, (double)number);
    const double half = fmin(14, 0.32 * (chart_x(chart, 1) - chart_x(chart, 0)));
    fprintf(chart->out,
            "<g class='box'><title>Round %zu: %.0f samples of %.0f executions, median %g</title>"
            "<path d='M%.1f %.1fV%.1f'/><rect x='%.1f' y='%.1f' width='%.1f' height='%.1f'/>"
            "<path class='median' d='M%.1f %.1fh%.1f'/>",
            number, json_number_at(round, "samples"), json_number_at(round, "executions"),
            json_number_at(samples, "median"), x, Y("min"), Y("max"), x - half, Y("upper_quartile"),
            2 * half, Y("lower_quartile") - Y("upper_quartile"), x - half, Y("median"), 2 * half);
#undef Y
    if (json_is_number(json_object_get(round, "best_mean")))
        fprintf(chart->out, "<circle cx='%.1f' cy='%.1f' r='3.5'/>", x,
                chart_y(chart, json_number_at(round, "best_mean")));
    fputs("</g>\n", chart->out);
}

/* Rounds `first` up to `end`. */
static void put_rounds(FILE *out, const json_t *history, size_t first, size_t end)
{
    char *title = memory_format("Branches that samples covered in %s executions",
                                count_at(json_array_get(history, first), "executions").text);
    struct chart chart = {out,
                          title,
                          "round",
                          .x_min = (double)first + 0.4,
                          .x_max = (double)end + 0.6,
                          .y_min = INFINITY,
                          .has_whole_x = true};
    for (size_t i = first; i < end; i++) {
        const json_t *round = json_array_get(history, i);
        const json_t *samples = json_object_get(round, "distribution");
        const double checked = json_number_at(round, "best_mean");
        chart.y_min = fmin(fmin(chart.y_min, json_number_at(samples, "min")),
                           checked > 0 ? checked : INFINITY);
        chart.y_max = fmax(fmax(chart.y_max, json_number_at(samples, "max")), checked);
    }
    chart_begin(&chart);
    for (size_t i = first; i < end; i++)
        put_box(&chart, i + 1, json_array_get(history, i));
    chart_end(&chart);
    fputs("<figcaption>Least, quartiles and most. A dot is the best mean of a "
          "check.</figcaption></figure>\n",
          out);
    free(title);
}

/* Only rounds of one budget can be compared, so each budget has its own plot. */
static void put_history(FILE *out, const json_t *history)
{
    for (size_t first = 0, end = 1; first < json_array_size(history); end++) {
        if (json_number_at(json_array_get(history, end), "executions") ==
                json_number_at(json_array_get(history, first), "executions") &&
            end < json_array_size(history))
            continue;
        put_rounds(out, history, first, end);
        first = end;
    }
}

static void put_gain(FILE *out, const json_t *gain)
{
    if (!json_is_object(gain)) {
        fputs("<p class=conclusion>Whether learning helped is not known, since this campaign made "
              "no trials "
              "of plain <code>run</code> to set beside it. <code>pathsmith compare "
              "--heuristic</code> can tell.</p>\n",
              out);
        return;
    }
    const double plain = json_number_at(gain, "plain_mean"),
                 learned = json_number_at(gain, "learned_mean"),
                 percent = 100 / fmax(fmax(plain, learned), 1);
    char *conclusion = conclusion_of_gain(gain);
    markup_printf(out,
                  "<p class=conclusion>%s</p>\n<div class='card rows gain'><table>\n<tr><th>On "
                  "unseen seeds<th>Branches, in the mean\n"
                  "<tr><td>Plain run<td>%.1f<span class=meter><i style='width:%.0f%%'></i></span>\n"
                  "<tr><td>With what was learned<td>%.1f<span class=meter><i "
                  "style='width:%.0f%%'></i></span>\n</table></div>\n",
                  conclusion, plain, percent * plain, learned, percent * learned);
    free(conclusion);
}

static int strongest_first(const void *a, const void *b, void *weights)
{
    const size_t i = *(const size_t *)a, j = *(const size_t *)b;
    const double x = fabs(((double *)weights)[i]), y = fabs(((double *)weights)[j]);
    return x != y ? (x > y ? -1 : 1) : i < j ? -1 : 1;
}

static void put_features(FILE *out, const json_t *by_name)
{
    double weights[FEATURE_COUNT];
    size_t ranking[FEATURE_COUNT];
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        weights[i] = json_number_at(by_name, feature_infos[i].name);
        ranking[i] = i;
    }
    qsort_r(ranking, FEATURE_COUNT, sizeof *ranking, strongest_first, weights);
    fputs("<figure class=card><h3>The strongest features</h3>\n<ul class=features>\n", out);
    for (size_t i = 0; i < STRONGEST && weights[ranking[i]] != 0; i++) {
        const double weight = weights[ranking[i]], width = 50 * fabs(weight / weights[ranking[0]]);
        markup_printf(out,
                      "<li title='%s'><svg viewBox='0 0 100 12' aria-hidden=true>"
                      "<rect class='%s' x='%.1f' y='1' width='%.1f' height='10' rx='1.5'/>"
                      "<path class='grid' d='M50 0v12'/></svg><b>%s%.2f</b><span>%s</span></li>\n",
                      feature_infos[ranking[i]].name, weight > 0 ? "prefers" : "avoids",
                      weight > 0 ? 50 : 50 - width, width, weight > 0 ? "+" : "−", fabs(weight),
                      feature_infos[ranking[i]].help);
    }
    fputs("</ul><figcaption>The search prefers to negate a branch with a positive feature, and "
          "avoids one with a negative.</figcaption></figure>\n",
          out);
}

/* The weights that the latest trial of `learned` ran with, or NULL. */
static json_t *used_weights(struct database *db)
{
    json_t *weights = NULL;
    sqlite3_stmt *rows = database_query(
        db, "SELECT weights FROM trials WHERE weights NOT NULL ORDER BY id DESC LIMIT 1", NULL);
    while (database_next(db, rows))
        weights = json_loads(database_text(rows, 0), 0, NULL);
    return weights;
}

static json_t *load_heuristic(const struct page *page)
{
    char *path = store_path(&page->report->store, STORE_HEURISTIC);
    json_t *file = json_load_file(path, 0, NULL);
    free(path);
    return file;
}

void section_learning(const struct page *page)
{
    json_t *file = load_heuristic(page);
    const json_t *learned = json_object_get(file, "learned");
    if (json_array_size(json_object_get(learned, "history"))) {
        put_gain(page->out, json_object_get(learned, "gain"));
        fputs("<div class=pair>\n", page->out);
        put_history(page->out, json_object_get(learned, "history"));
        fputs("</div>\n", page->out);
    }
    json_decref(file);
}

void section_heuristic(const struct page *page)
{
    json_t *file = load_heuristic(page);
    json_t *weights = file ? json_incref(json_object_get(file, "weights"))
                           : used_weights(&page->report->store.db);
    if (weights)
        put_features(page->out, weights);
    json_decref(weights);
    json_decref(file);
}
