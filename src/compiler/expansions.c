#include "compiler/expansions.h"

static bool is_single(LLVMValueRef number)
{
    return LLVMTypeOf(number) == LLVMFloatType();
}

static uint32_t fraction_bits(LLVMValueRef number)
{
    return is_single(number) ? 23 : 52;
}

static uint64_t sign_bit(LLVMValueRef number)
{
    return UINT64_C(1) << (is_single(number) ? 31 : 63);
}

static LLVMValueRef real_like(LLVMValueRef number, double value)
{
    return LLVMConstReal(LLVMTypeOf(number), value);
}

static LLVMValueRef masked_bits(struct emitter *emitter, LLVMValueRef number, uint64_t mask)
{
    LLVMValueRef bits = emit_bits(emitter, number);
    return LLVMBuildAnd(emitter->builder, bits, LLVMConstInt(LLVMTypeOf(bits), mask, false), "");
}

static LLVMValueRef with_sign_of(struct emitter *emitter, LLVMValueRef number, LLVMValueRef sign)
{
    LLVMValueRef magnitude = masked_bits(emitter, number, sign_bit(number) - 1);
    LLVMValueRef bits =
        LLVMBuildOr(emitter->builder, magnitude, masked_bits(emitter, sign, sign_bit(sign)), "");
    return LLVMBuildBitCast(emitter->builder, bits, LLVMTypeOf(number), "");
}

/* `a predicate b ? yes : no` */
static LLVMValueRef choose(struct emitter *emitter, LLVMValueRef a, LLVMRealPredicate predicate,
                           LLVMValueRef b, LLVMValueRef yes, LLVMValueRef no)
{
    return LLVMBuildSelect(emitter->builder, LLVMBuildFCmp(emitter->builder, predicate, a, b, ""),
                           yes, no, "");
}

LLVMValueRef expand_copysign(struct emitter *emitter, LLVMValueRef call)
{
    return with_sign_of(emitter, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
}

/* A NaN gives way to the other operand. */
static LLVMValueRef extreme(struct emitter *emitter, LLVMValueRef call, LLVMRealPredicate beats)
{
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    return choose(emitter, a, LLVMRealUNO, a, b, choose(emitter, b, beats, a, b, a));
}

LLVMValueRef expand_fmin(struct emitter *emitter, LLVMValueRef call)
{
    return extreme(emitter, call, LLVMRealOLT);
}

LLVMValueRef expand_fmax(struct emitter *emitter, LLVMValueRef call)
{
    return extreme(emitter, call, LLVMRealOGT);
}

/* Rounding */

/* Each way to round takes a number below this in size. From here on all numbers are whole. */
static LLVMValueRef whole_limit(LLVMValueRef number)
{
    return real_like(number, (double)(UINT64_C(1) << fraction_bits(number)));
}

static LLVMValueRef towards_zero(struct emitter *emitter, LLVMValueRef x)
{
    LLVMValueRef whole = LLVMBuildFPToSI(emitter->builder, x, LLVMInt64Type(), "");
    return LLVMBuildSIToFP(emitter->builder, whole, LLVMTypeOf(x), "");
}

static LLVMValueRef downwards(struct emitter *emitter, LLVMValueRef x)
{
    LLVMValueRef cut = towards_zero(emitter, x);
    LLVMValueRef below = LLVMBuildFSub(emitter->builder, cut, real_like(x, 1), "");
    return choose(emitter, cut, LLVMRealOGT, x, below, cut);
}

static LLVMValueRef upwards(struct emitter *emitter, LLVMValueRef x)
{
    LLVMValueRef cut = towards_zero(emitter, x);
    LLVMValueRef above = LLVMBuildFAdd(emitter->builder, cut, real_like(x, 1), "");
    return choose(emitter, cut, LLVMRealOLT, x, above, cut);
}

/* Adding a full half would carry the number just below a half up to 1. */
static LLVMValueRef halves_outwards(struct emitter *emitter, LLVMValueRef x)
{
    LLVMValueRef nearly_half = real_like(x, is_single(x) ? 0.5 - 0x1p-25 : 0.5 - 0x1p-54);
    LLVMValueRef step = with_sign_of(emitter, nearly_half, x);
    return towards_zero(emitter, LLVMBuildFAdd(emitter->builder, x, step, ""));
}

/* The sum has no room for a fraction, so the addition rounds it away. */
static LLVMValueRef halves_to_even(struct emitter *emitter, LLVMValueRef x)
{
    LLVMValueRef step = with_sign_of(emitter, whole_limit(x), x);
    return LLVMBuildFSub(emitter->builder, LLVMBuildFAdd(emitter->builder, x, step, ""), step, "");
}

static LLVMValueRef rounded(struct emitter *emitter, LLVMValueRef call,
                            LLVMValueRef (*way)(struct emitter *, LLVMValueRef))
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef x = LLVMGetOperand(call, 0), zero = real_like(x, 0);
    LLVMValueRef is_small =
        LLVMBuildFCmp(builder, LLVMRealOLT, with_sign_of(emitter, x, zero), whole_limit(x), "");
    LLVMValueRef whole = way(emitter, LLVMBuildSelect(builder, is_small, x, zero, ""));
    whole = LLVMBuildSelect(builder, is_small, with_sign_of(emitter, whole, x), x, "");
    return LLVMTypeOf(call) == LLVMTypeOf(x)
               ? whole
               : LLVMBuildFPToSI(builder, whole, LLVMTypeOf(call), "");
}

LLVMValueRef expand_trunc(struct emitter *emitter, LLVMValueRef call)
{
    return rounded(emitter, call, towards_zero);
}

LLVMValueRef expand_floor(struct emitter *emitter, LLVMValueRef call)
{
    return rounded(emitter, call, downwards);
}

LLVMValueRef expand_ceil(struct emitter *emitter, LLVMValueRef call)
{
    return rounded(emitter, call, upwards);
}

LLVMValueRef expand_round(struct emitter *emitter, LLVMValueRef call)
{
    return rounded(emitter, call, halves_outwards);
}

LLVMValueRef expand_rint(struct emitter *emitter, LLVMValueRef call)
{
    return rounded(emitter, call, halves_to_even);
}

/* Classes */

static LLVMValueRef is_between(struct emitter *emitter, LLVMValueRef bits, uint64_t low,
                               uint64_t high)
{
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef offset = LLVMBuildSub(emitter->builder, bits, LLVMConstInt(type, low, false), "");
    return LLVMBuildICmp(emitter->builder, LLVMIntULE, offset,
                         LLVMConstInt(type, high - low, false), "");
}

/* Each class is a range of bit patterns, once for each sign. */
LLVMValueRef expand_is_fpclass(struct emitter *emitter, LLVMValueRef call)
{
    LLVMValueRef x = LLVMGetOperand(call, 0), bits = emit_bits(emitter, x);
    const uint64_t wanted = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1));
    const uint64_t normal = UINT64_C(1) << fraction_bits(x), infinity = sign_bit(x) - normal;
    const struct {
        uint64_t low, high;
        uint32_t flags[2]; /* Its bit in `wanted`, when positive and when negative. */
    } classes[] = {
        {0, 0, {6, 5}},
        {1, normal - 1, {7, 4}},
        {normal, infinity - 1, {8, 3}},
        {infinity, infinity, {9, 2}},
        {infinity + 1, infinity + normal / 2 - 1, {0, 0}},
        {infinity + normal / 2, sign_bit(x) - 1, {1, 1}},
    };
    LLVMValueRef answer = LLVMConstNull(LLVMInt1Type());
    for (size_t i = 0; i < 2 * LENGTH(classes); i++) {
        const uint64_t sign = i % 2 * sign_bit(x);
        if (wanted >> classes[i / 2].flags[i % 2] & 1)
            answer = LLVMBuildOr(
                emitter->builder, answer,
                is_between(emitter, bits, classes[i / 2].low | sign, classes[i / 2].high | sign),
                "");
    }
    return answer;
}

/* Overflow */

/* The front end multiplies 64-bit operands of mixed signs in 65 bits. Their product fits in 128. */
static LLVMValueRef product_overflows(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b)
{
    LLVMTypeRef wide = LLVMIntType(MAX_WIDTH);
    LLVMValueRef wide_a = LLVMBuildSExt(builder, a, wide, "");
    LLVMValueRef exact = LLVMBuildMul(builder, wide_a, LLVMBuildSExt(builder, b, wide, ""), "");
    LLVMValueRef cut = LLVMBuildTrunc(builder, exact, LLVMTypeOf(a), "");
    return LLVMBuildICmp(builder, LLVMIntNE, exact, LLVMBuildSExt(builder, cut, wide, ""), "");
}

LLVMValueRef expand_overflow(struct emitter *emitter, LLVMValueRef call, enum op op, bool is_signed)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    if (op == OP_MUL)
        return is_signed && LLVMGetIntTypeWidth(LLVMTypeOf(a)) == 65
                   ? product_overflows(builder, a, b)
                   : NULL;
    /* Without overflow, the sign of b alone says on which side of a the result lies. */
    LLVMValueRef result = LLVMBuildBinOp(builder, op == OP_ADD ? LLVMAdd : LLVMSub, a, b, "");
    LLVMValueRef is_backwards =
        LLVMBuildICmp(builder, is_signed ? LLVMIntSLT : LLVMIntULT, op == OP_ADD ? result : a,
                      op == OP_ADD ? a : result, "");
    if (!is_signed)
        return is_backwards;
    LLVMValueRef is_negative =
        LLVMBuildICmp(builder, LLVMIntSLT, b, LLVMConstNull(LLVMTypeOf(b)), "");
    return LLVMBuildXor(builder, is_backwards, is_negative, "");
}
