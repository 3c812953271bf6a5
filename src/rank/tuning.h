/* The constants that keep ranking cheap. */
#pragma once

enum {
    MOST_PUT_BACK = 32,               /* Candidates whose score turned out lower than its bound. */
    MAX_CONTEXTS_REMEMBERED = 200000, /* Then they are forgotten, so that memory stays flat. */
};
