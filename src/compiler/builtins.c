#include "compiler/builtins.h"

#include "compiler/arithmetic.h"
#include "compiler/expansions.h"
#include "compiler/libm_calls.h"
#include "compiler/losses.h"
#include "compiler/objects.h"

enum form {
    FORM_IGNORED, /* Its result does not depend on its operands' values. */
    FORM_IDENTITY,
    FORM_UNARY,
    FORM_BINARY,
    FORM_FUNNEL,  /* A rotation, if its first two operands are one. */
    FORM_CHECKED, /* Gives the result of `detail`, and whether it overflowed. */
    FORM_TWIN,
};

static const struct builtin {
    const char *intrinsic; /* Its name between "llvm." and the types. */
    const char *functions; /* Its names in libm, each with a space on either side. */
    enum form form;
    uint8_t op, detail;
    expander *expansion;
} builtins[] = {
    {"assume", .form = FORM_IGNORED},
    {"is.constant", .form = FORM_IGNORED},
    {"objectsize", .form = FORM_IGNORED},
    {"prefetch", .form = FORM_IGNORED},
    {"expect", .form = FORM_IDENTITY},
    {"bswap", .form = FORM_UNARY, COMPOUND_BSWAP},
    {"bitreverse", .form = FORM_UNARY, COMPOUND_BITREVERSE},
    {"ctpop", .form = FORM_UNARY, OP_POPCOUNT},
    {"ctlz", .form = FORM_UNARY, OP_CLZ},
    {"cttz", .form = FORM_UNARY, OP_CTZ},
    {"abs", .form = FORM_UNARY, COMPOUND_ABS},
    {"fabs", " fabs fabsf ", .form = FORM_UNARY, COMPOUND_FABS},
    {"smin", .form = FORM_BINARY, COMPOUND_SMIN},
    {"smax", .form = FORM_BINARY, COMPOUND_SMAX},
    {"umin", .form = FORM_BINARY, COMPOUND_UMIN},
    {"umax", .form = FORM_BINARY, COMPOUND_UMAX},
    {"fshl", .form = FORM_FUNNEL, COMPOUND_ROTL},
    {"fshr", .form = FORM_FUNNEL, COMPOUND_ROTR},
    {"sadd.with.overflow", .form = FORM_CHECKED, COMPOUND_SIGNED_OVERFLOW, OP_ADD},
    {"ssub.with.overflow", .form = FORM_CHECKED, COMPOUND_SIGNED_OVERFLOW, OP_SUB},
    {"smul.with.overflow", .form = FORM_CHECKED, COMPOUND_SIGNED_OVERFLOW, OP_MUL},
    {"uadd.with.overflow", .form = FORM_CHECKED, COMPOUND_UNSIGNED_OVERFLOW, OP_ADD},
    {"usub.with.overflow", .form = FORM_CHECKED, COMPOUND_UNSIGNED_OVERFLOW, OP_SUB},
    {"umul.with.overflow", .form = FORM_CHECKED, COMPOUND_UNSIGNED_OVERFLOW, OP_MUL},
    {"copysign", " copysign copysignf ", FORM_TWIN, .expansion = expand_copysign},
    {"minnum", " fmin fminf ", FORM_TWIN, .expansion = expand_fmin},
    {"maxnum", " fmax fmaxf ", FORM_TWIN, .expansion = expand_fmax},
    {"is.fpclass", NULL, FORM_TWIN, .expansion = expand_is_fpclass},
    {"trunc", " trunc truncf ", FORM_TWIN, .expansion = expand_trunc},
    {"floor", " floor floorf ", FORM_TWIN, .expansion = expand_floor},
    {"ceil", " ceil ceilf ", FORM_TWIN, .expansion = expand_ceil},
    {"round", " round roundf ", FORM_TWIN, .expansion = expand_round},
    {"lround", " lround lroundf ", FORM_TWIN, .expansion = expand_round},
    {"llround", " llround llroundf ", FORM_TWIN, .expansion = expand_round},
    {"rint", " rint rintf ", FORM_TWIN, .expansion = expand_rint},
    {"lrint", " lrint lrintf ", FORM_TWIN, .expansion = expand_rint},
    {"llrint", " llrint llrintf ", FORM_TWIN, .expansion = expand_rint},
    {"nearbyint", " nearbyint nearbyintf ", FORM_TWIN, .expansion = expand_rint},
};

static bool is_real(LLVMValueRef value)
{
    return LLVMTypeOf(value) == LLVMFloatType() || LLVMTypeOf(value) == LLVMDoubleType();
}

/* A program may have a function of its own with such a name, and another type. */
static bool has_libm_type(LLVMValueRef call, const struct builtin *builtin)
{
    const bool is_binary = builtin->expansion == expand_copysign ||
                           builtin->expansion == expand_fmin || builtin->expansion == expand_fmax;
    if (LLVMGetNumArgOperands(call) != (is_binary ? 2 : 1))
        return false;
    LLVMValueRef a = LLVMGetOperand(call, 0);
    LLVMTypeRef result = builtin->intrinsic[0] == 'l' ? LLVMInt64Type() : LLVMTypeOf(a);
    return is_real(a) && LLVMTypeOf(call) == result &&
           LLVMTypeOf(LLVMGetOperand(call, is_binary)) == LLVMTypeOf(a);
}

static bool lists(const char *list, const char *name)
{
    for (const char *at = list; list && *name && (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return true;
    return false;
}

static bool is_intrinsic_named(const char *name, const char *stem)
{
    const size_t length = strlen(stem);
    name += strlen("llvm.");
    return strncmp(name, stem, length) == 0 && (!name[length] || name[length] == '.');
}

static const struct builtin *find_builtin(LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    if (!callee || !LLVMIsDeclaration(callee))
        return NULL;
    const char *name = ir_name(callee);
    const bool is_intrinsic = LLVMIsAIntrinsicInst(call);
    for (const struct builtin *builtin = builtins; builtin < builtins + LENGTH(builtins); builtin++)
        if (is_intrinsic ? is_intrinsic_named(name, builtin->intrinsic)
                         : lists(builtin->functions, name) && has_libm_type(call, builtin))
            return builtin;
    return NULL;
}

static bool follow_checked(struct shadows *shadows, LLVMValueRef call,
                           const struct builtin *builtin)
{
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1), overflow;
    shadow_set_part(shadows, call, 0,
                    arithmetic_emit_binary(shadows, builtin->detail, 0, a, b,
                                           shadow_emit_part(shadows, call, 0)));
    if (shadow_width(shadows, a) <= 64) {
        overflow = arithmetic_emit_binary(shadows, builtin->op, builtin->detail, a, b,
                                          shadow_emit_part(shadows, call, 1));
    } else {
        LLVMValueRef expansion = expand_overflow(shadows->emitter, call, builtin->detail,
                                                 builtin->op == COMPOUND_SIGNED_OVERFLOW);
        if (!expansion)
            return false;
        overflow = arithmetic_follow(shadows, expansion, call);
    }
    shadow_set_part(shadows, call, 1, overflow);
    return true;
}

/* NULL if the builtin cannot be followed for these operands. */
static LLVMValueRef emit_shadow(struct shadows *shadows, LLVMValueRef call,
                                const struct builtin *builtin)
{
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    if ((builtin->op >= OP_COUNT || builtin->form == FORM_TWIN) && shadow_width(shadows, a) > 64)
        return NULL;
    switch (builtin->form) {
    case FORM_IDENTITY:
        return shadow_of(shadows, a);
    case FORM_UNARY:
        return arithmetic_emit_unary(shadows, builtin->op, 0, a, call);
    case FORM_BINARY:
        return arithmetic_emit_binary(shadows, builtin->op, 0, a, b, call);
    case FORM_FUNNEL:
        return a == b ? arithmetic_emit_binary(shadows, builtin->op, 0, a, LLVMGetOperand(call, 2),
                                               call)
                      : NULL;
    default:
        return arithmetic_follow(shadows, builtin->expansion(shadows->emitter, call), call);
    }
}

static bool follow(struct shadows *shadows, LLVMValueRef call, const struct builtin *builtin)
{
    if (builtin->form == FORM_IGNORED || !shadow_reaches(shadows, call))
        return true;
    if (!shadow_is_scalar(shadows, LLVMGetOperand(call, 0)))
        return false;
    emitter_after(shadows->emitter, call);
    if (builtin->form == FORM_CHECKED)
        return follow_checked(shadows, call, builtin);
    LLVMValueRef shadow = emit_shadow(shadows, call, builtin);
    if (shadow)
        shadow_set(shadows, call, shadow);
    return shadow;
}

static bool follow_as_libm(struct shadows *shadows, LLVMValueRef call)
{
    emitter_after(shadows->emitter, call);
    LLVMValueRef shadow = libm_calls_emit(shadows, call);
    if (shadow)
        shadow_set(shadows, call, shadow);
    return shadow;
}

/* Such as its clock, its random numbers, or memory in ways of its own. */
static bool reads_the_machine(LLVMValueRef intrinsic)
{
    return ir_name_starts(intrinsic, "llvm.x86.") || ir_name_starts(intrinsic, "llvm.read") ||
           ir_name_starts(intrinsic, "llvm.masked.");
}

bool builtins_instrument(struct shadows *shadows, LLVMValueRef call)
{
    const struct builtin *builtin = find_builtin(call);
    if (!builtin && !LLVMIsAIntrinsicInst(call))
        return false;
    if ((builtin ? !follow(shadows, call, builtin) : LLVMGetFirstUse(call) != NULL) &&
        !follow_as_libm(shadows, call))
        losses_instrument(shadows, call);
    if (!builtin && ir_name_starts(ir_callee(call), "llvm.stackrestore")) {
        emitter_after(shadows->emitter, call);
        objects_emit_unwinding(shadows->emitter);
    }
    if (!builtin && reads_the_machine(ir_callee(call))) {
        emitter_before(shadows->emitter, call);
        losses_emit_unfollowed(shadows->emitter, call, emit_is_checked(shadows->emitter));
    }
    return true;
}
