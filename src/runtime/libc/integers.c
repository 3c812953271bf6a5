/* Small functions of integers: absolute values, division, byte order and the first set bit. */
#include "runtime/libc/model.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static struct term absolute(struct term a)
{
    return term_select(term_with(OP_SLT, a, 0), term_binary(OP_SUB, term_constant(a.width, 0), a),
                       a);
}

static struct term swapped(struct term a)
{
    struct term result = term_extract(a, 0, 8);
    for (uint32_t from = 8; from < a.width; from += 8)
        result = term_binary(OP_CONCAT, result, term_extract(a, from, 8));
    return result;
}

static struct term first_set(struct term a)
{
    const struct term zeros = term_resize(term_unary(OP_CTZ, a, a.width), 32, false);
    return term_select(term_with(OP_EQ, a, 0), term_constant(32, 0), term_with(OP_ADD, zeros, 1));
}

#define UNARY(result, name, type, describe)                                               \
    MODEL(result, name, (type a))                                                         \
    {                                                                                     \
        const struct call call = ENTER(name);                                             \
        const struct term described = describe(ARGUMENT(call, 0, a));                     \
        return (result)model_return(&call, model_agreed(described, (uint64_t)(name)(a))); \
    }

UNARY(int, abs, int, absolute)
UNARY(long, labs, long, absolute)
UNARY(long long, llabs, long long, absolute)
UNARY(intmax_t, imaxabs, intmax_t, absolute)
UNARY(uint16_t, htons, uint16_t, swapped)
UNARY(uint16_t, ntohs, uint16_t, swapped)
UNARY(uint32_t, htonl, uint32_t, swapped)
UNARY(uint32_t, ntohl, uint32_t, swapped)
UNARY(int, ffs, int, first_set)
UNARY(int, ffsl, long, first_set)
UNARY(int, ffsll, long long, first_set)

/* This comes before the division, which may fault. A pair of ints is returned in one register, and
 * a pair of longs in two. */
static void describe_division(const struct call *call, struct term a, struct term b)
{
    if (!path_decide(call->site, term_with(OP_NE, b, 0)) || (!a.expr && !b.expr))
        return;
    const struct term is_least = term_with(OP_EQ, a, UINT64_C(1) << (a.width - 1));
    path_decide(path_site(call->site, 1),
                term_binary(OP_AND, is_least, term_with(OP_EQ, b, UINT64_MAX)));
    const struct term quotient = term_binary(OP_SDIV, a, b), rest = term_binary(OP_SREM, a, b);
    __pathsmith_call.results[1] = rest.expr;
    model_return(call, a.width == 64 ? quotient : term_binary(OP_CONCAT, rest, quotient));
}

#define DIVIDE(name, type)                                                    \
    MODEL(name##_t, name, (type a, type b))                                   \
    {                                                                         \
        const struct call call = ENTER(name);                                 \
        describe_division(&call, ARGUMENT(call, 0, a), ARGUMENT(call, 1, b)); \
        return name(a, b);                                                    \
    }

DIVIDE(div, int)
DIVIDE(ldiv, long)
DIVIDE(lldiv, long long)
DIVIDE(imaxdiv, intmax_t)
