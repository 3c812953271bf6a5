/* What the edits of a mutator draw on. */
#pragma once

#include "base/file.h"
#include "input/input.h"
#include "mutate/experience.h"
#include "mutate/length_fields.h"
#include "mutate/odds.h"
#include "program/dictionary.h"

/* An anchor is the offset, in an input's image, of the byte around which edits pay best. */
#define NO_ANCHOR UINT32_MAX

struct anchored_input {
    const struct input *input;
    uint32_t anchor;
};

/* Set all but the last three. */
struct mutator {
    const struct layout *layout;
    struct random *random;
    const struct dictionary *dictionary, *user_tokens; /* The program's, and those of --dict. */
    struct anchored_input (*borrow)(void *donors);     /* Some other input, to take a piece from. */
    void *donors;
    bool edits_in_place;          /* Some mutants keep every other byte where it was. */
    struct length_fields *fields; /* If set, those of the original, which become the mutant's. */
    struct odds odds;
    const struct experience *experience; /* Or NULL. */
    struct traits traits;                /* Of the latest mutant, if there is experience. */
    byte_array piece, best_piece;
};
