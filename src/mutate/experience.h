/* What has paid in mutation: which places and pieces, and which edits have gained a branch.
 *
 * A place is known by the bytes around it, and a piece by its last bytes. So what is learned on one
 * seed holds for every other that has the same text, wherever in it that is. */
#pragma once

#include "input/input.h"
#include "program/dictionary.h"

enum { YIELD_BITS = 17, MOST_TRAITS = 36, MOST_TOKENS = 2048 };
/* A token is an edit that gained, with a few of the bytes before it, and one after it. */
enum { TOKEN_CONTEXT = 4, LONGEST_LEARNED_TOKEN = 32 };

struct yield {
    float reward, work;
};

struct learned_token {
    uint8_t size, bytes[LONGEST_LEARNED_TOKEN];
};

/* All zeros is none. */
struct experience {
    struct yield yields[1 << YIELD_BITS], all; /* Work counts usual mutants. */
    struct learned_token tokens[MOST_TOKENS];
    size_t inherited;     /* So many of the first are from another campaign. */
    uint64_t tokens_seen; /* Once there are too many, a new one replaces another at random. */
};

/* Of the places and pieces that went into one mutant: indices of yields. */
struct traits {
    uint32_t count, items[MOST_TRAITS];
};

/* A place or a piece that could be chosen. */
struct prospect {
    uint32_t traits[2]; /* The finer, and the coarser. */
    float promise;      /* Its yield over the usual, as far as that is known. */
};

struct prospect experience_of_place(const struct experience *experience, const uint8_t *bytes,
                                    size_t length, size_t place, bool is_in_place);
struct prospect experience_of_piece(const struct experience *experience, const byte_array *piece);
void traits_add(struct traits *traits, struct prospect chosen);

/* What a mutant has earned, or what it has cost. */
void experience_credit(struct experience *experience, const struct traits *traits,
                       struct yield yield);

void experience_add_token(struct experience *experience, struct token token);
/* Keeps the first change from `before` to `after`. */
void experience_add_edit(struct experience *experience, const struct layout *layout,
                         const struct input *before, const struct input *after);

static inline size_t experience_token_count(const struct experience *experience)
{
    return experience ? MIN(experience->tokens_seen, MOST_TOKENS) : 0;
}

static inline struct token experience_token(const struct experience *experience, size_t index)
{
    return (struct token){experience->tokens[index].bytes, experience->tokens[index].size};
}
