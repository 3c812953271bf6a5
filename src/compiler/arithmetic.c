#include "compiler/arithmetic.h"

#include "compiler/equalities.h"
#include "compiler/losses.h"
#include "protocol/libm.h"

/* OP_INPUT is 0, and so marks the opcodes that are missing from these two. */
static const uint8_t binary_ops[] = {
    [LLVMAdd] = OP_ADD,   [LLVMSub] = OP_SUB,   [LLVMMul] = OP_MUL,   [LLVMUDiv] = OP_UDIV,
    [LLVMSDiv] = OP_SDIV, [LLVMURem] = OP_UREM, [LLVMSRem] = OP_SREM, [LLVMShl] = OP_SHL,
    [LLVMLShr] = OP_LSHR, [LLVMAShr] = OP_ASHR, [LLVMAnd] = OP_AND,   [LLVMOr] = OP_OR,
    [LLVMXor] = OP_XOR,   [LLVMFAdd] = OP_FADD, [LLVMFSub] = OP_FSUB, [LLVMFMul] = OP_FMUL,
    [LLVMFDiv] = OP_FDIV,
};

static const uint8_t unary_ops[] = {
    [LLVMTrunc] = OP_EXTRACT,   [LLVMZExt] = OP_ZEXT,    [LLVMSExt] = OP_SEXT,
    [LLVMFPTrunc] = OP_FCAST,   [LLVMFPExt] = OP_FCAST,  [LLVMSIToFP] = OP_SITOF,
    [LLVMUIToFP] = OP_UITOF,    [LLVMFPToSI] = OP_FTOSI, [LLVMFPToUI] = OP_FTOUI,
    [LLVMFNeg] = COMPOUND_FNEG,
};

static const struct {
    uint8_t op;
    bool swapped;
} comparisons[] = {
    [LLVMIntEQ] = {OP_EQ, false},   [LLVMIntNE] = {OP_NE, false},   [LLVMIntULT] = {OP_ULT, false},
    [LLVMIntULE] = {OP_ULE, false}, [LLVMIntUGT] = {OP_ULT, true},  [LLVMIntUGE] = {OP_ULE, true},
    [LLVMIntSLT] = {OP_SLT, false}, [LLVMIntSLE] = {OP_SLE, false}, [LLVMIntSGT] = {OP_SLT, true},
    [LLVMIntSGE] = {OP_SLE, true},
};

bool arithmetic_find(LLVMValueRef instruction, union operation *operation, bool *is_swapped)
{
    const LLVMOpcode opcode = ir_opcode(instruction);
    *is_swapped = opcode == LLVMICmp && comparisons[LLVMGetICmpPredicate(instruction)].swapped;
    operation->detail = opcode == LLVMFCmp ? (uint8_t)LLVMGetFCmpPredicate(instruction) : 0;
    operation->op = opcode == LLVMICmp   ? comparisons[LLVMGetICmpPredicate(instruction)].op
                    : opcode == LLVMFCmp ? OP_FCMP
                    : opcode < LENGTH(binary_ops) && binary_ops[opcode] ? binary_ops[opcode]
                    : opcode < LENGTH(unary_ops)                        ? unary_ops[opcode]
                                                                        : 0;
    return operation->op;
}

static LLVMValueRef code_of(const struct shadows *shadows, uint32_t op, uint32_t detail,
                            LLVMValueRef a, LLVMValueRef result)
{
    const union operation operation = {
        .op = (uint8_t)op,
        .a_width = (uint8_t)shadow_width(shadows, a),
        .width = (uint8_t)shadow_width(shadows, result),
        .detail = (uint8_t)detail,
    };
    return ir_u32(operation.code);
}

/* The shadow of an operand. A concrete one that a hook cannot take whole gets an expression too. */
static LLVMValueRef operand_shadow(struct shadows *shadows, LLVMValueRef value, LLVMValueRef other)
{
    const uint32_t width = shadow_width(shadows, value);
    if (width <= 64)
        return shadow_of(shadows, value);
    LLVMValueRef bits = emit_bits(shadows->emitter, value);
    LLVMValueRef high = LLVMBuildLShr(shadows->emitter->builder, bits,
                                      LLVMConstInt(LLVMTypeOf(bits), 64, false), "");
    return EMIT(shadows->emitter, widen, ir_u32(width), shadow_of(shadows, value),
                shadow_of(shadows, other), value, high);
}

LLVMValueRef arithmetic_emit_unary(struct shadows *shadows, uint32_t op, uint32_t detail,
                                   LLVMValueRef a, LLVMValueRef result)
{
    return EMIT(shadows->emitter, unary, code_of(shadows, op, detail, a, result),
                shadow_of(shadows, a), a, result);
}

LLVMValueRef arithmetic_emit_binary(struct shadows *shadows, uint32_t op, uint32_t detail,
                                    LLVMValueRef a, LLVMValueRef b, LLVMValueRef result)
{
    LLVMValueRef a_shadow = operand_shadow(shadows, a, b);
    LLVMValueRef b_shadow = operand_shadow(shadows, b, a);
    return EMIT(shadows->emitter, binary, code_of(shadows, op, detail, a, result), a_shadow,
                b_shadow, a, b, result);
}

static LLVMValueRef emit_comparison(struct shadows *shadows, LLVMValueRef instruction)
{
    union operation operation;
    bool is_swapped;
    arithmetic_find(instruction, &operation, &is_swapped);
    return arithmetic_emit_binary(shadows, operation.op, operation.detail,
                                  LLVMGetOperand(instruction, is_swapped),
                                  LLVMGetOperand(instruction, !is_swapped), instruction);
}

static LLVMValueRef emit_operator(struct shadows *shadows, LLVMValueRef instruction, uint32_t op)
{
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1);
    if (op >= OP_UDIV && op <= OP_SREM && !LLVMIsAConstant(b)) {
        emitter_before(shadows->emitter, instruction);
        if (shadow_width(shadows, a) > 64)
            losses_emit_unfollowed(shadows->emitter, instruction, shadow_of(shadows, b));
        else
            EMIT(shadows->emitter, divide, code_of(shadows, op, 0, a, instruction),
                 shadow_of(shadows, a), shadow_of(shadows, b), a, b);
        emitter_after(shadows->emitter, instruction);
    }
    return arithmetic_emit_binary(shadows, op, 0, a, b, instruction);
}

/* For casts between pointers, integers and floats that keep the bits. */
static LLVMValueRef emit_reinterpretation(struct shadows *shadows, LLVMValueRef cast)
{
    LLVMValueRef a = LLVMGetOperand(cast, 0);
    const uint32_t from = shadow_width(shadows, a), to = shadow_width(shadows, cast);
    return from == to
               ? shadow_of(shadows, a)
               : arithmetic_emit_unary(shadows, from < to ? OP_ZEXT : OP_EXTRACT, 0, a, cast);
}

/* A choice that is no decision of the source stays open in the expression. */
static LLVMValueRef emit_select(struct shadows *shadows, LLVMValueRef select)
{
    LLVMBuilderRef builder = shadows->emitter->builder;
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    LLVMValueRef yes = LLVMGetOperand(select, 1), no = LLVMGetOperand(select, 2);
    const uint32_t width = shadow_width(shadows, select);
    if (width > 64)
        losses_emit_unfollowed(shadows->emitter, select, shadow_of(shadows, condition));
    if (shadow_of(shadows, condition) == ir_u32(0) || width > 64)
        return arithmetic_emit_chosen(shadows, select);
    LLVMValueRef shape =
        LLVMBuildSelect(builder, condition, ir_u32(width << 1 | 1), ir_u32(width << 1), "");
    return EMIT(shadows->emitter, select, shadow_of(shadows, condition), shadow_of(shadows, yes),
                shadow_of(shadows, no), yes, no, shape);
}

LLVMValueRef arithmetic_emit_chosen(struct shadows *shadows, LLVMValueRef select)
{
    LLVMValueRef yes = shadow_of(shadows, LLVMGetOperand(select, 1));
    LLVMValueRef no = shadow_of(shadows, LLVMGetOperand(select, 2));
    return yes == no
               ? yes
               : LLVMBuildSelect(shadows->emitter->builder, LLVMGetOperand(select, 0), yes, no, "");
}

static bool is_wide_integer(const struct shadows *shadows, LLVMValueRef value)
{
    return shadow_width(shadows, value) > 64 && LLVMTypeOf(value) != LLVMX86FP80Type();
}

static LLVMValueRef emit_conversion(struct shadows *shadows, LLVMValueRef instruction, uint32_t op)
{
    LLVMValueRef a = LLVMGetOperand(instruction, 0);
    if (op == COMPOUND_FNEG && shadow_width(shadows, a) > 64)
        return arithmetic_emit_binary(shadows, OP_FSUB, 0, LLVMConstReal(LLVMTypeOf(a), -0.0), a,
                                      instruction);
    const bool is_wide = is_wide_integer(shadows, a) || is_wide_integer(shadows, instruction);
    return is_wide && op >= OP_FADD ? NULL : arithmetic_emit_unary(shadows, op, 0, a, instruction);
}

/* NULL if it cannot be followed. */
static LLVMValueRef emit_computation(struct shadows *shadows, LLVMValueRef instruction)
{
    const LLVMOpcode opcode = ir_opcode(instruction);
    if (!shadow_is_scalar(shadows, instruction) ||
        !shadow_is_scalar(shadows, LLVMGetOperand(instruction, 0)))
        return NULL;
    if (opcode < LENGTH(binary_ops) && binary_ops[opcode])
        return emit_operator(shadows, instruction, binary_ops[opcode]);
    if (opcode < LENGTH(unary_ops) && unary_ops[opcode])
        return emit_conversion(shadows, instruction, unary_ops[opcode]);
    if (opcode == LLVMFRem)
        return arithmetic_emit_binary(shadows, OP_FCALL, LIBM_fmod, LLVMGetOperand(instruction, 0),
                                      LLVMGetOperand(instruction, 1), instruction);
    if (opcode == LLVMSelect)
        return emit_select(shadows, instruction);
    if (LLVMIsACmpInst(instruction))
        return equalities_emit_shadow(shadows, instruction, emit_comparison(shadows, instruction));
    return LLVMIsACastInst(instruction) ? emit_reinterpretation(shadows, instruction) : NULL;
}

void arithmetic_instrument(struct shadows *shadows, LLVMValueRef instruction)
{
    if (LLVMIsATerminatorInst(instruction) || !shadow_reaches(shadows, instruction))
        return;
    emitter_after(shadows->emitter, instruction);
    LLVMValueRef shadow = emit_computation(shadows, instruction);
    if (shadow)
        shadow_set(shadows, instruction, shadow);
    else
        losses_instrument(shadows, instruction);
}

LLVMValueRef arithmetic_follow(struct shadows *shadows, LLVMValueRef value, LLVMValueRef origin)
{
    if (!LLVMIsAInstruction(value) || value == origin || shadow_is_known(shadows, value) ||
        ir_is_operand(value, origin))
        return shadow_of(shadows, value);
    for (uint32_t i = 0; i < (uint32_t)LLVMGetNumOperands(value); i++)
        arithmetic_follow(shadows, LLVMGetOperand(value, i), origin);
    LLVMValueRef shadow = emit_computation(shadows, value);
    shadow_set(shadows, value, shadow ? shadow : ir_u32(0));
    return shadow_of(shadows, value);
}
