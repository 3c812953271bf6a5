/* As in WEIZZ, one operand is copied from two or more bytes of the input, and the other is computed
 * from many: by the program, or by a library that was given the input. */
#include "runtime/checksums.h"

#include "runtime/kernel.h"
#include "runtime/term.h"

enum { LEAST_SPAN = 4, LEAST_DEPTH = 8 }; /* Of a computed operand: in bytes, and in operators. */

uint8_t __pathsmith_checksums[CHECKSUM_FILTER_SIZE];

/* For each of the tally's, the latest comparison. */
static struct {
    uint32_t offset;
    uint64_t computed;
} latest[MAX_CHECKSUMS];

void checksums_take_order(void)
{
    static bool has_any;
    const struct checksum_list *known = &runtime.order.checksums;
    if (has_any)
        bytes_clear(__pathsmith_checksums, sizeof __pathsmith_checksums);
    for (uint32_t i = 0; i < known->count; i++)
        __pathsmith_checksums[known->items[i].site % CHECKSUM_FILTER_SIZE] = has_any = true;
}

static uint32_t find(const struct checksum_list *list, uint32_t site)
{
    uint32_t index = 0;
    while (index < MIN(list->count, MAX_CHECKSUMS) && list->items[index].site != site)
        index++;
    return index;
}

static bool is_field(struct term term, struct checksum *checksum)
{
    const struct note *note = &term_notes[term.expr];
    const uint32_t size = note->last - note->first + 1;
    if (!term.expr || size < 2 || 8 * (uint64_t)size > term.width || term.value <= UINT8_MAX)
        return false;
    uint64_t little = 0, big = 0;
    for (uint32_t i = 0; i < size; i++) {
        little |= (uint64_t)runtime.channel->input[note->first + i] << 8 * i;
        big = big << 8 | runtime.channel->input[note->first + i];
    }
    checksum->size = (uint8_t)size;
    checksum->is_big_endian = big == term.value;
    return little != big && (little == term.value || big == term.value);
}

/* Down the operands that read the most. */
static bool is_deep(expr_id expr)
{
    for (uint32_t depth = 0; depth < LEAST_DEPTH; depth++) {
        const struct node *node = term_node(expr);
        const expr_id a = node_operand(node, 0), b = node_operand(node, 1);
        if (!a)
            return false;
        expr = b && term_notes[b].first < term_notes[a].first ? b : a;
    }
    return true;
}

static bool is_computed(struct term term)
{
    if (!term.expr)
        return term.value > UINT8_MAX &&
               term.value == (__pathsmith_call.lost_result & width_mask(term.width));
    const struct note *note = &term_notes[term.expr];
    return note->last - note->first + 1 >= LEAST_SPAN && is_deep(term.expr) &&
           !is_field(term, &(struct checksum){0});
}

static void note_sighting(struct checksum seen, struct term field, struct term computed)
{
    struct checksum_list *list = &runtime.channel->tally.checksums;
    const uint32_t index = find(list, seen.site), offset = term_notes[field.expr].first;
    if (index == MAX_CHECKSUMS)
        return;
    if (index < list->count) {
        seen.has_held = list->items[index].has_held;
        seen.has_repeated =
            list->items[index].has_repeated ||
            (latest[index].offset == offset && latest[index].computed != computed.value);
    }
    seen.has_held |= field.value == computed.value;
    list->items[index] = seen;
    list->count = MAX(list->count, index + 1);
    latest[index].offset = offset;
    latest[index].computed = computed.value;
}

/* A known checksum that holds is left out of the path, where it would forbid any change. */
uint32_t __pathsmith_equality(uint32_t site, expr_id ea, expr_id eb, uint64_t a, uint64_t b,
                              uint32_t width)
{
    const struct term sides[] = {term_checked(ea, width, a), term_checked(eb, width, b)};
    for (uint8_t side = 0; side < 2; side++) {
        struct checksum seen = {site, .side = side};
        if (is_field(sides[side], &seen) && is_computed(sides[!side]))
            note_sighting(seen, sides[side], sides[!side]);
    }
    const struct checksum_list *known = &runtime.order.checksums;
    return sides[0].value == sides[1].value && find(known, site) < known->count &&
           !__pathsmith_call.is_checked;
}

uint64_t __pathsmith_verify(uint32_t site, uint64_t a, uint64_t b)
{
    const struct checksum_list *known = &runtime.order.checksums;
    const uint32_t index = find(known, site);
    struct channel_tally *tally = &runtime.channel->tally;
    const uint32_t count = tally->verification_count;
    if (index == known->count || count >= MAX_VERIFICATIONS || !runtime.tracing)
        return b;
    const bool is_second = known->items[index].side;
    runtime.channel->verifications[count] =
        (struct verification){is_second ? b : a, is_second ? a : b, index};
    tally->verification_count = count + 1;
    tally->was_forced |= a != b;
    return a;
}
