#include "mutate/experience.h"

#include "mutate/tuning.h"

enum trait_kind { TRAIT_PIECE, TRAIT_LAST_BYTE, TRAIT_PLACE, TRAIT_PAIR = TRAIT_PLACE + 2 };

static uint32_t trait_of(uint32_t kind, uint64_t bytes)
{
    return (uint32_t)(((bytes ^ bytes >> 29) + kind * 0x51ed27) * RANDOM_STEP >> (64 - YIELD_BITS));
}

/* The finer trait is drawn towards the coarser while it has had little work, and that towards 1. */
static struct prospect prospect_of(const struct experience *experience, uint32_t fine,
                                   uint32_t coarse)
{
    const struct yield *own = &experience->yields[fine], *kin = &experience->yields[coarse];
    const float usual = (experience->all.reward + 1) / (experience->all.work + 1);
    const float prior = (kin->reward + COARSE_DOUBT) / (kin->work * usual + COARSE_DOUBT);
    return (struct prospect){{fine, coarse},
                             (own->reward + FINE_DOUBT * prior) / (own->work * usual + FINE_DOUBT)};
}

struct prospect experience_of_place(const struct experience *experience, const uint8_t *bytes,
                                    size_t length, size_t place, bool is_in_place)
{
    uint64_t around = 0;
    const size_t half = sizeof around / 2, start = place - MIN(place, half);
    if (place >= half && place + half <= length)
        memcpy(&around, bytes + start, sizeof around);
    else
        memcpy((uint8_t *)&around + half - (place - start), bytes + start,
               MIN(length, place + half) - start);
    const uint16_t pair = (uint16_t)(around >> 8 * (half - 1));
    return prospect_of(experience, trait_of(TRAIT_PLACE + is_in_place, around),
                       trait_of(TRAIT_PAIR + is_in_place, pair));
}

struct prospect experience_of_piece(const struct experience *experience, const byte_array *piece)
{
    uint64_t end = 1;
    for (size_t i = piece->count - MIN(piece->count, PIECE_TRAIT_BYTES); i < piece->count; i++)
        end = end << 8 | piece->items[i];
    return prospect_of(experience, trait_of(TRAIT_PIECE, end),
                       trait_of(TRAIT_LAST_BYTE, piece->count ? 1 + (end & UINT8_MAX) : 0));
}

void traits_add(struct traits *traits, struct prospect chosen)
{
    for (size_t i = 0; i < LENGTH(chosen.traits) && traits->count < MOST_TRAITS; i++)
        traits->items[traits->count++] = chosen.traits[i];
}

static void add(struct yield *to, struct yield yield, float share)
{
    to->reward += yield.reward * share;
    to->work += yield.work * share;
}

void experience_credit(struct experience *experience, const struct traits *traits,
                       struct yield yield)
{
    for (uint32_t i = 0; i < traits->count; i++)
        add(&experience->yields[traits->items[i]], yield, 1 / (float)traits->count);
    add(&experience->all, yield, 1);
    if (experience->all.work < YIELD_MEMORY)
        return;
    for (size_t i = 0; i < LENGTH(experience->yields); i++)
        add(&experience->yields[i], experience->yields[i], -0.5f);
    add(&experience->all, experience->all, -0.5f);
}

void experience_add_token(struct experience *experience, struct token token)
{
    const uint64_t seen = experience->tokens_seen++;
    struct learned_token *kept =
        &experience->tokens[seen < MOST_TOKENS ? seen : hash_mix(seen) % MOST_TOKENS];
    kept->size = (uint8_t)MIN(token.size, sizeof kept->bytes);
    memcpy(kept->bytes, token.bytes, kept->size);
}

void experience_add_edit(struct experience *experience, const struct layout *layout,
                         const struct input *before, const struct input *after)
{
    LAYOUT_EACH(source, layout) {
        const uint8_t *old = input_bytes(before, source), *new = input_bytes(after, source);
        const size_t length = input_length(after, source);
        size_t start = 0, old_end = input_length(before, source), end = length;
        while (start < MIN(old_end, end) && old[start] == new[start])
            start++;
        while (start < MIN(old_end, end) && old[old_end - 1] == new[end - 1])
            old_end--, end--;
        if (start == length)
            continue;
        start -= MIN(start, TOKEN_CONTEXT);
        experience_add_token(experience, (struct token){new + start, MIN(end + 1, length) - start});
        return;
    }
}
