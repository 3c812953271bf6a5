#include "report/page/progress.h"

#include "report/conclusions.h"
#include "report/markup.h"
#include "report/memstream.h"
#include "report/page/chart.h"
#include "search/trial.h"
#include "store/overview.h"
#include "store/text.h"

#include <assert.h>
#include <math.h>

enum { STEPS = 160 };

/* These give a series, a trial, x and the branches covered by then. ?1 is true if x is time. */
static const char COMPARED_POINTS[] =
    "SELECT strategy, id, iif(?1, c.seconds, c.executions), c.covered FROM trials JOIN curves c"
    " ON trial = id WHERE phase = 'compare' AND finished ORDER BY strategy, id";
static const char CAMPAIGN_POINTS[] =
    "SELECT 'all trials', 0, iif(?1, seconds, executions),"
    " count(*) OVER (ORDER BY iif(?1, seconds, executions)) FROM coverage";
/* These give the end of x, and the most branches. */
static const char COMPARED_EXTENT[] = "SELECT max(iif(?1, seconds, executions)), max(covered)"
                                      " FROM trials WHERE phase = 'compare' AND finished";
static const char CAMPAIGN_EXTENT[] =
    "SELECT max(ifnull(max(iif(?1, seconds, executions)), 0), iif(?1, (SELECT total(seconds)"
    " FROM invocations), (SELECT total(executions) FROM trials))), count(*) FROM coverage";

/* Coverage at STEPS + 1 evenly spaced values of x. */
struct series {
    char *name;
    uint32_t trials;
    double sum[STEPS + 1], least[STEPS + 1], most[STEPS + 1];
};

typedef ARRAY(struct series) series_array;

static bool is_comparison(const struct page *page)
{
    return database_integer(&page->report->store.db,
                            "SELECT count(*) FROM trials WHERE phase = 'compare' AND finished",
                            NULL) > 0;
}

/* Adds a trial to the last series, and clears `curve` for the next. */
static void end_trial(series_array *all, double *curve)
{
    if (!all->count)
        return;
    struct series *series = &all->items[all->count - 1];
    double covered = 0;
    for (size_t i = 0; i <= STEPS; i++) {
        covered = fmax(covered, curve[i]);
        series->sum[i] += covered;
        series->least[i] = series->trials ? fmin(series->least[i], covered) : covered;
        series->most[i] = fmax(series->most[i], covered);
        curve[i] = 0;
    }
    series->trials++;
}

static series_array gather(struct database *db, sqlite3_stmt *rows, double x_max)
{
    series_array all = {0};
    double curve[STEPS + 1] = {0};
    for (int64_t trial = -1; database_next(db, rows); trial = sqlite3_column_int64(rows, 1)) {
        const char *name = database_text(rows, 0);
        if (trial != sqlite3_column_int64(rows, 1))
            end_trial(&all, curve);
        if (!all.count || strcmp(all.items[all.count - 1].name, name) != 0)
            ARRAY_PUSH(all, (struct series){.name = memory_format("%s", name)});
        const double step = ceil(STEPS * sqlite3_column_double(rows, 2) / x_max);
        double *point = &curve[(size_t)fmax(0, fmin(step, STEPS))];
        *point = fmax(*point, sqlite3_column_double(rows, 3));
    }
    end_trial(&all, curve);
    return all;
}

static_assert(STRATEGY_COUNT == 7, "page.css needs a class series-N for each strategy");

/* A strategy has the same colour in every report. A campaign's one curve has that of `learned`. */
static uint32_t colour_of(const char *name)
{
    for (enum strategy_kind kind = 0; kind < STRATEGY_COUNT; kind++)
        if (strcmp(strategy_name(kind), name) == 0)
            return kind;
    return STRATEGY_learned;
}

static void put_point(const struct chart *chart, size_t step, double y)
{
    fprintf(chart->out, "%.1f,%.1f ", chart_x(chart, chart->x_max * (double)step / STEPS),
            chart_y(chart, y));
}

static void put_series(const struct chart *chart, const struct series *series)
{
    markup_printf(chart->out, "<g class='series-%u'><title>%s</title>", colour_of(series->name),
                  series->name);
    if (series->trials > 1) {
        fputs("<polygon points='", chart->out);
        for (size_t i = 0; i <= STEPS; i++)
            put_point(chart, i, series->most[i]);
        for (size_t i = STEPS + 1; i-- > 0;)
            put_point(chart, i, series->least[i]);
        fputs("'/>", chart->out);
    }
    fputs("<polyline points='", chart->out);
    for (size_t i = 0; i <= STEPS; i++)
        put_point(chart, i, series->sum[i] / series->trials);
    fputs("'/></g>\n", chart->out);
}

static void put_chart(const struct page *page, bool by_strategy, bool over_time)
{
    struct database *db = &page->report->store.db;
    struct chart chart = {
        .out = page->out,
        .title = over_time ? "Branches covered, over time" : "Branches covered, over executions",
        .x_name = over_time ? "seconds" : "executions",
        .has_whole_x = !over_time,
    };
    sqlite3_stmt *rows = database_query(db, by_strategy ? COMPARED_EXTENT : CAMPAIGN_EXTENT,
                                        VALUES(INTEGER(over_time)));
    while (database_next(db, rows)) {
        chart.x_max = sqlite3_column_double(rows, 0);
        chart.y_max = sqlite3_column_double(rows, 1);
    }
    chart_begin(&chart);
    rows = database_query(db, by_strategy ? COMPARED_POINTS : CAMPAIGN_POINTS,
                          VALUES(INTEGER(over_time)));
    series_array all = gather(db, rows, chart.x_max);
    ARRAY_EACH(series, all)
        put_series(&chart, series);
    chart_end(&chart);
    fputs("<figcaption>", page->out);
    ARRAY_EACH(series, all) {
        if (by_strategy)
            markup_printf(page->out, "<span class='key series-%u'>%s</span> ",
                          colour_of(series->name), series->name);
        free(series->name);
    }
    fprintf(page->out, "%s</figcaption></figure>\n",
            by_strategy ? "<br>A line is the mean of the trials; its band spans them all."
                        : "All trials together.");
    ARRAY_FREE(all);
}

static void put_stages(FILE *out, const json_t *overview)
{
    json_t *stages = json_object_get(overview, "stages");
    const double seconds = fmax(json_number_at(overview, "cpu_seconds"), 1e-9);
    fputs("<div class='card rows stages'><table>\n<tr><th>Stage<th>Runs<th>CPU<th>New branches\n",
          out);
    for (void *it = json_object_iter(stages); it; it = json_object_iter_next(stages, it)) {
        const json_t *stage = json_object_iter_value(it);
        markup_printf(out, "<tr><td>%s<td>%s<td>%.0f%%<td>%s\n", json_object_iter_key(it),
                      label_count(overview_all_executions(stage)).text,
                      fmin(100 * json_number_at(stage, "cpu_seconds") / seconds, 100),
                      count_at(stage, "gains").text);
    }
    fputs("</table></div>\n", out);
}

void section_progress(const struct page *page)
{
    const bool by_strategy = is_comparison(page);
    fputs("<div class=pair>\n", page->out);
    put_chart(page, by_strategy, false);
    put_chart(page, by_strategy, true);
    fputs("</div>\n", page->out);
    put_stages(page->out, page->report->overview);
}

/* The table has the leading columns of the CSV file. Those after its format go into `strategies`.
 */
static void put_row(FILE *out, char *row, size_t columns, json_t *strategies)
{
    const char *name = strsep(&row, ",");
    markup_printf(out, "<tr><td><span class='key series-%u'>%s</span>", colour_of(name), name);
    for (size_t i = 1; i < columns; i++) {
        const char *cell = strsep(&row, ",");
        markup_printf(out, "<td>%s", cell && *cell ? cell : "–");
    }
    fputc('\n', out);
    json_t *coverage = json_array();
    for (strsep(&row, ","); row;)
        json_array_append_new(coverage, json_integer(strtol(strsep(&row, ","), NULL, 10)));
    json_object_set_new(strategies, name, json_pack("{so}", "coverage", coverage));
}

static void put_table(FILE *out, char *csv, json_t *strategies)
{
    static const char *const headings[] = {"Strategy", "Trials",    "Mean",  "Min", "Max",
                                           "Stddev",   "Exclusive", "Union", "p",   "Effect"};
    fputs("<div class='card scroll' tabindex=0><table>\n<tr>", out);
    for (size_t i = 0; i < LENGTH(headings); i++)
        fprintf(out, "<th>%s", headings[i]);
    for (strsep(&csv, "\n"); csv;) {
        char *row = strsep(&csv, "\n");
        if (*row)
            put_row(out, row, LENGTH(headings), strategies);
    }
    fputs("</table></div>\n<p>Branches covered by a trial. <i>Exclusive</i> ones were covered by "
          "no other strategy.",
          out);
    if (json_object_get(strategies, "learned"))
        fputs(" <i>p</i> is Wilcoxon's signed-rank test against learned, and an <i>effect</i> of 1 "
              "means that learned won every unequal pair.",
              out);
    fputs("</p>\n", out);
}

static void put_comparison(FILE *out, char *csv)
{
    struct memstream buffer;
    json_t *strategies = json_object();
    put_table(memstream_open(&buffer), csv, strategies);
    char *table = memstream_take(&buffer), *conclusion = conclusion_of_comparison(strategies);
    if (conclusion)
        markup_printf(out, "<p class=conclusion>%s</p>\n", conclusion);
    fputs(table, out);
    free(conclusion);
    free(table);
    json_decref(strategies);
}

void section_comparison(const struct page *page)
{
    char *path = store_path(&page->report->store, STORE_COMPARISON);
    byte_array bytes = {0};
    struct text csv = {0};
    struct error ignored;
    if (file_read(path, &bytes, &ignored) &&
        text_open(&csv, path, bytes.items, bytes.count, &ignored))
        put_comparison(page->out, csv.characters);
    else if (is_comparison(page))
        REPORT_LACKS(page->report, "the comparison has no table yet; let it end, or --resume it");
    text_close(&csv);
    ARRAY_FREE(bytes);
    free(path);
}
