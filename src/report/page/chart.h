/* The frame of an SVG plot: its axes, and the way from data to its coordinates. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct chart {
    FILE *out;
    const char *title, *x_name;
    double x_min, x_max, y_min, y_max;
    bool has_whole_x; /* Ticks fall on whole numbers. */
};

/* Opens a figure and draws the axes, after widening the range of y to their ticks. */
void chart_begin(struct chart *chart);
/* Closes the drawing. A caption and "</figure>" are the caller's. */
void chart_end(const struct chart *chart);

double chart_x(const struct chart *chart, double x);
double chart_y(const struct chart *chart, double y);
