/* Whether two builds have the same code. */
#pragma once

#include "program/program.h"

enum likeness {
    LIKENESS_NONE,
    /* One has a map of version 2, whose hash says nothing of another build. All else agrees: the
     * text of each file that has code, the functions, the decisions and the dictionary. The value
     * of a macro may still differ. */
    LIKENESS_OUTLINE,
    LIKENESS_SAME,
};

/* Compares as many modules as both have. */
enum likeness likeness_of(const struct program *a, const struct program *b);
