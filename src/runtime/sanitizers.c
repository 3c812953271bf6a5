/* A report is recognised by its words. The sanitizers' own callbacks for reports are the program's
 * to define, and do not say where the fault was. */
#include "runtime/sanitizers.h"

#define X(flag, name, symbol) OF_SANITIZER void symbol(void);
UNSUPPORTED_SANITIZERS(X)
#undef X
OF_SANITIZER const char *__asan_default_options(void);

enum sanitizer sanitizers_identify(void)
{
#define X(flag, name, symbol) \
    if (symbol)               \
        return SANITIZER_##flag;
    UNSUPPORTED_SANITIZERS(X)
#undef X
    return __msan_init ? SANITIZER_MEMORY : SANITIZER_SUPPORTED;
}

/* NULL if `word` is not in `text`. */
static const char *find(const char *text, const char *word)
{
    for (; *text; text++) {
        size_t same = 0;
        while (word[same] && word[same] == text[same])
            same++;
        if (!word[same])
            return text;
    }
    return NULL;
}

bool sanitizers_forbid_refusal(void)
{
    const char *defaults = __asan_default_options ? __asan_default_options() : NULL;
    return sanitizers_have_heap() && !runtime.setup.may_return_null &&
           !(defaults && find(defaults, "allocator_may_return_null=1"));
}

static uint32_t mix_span(uint32_t hash, const char *text, const char *end)
{
    while (text < end)
        hash = hash * 31 + (uint8_t)*text++;
    return hash;
}

/* Leaves out each word that has a digit. */
static uint32_t mix_words(uint32_t hash, const char *text)
{
    while (*text) {
        const char *word = text;
        bool has_digit = false;
        for (; *text && *text != ' '; text++)
            has_digit |= *text >= '0' && *text <= '9';
        hash = has_digit ? hash : mix_span(hash, word, text);
        text += *text == ' ';
    }
    return hash;
}

/* AddressSanitizer names the fault, then the kind of access, and then the stack. */
bool sanitizers_hear(const char *text, uint32_t *site)
{
    static enum { BEFORE_REPORT, BEFORE_STACK, AFTER_PLACE } state;
    const char *found;
    if (state == BEFORE_REPORT && (found = find(text, UNDEFINED_MARK))) {
        *site = mix_words(mix_span(0, text, found), found);
        state = AFTER_PLACE;
    } else if (state == BEFORE_REPORT && ((found = find(text, "ERROR: " ADDRESS_MARK)) ||
                                          (found = find(text, ": " MEMORY_MARK)))) {
        *site = mix_words(0, found);
        state = BEFORE_STACK;
    } else if (state == BEFORE_STACK && (found = find(text, "+0x"))) {
        *site = mix_span(*site, found, find(found, ")"));
        state = AFTER_PLACE;
    } else if (state == BEFORE_STACK) {
        *site += find(text, "WRITE of size") != NULL;
    }
    return state != BEFORE_REPORT;
}
