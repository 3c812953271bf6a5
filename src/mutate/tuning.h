/* The constants that shape random edits. */
#pragma once

enum {
    LONGEST_RUN = 128,  /* Repetitions of a few bytes. */
    LONGEST_PERIOD = 4, /* Those bytes. */
    LONGEST_TOKEN = 16, /* That is taken from before an anchor. */
    ANCHOR_REACH = 64,  /* How far from it an edit in place may be. */
    LONGEST_STEP = 32,  /* That is added to a field, or taken from it. */
};

/* Of a piece */
static const double PRINTABLE_CHANCE = 0.75;
static const double NEGATIVE_CHANCE = 0.25, DECIMAL_CHANCE = 0.5;
static const double USER_TOKEN_CHANCE = 0.5;     /* A token is one of --dict, if there are both. */
static const double ANCHORED_PIECE_CHANCE = 0.6; /* It ends at the other input's anchor. */
static const double TO_EDGE_CHANCE = 1.0 / 3;    /* It reaches that input's start; its end. */

/* Odds go by this power of an option's yield over the usual, plus the least. An option counts as
 * having had so many rewards at the usual yield, and so many of all are remembered. */
static const double ODDS_POWER = 1.5, LEAST_MERIT = 0.1, ODDS_DOUBT = 5, ODDS_MEMORY = 300;

/* With experience, an edit takes the most promising of so many places, and of so many pieces. */
enum { PLACE_PROSPECTS = 4, PIECE_PROSPECTS = 3, PIECE_TRAIT_BYTES = 6, REPLAY_TRIES = 8 };
/* A trait counts as having had so much reward at the yield expected of it. */
static const float FINE_DOUBT = 1, COARSE_DOUBT = 2;
static const float YIELD_MEMORY = 1 << 21;      /* Then all yields are halved. */
static const double LEARNED_TOKEN_CHANCE = 0.5; /* A token is one that has gained. */
static const double REPLAY_INSERTION_CHANCE = 0.3;
