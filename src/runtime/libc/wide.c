/* Measuring, searching and copying wide strings, in the way of text.h. */
#include "runtime/libc/text.h"

#include <wchar.h>

/* As wcsnlen, with a branch on each character. */
static size_t measure(uint32_t site, const wchar_t *text, size_t limit)
{
    size_t length = 0;
    while (length < limit &&
           !text_decide(site, length, term_with(OP_EQ, text_wide(text, length), 0)))
        length++;
    return length;
}

/* `limit` is the second argument, or SIZE_MAX if there is none. */
static size_t measured(const struct call *call, const wchar_t *text, size_t limit, size_t length)
{
    CONCRETISE_ADDRESS(*call, 0, text);
    CONCRETISE(*call, 1, limit);
    if (runtime.tracing)
        measure(call->site, text, limit);
    return length;
}

MODEL(size_t, wcslen, (const wchar_t *text))
{
    const struct call call = ENTER(wcslen);
    return measured(&call, text, SIZE_MAX, wcslen(text));
}

MODEL(size_t, wcsnlen, (const wchar_t *text, size_t limit))
{
    const struct call call = ENTER(wcsnlen);
    return measured(&call, text, limit, wcsnlen(text, limit));
}

/* `size` is SIZE_MAX for a string. */
static wchar_t *searched(const struct call *call, const wchar_t *text, wchar_t c, size_t size,
                         bool goes_on, wchar_t *found)
{
    CONCRETISE_ADDRESS(*call, 0, text);
    CONCRETISE(*call, 2, size);
    const struct term wanted = ARGUMENT(*call, 1, c);
    for (size_t i = 0; runtime.tracing && i < size; i++) {
        const struct term here = text_wide(text, i);
        if ((text_decide(path_site(call->site, 1), i, term_binary(OP_EQ, here, wanted)) &&
             !goes_on) ||
            (size == SIZE_MAX && text_decide(call->site, i, term_with(OP_EQ, here, 0))))
            break;
    }
    return found;
}

MODEL(wchar_t *, wcschr, (const wchar_t *text, wchar_t c))
{
    const struct call call = ENTER(wcschr);
    return searched(&call, text, c, SIZE_MAX, false, wcschr(text, c));
}

MODEL(wchar_t *, wcsrchr, (const wchar_t *text, wchar_t c))
{
    const struct call call = ENTER(wcsrchr);
    return searched(&call, text, c, SIZE_MAX, true, wcsrchr(text, c));
}

MODEL(wchar_t *, wmemchr, (const wchar_t *text, wchar_t c, size_t size))
{
    const struct call call = ENTER(wmemchr);
    return searched(&call, text, c, size, false, wmemchr(text, c, size));
}

/* `limit` is SIZE_MAX for a copy that ends with one NUL. Any other is padded with them. */
static void copied(uint32_t site, const wchar_t *to, const wchar_t *from, size_t limit)
{
    if (!runtime.tracing || !to)
        return;
    const size_t length = measure(site, from, limit);
    model_copy((uintptr_t)to, (uintptr_t)from, length * sizeof *to);
    model_clear((uintptr_t)(to + length), (limit == SIZE_MAX ? 1 : limit - length) * sizeof *to);
}

MODEL(wchar_t *, wcscpy, (wchar_t * to, const wchar_t *from))
{
    const struct call call = ENTER(wcscpy);
    copied(call.site, to, from, SIZE_MAX);
    return wcscpy(to, from);
}

MODEL(wchar_t *, wcsncpy, (wchar_t * to, const wchar_t *from, size_t limit))
{
    const struct call call = ENTER(wcsncpy);
    CONCRETISE(call, 2, limit);
    copied(call.site, to, from, limit);
    return wcsncpy(to, from, limit);
}

MODEL(wchar_t *, wcscat, (wchar_t * to, const wchar_t *from))
{
    const struct call call = ENTER(wcscat);
    if (runtime.tracing)
        copied(call.site, to + measure(path_site(call.site, 1), to, SIZE_MAX), from, SIZE_MAX);
    return wcscat(to, from);
}

MODEL(wchar_t *, wcsdup, (const wchar_t *from))
{
    const struct call call = ENTER(wcsdup);
    wchar_t *to = wcsdup(from);
    copied(call.site, to, from, SIZE_MAX);
    return to;
}

#define MOVE(name)                                                           \
    MODEL(wchar_t *, name, (wchar_t * to, const wchar_t *from, size_t size)) \
    {                                                                        \
        const struct call call = ENTER(name);                                \
        CONCRETISE(call, 2, size);                                           \
        model_copy((uintptr_t)to, (uintptr_t)from, size * sizeof *to);       \
        return name(to, from, size);                                         \
    }

MOVE(wmemcpy)
MOVE(wmemmove)
