#include "report/page/chart.h"

#include "report/markup.h"

#include <math.h>

enum { WIDTH = 480, HEIGHT = 280, LEFT = 52, RIGHT = 462, TOP = 12, BOTTOM = 234, TICKS = 5 };

double chart_x(const struct chart *chart, double x)
{
    return LEFT + (RIGHT - LEFT) * (x - chart->x_min) / (chart->x_max - chart->x_min);
}

double chart_y(const struct chart *chart, double y)
{
    return BOTTOM - (BOTTOM - TOP) * (y - chart->y_min) / (chart->y_max - chart->y_min);
}

/* 1, 2 or 5 times a power of ten. */
static double tick_step(double range)
{
    const double rough = range / TICKS, power = pow(10, floor(log10(rough)));
    return power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
}

static void put_tick(FILE *out, double x, double y, const char *anchor, double value)
{
    const double unit = value >= 1e6 ? 1e6 : value >= 1e4 ? 1e3 : 1;
    fprintf(out, "<text x='%.1f' y='%.1f' text-anchor='%s'>%g%s</text>", x, y, anchor, value / unit,
            unit == 1e6   ? "M"
            : unit == 1e3 ? "k"
                          : "");
}

static void put_y_axis(struct chart *chart)
{
    const double step = fmax(1, tick_step(fmax(1, chart->y_max - chart->y_min)));
    chart->y_min = floor(chart->y_min / step) * step;
    chart->y_max = fmax(ceil(chart->y_max / step) * step, chart->y_min + step);
    for (uint32_t i = 0; i <= TICKS + 2 && chart->y_min + i * step <= chart->y_max; i++) {
        const double value = chart->y_min + i * step, y = chart_y(chart, value);
        fprintf(chart->out, "<path class='grid' d='M%d %.1fH%d'/>", LEFT, y, RIGHT);
        put_tick(chart->out, LEFT - 8, y + 4, "end", value);
    }
}

static void put_x_axis(const struct chart *chart)
{
    const double step = fmax(chart->has_whole_x, tick_step(chart->x_max - chart->x_min));
    const double first = ceil(chart->x_min / step) * step;
    for (uint32_t i = 0; i <= TICKS && first + i * step <= chart->x_max; i++)
        put_tick(chart->out, chart_x(chart, first + i * step), BOTTOM + 19, "middle",
                 first + i * step);
    markup_printf(chart->out, "<text x='%u' y='%u' text-anchor='middle'>%s</text>\n",
                  (LEFT + RIGHT) / 2, HEIGHT - 5, chart->x_name);
}

void chart_begin(struct chart *chart)
{
    if (!(chart->x_max > chart->x_min))
        chart->x_max = chart->x_min + 1;
    markup_printf(chart->out,
                  "<figure class=card><h3>%s</h3>\n"
                  "<svg class=chart viewBox='0 0 %u %u' role=img aria-label='%s'>",
                  chart->title, WIDTH, HEIGHT, chart->title);
    put_y_axis(chart);
    put_x_axis(chart);
}

void chart_end(const struct chart *chart)
{
    fputs("</svg>\n", chart->out);
}
