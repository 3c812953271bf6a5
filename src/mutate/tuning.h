/* The constants that shape random edits. */
#pragma once

enum {
    MOST_EDITS = 3,     /* Of one mutant. */
    LONGEST_RUN = 128,  /* Repetitions of a few bytes. */
    LONGEST_PERIOD = 4, /* Those bytes. */
    LONGEST_TOKEN = 16, /* That is taken from before an anchor. */
};
