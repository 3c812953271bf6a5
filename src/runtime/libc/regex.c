/* Regular expressions.
 *
 * A match is offered whole: there is a hidden branch on whether the text is like each of a few
 * samples of the pattern. Then each byte is concretised to its class. So the search can go on to
 * change a digit of the text, and it still matches in the same places. */
#include "runtime/libc/pattern.h"

#include <regex.h>

enum { MAX_PATTERNS = 16 }; /* Beyond so many, the oldest is forgotten. */

static const regex_t *owners[MAX_PATTERNS];
static struct pattern patterns[MAX_PATTERNS];
static uint32_t compiled_count;

static struct pattern *pattern_of(const regex_t *compiled)
{
    for (uint32_t i = 0; i < MAX_PATTERNS; i++)
        if (owners[i] == compiled)
            return &patterns[i];
    return NULL;
}

MODEL(int, regcomp, (regex_t * compiled, const char *text, int flags))
{
    const struct call call = ENTER(regcomp);
    CONCRETISE_ADDRESS(call, 1, text);
    const int failure = regcomp(compiled, text, flags);
    if (!runtime.tracing)
        return failure;
    text_give_up("regcomp with a symbolic pattern", text, text_length(text, SIZE_MAX) + 1);
    if (!failure && !pattern_of(compiled))
        owners[runtime_reserve(&compiled_count, 1) % MAX_PATTERNS] = compiled;
    if (!failure && pattern_of(compiled))
        pattern_read(pattern_of(compiled), text, flags);
    return failure;
}

static struct term is_in(const struct byte_bits *set, struct term byte)
{
    _Alignas(8) uint8_t entries[BYTE_VALUES];
    for (uint32_t i = 0; i < BYTE_VALUES; i++)
        entries[i] = byte_bits_has(set, i);
    const struct own_table table = table_publish(entries, BYTE_VALUES, 1);
    return term_with(OP_NE, table_entry(&table, byte), 0);
}

/* This looks past a symbolic NUL. Where the symbolic text is too short, it asks for a beginning. */
static struct term is_like(const struct sample *sample, const char *text)
{
    struct term all = term_constant(1, true);
    for (uint32_t i = 0; i < MIN(sample->length + sample->ends_text, LONGEST_SAMPLE); i++) {
        if (i && !text_can_read_on(text + i))
            break;
        const struct term byte = text_byte(text, i);
        if (!byte.expr && !byte.value)
            break;
        if (byte.expr)
            all = term_binary(OP_AND, all,
                              i < sample->length ? is_in(&sample->sets[i], byte)
                                                 : term_with(OP_EQ, byte, 0));
    }
    return all;
}

static void describe_match(uint32_t site, const struct pattern *pattern, const char *text,
                           size_t size)
{
    site += (uint32_t)(pattern - patterns) * PATTERN_SAMPLES;
    for (uint32_t i = 0; i < PATTERN_SAMPLES; i++) {
        const struct term is_sample = is_like(&pattern->samples[i], text);
        text_offer(site + i, is_sample);
        path_soften(is_sample);
    }
    const struct own_table classes = table_publish(pattern->classes, BYTE_VALUES, 1);
    EACH_SYMBOLIC(i, text, size)
        path_concretise(site, table_entry(&classes, text_byte(text, i)));
}

MODEL(int, regexec,
      (const regex_t *compiled, const char *text, size_t count, regmatch_t *matches, int flags))
{
    const struct call call = ENTER(regexec);
    CONCRETISE_ADDRESS(call, 1, text);
    const bool is_bounded = flags & REG_STARTEND;
    const char *start = is_bounded ? text + matches->rm_so : text;
    const size_t size = is_bounded        ? (size_t)(matches->rm_eo - matches->rm_so)
                        : runtime.tracing ? text_length(text, SIZE_MAX) + 1
                                          : 0;
    const int result = regexec(compiled, text, count, matches, flags);
    if (!runtime.tracing || text_is_concrete(start, size))
        return result;
    notices_unfollowed("regexec", 0);
    if (pattern_of(compiled))
        describe_match(call.site, pattern_of(compiled), start, size);
    else
        text_give_up("regexec with a pattern that regcomp was not seen to take", start, size);
    return result;
}
