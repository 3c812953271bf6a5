#include "compiler/atomics.h"

#include "compiler/access.h"
#include "compiler/arithmetic.h"

static LLVMValueRef keep_if(LLVMBuilderRef builder, LLVMIntPredicate predicate, LLVMValueRef old,
                            LLVMValueRef operand)
{
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, predicate, old, operand, ""), old,
                           operand, "");
}

/* What the update left in memory. */
static LLVMValueRef build_outcome(LLVMBuilderRef builder, LLVMValueRef update)
{
    LLVMValueRef old = update, operand = LLVMGetOperand(update, 1);
    switch (LLVMGetAtomicRMWBinOp(update)) {
    // clang-format off
    case LLVMAtomicRMWBinOpAdd:  return LLVMBuildAdd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpSub:  return LLVMBuildSub(builder, old, operand, "");
    case LLVMAtomicRMWBinOpAnd:  return LLVMBuildAnd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpNand: return LLVMBuildNot(builder, LLVMBuildAnd(builder, old, operand, ""), "");
    case LLVMAtomicRMWBinOpOr:   return LLVMBuildOr(builder, old, operand, "");
    case LLVMAtomicRMWBinOpXor:  return LLVMBuildXor(builder, old, operand, "");
    case LLVMAtomicRMWBinOpMax:  return keep_if(builder, LLVMIntSGT, old, operand);
    case LLVMAtomicRMWBinOpMin:  return keep_if(builder, LLVMIntSLT, old, operand);
    case LLVMAtomicRMWBinOpUMax: return keep_if(builder, LLVMIntUGT, old, operand);
    case LLVMAtomicRMWBinOpUMin: return keep_if(builder, LLVMIntULT, old, operand);
    case LLVMAtomicRMWBinOpFAdd: return LLVMBuildFAdd(builder, old, operand, "");
    case LLVMAtomicRMWBinOpFSub: return LLVMBuildFSub(builder, old, operand, "");
    default:                     return operand;
        // clang-format on
    }
}

/* Memory no longer has the old value, so no other entry of an array may be taken for it. */
static LLVMValueRef emit_fixed_address(struct shadows *shadows, LLVMValueRef instruction)
{
    LLVMValueRef address = LLVMGetOperand(instruction, 0);
    emitter_after(shadows->emitter, instruction);
    shadow_emit_concretisation(shadows, address);
    return emit_bits(shadows->emitter, address);
}

void atomics_instrument_update(struct shadows *shadows, LLVMValueRef update)
{
    if (!shadow_is_scalar(shadows, update))
        return;
    LLVMValueRef address = emit_fixed_address(shadows, update);
    shadow_set(shadows, update, access_emit_load(shadows, address, update));
    LLVMValueRef outcome = build_outcome(shadows->emitter->builder, update);
    access_emit_store(shadows, address, outcome, arithmetic_follow(shadows, outcome, update));
}

void atomics_instrument_exchange(struct shadows *shadows, LLVMValueRef compare_and_exchange)
{
    LLVMBuilderRef builder = shadows->emitter->builder;
    LLVMValueRef pair = compare_and_exchange, address = emit_fixed_address(shadows, pair);
    LLVMValueRef expected = LLVMGetOperand(pair, 1), wanted = LLVMGetOperand(pair, 2);
    LLVMValueRef old = shadow_emit_part(shadows, pair, 0);
    shadow_set(shadows, old, access_emit_load(shadows, address, old));
    LLVMValueRef is_equal = LLVMBuildICmp(builder, LLVMIntEQ, old, expected, "");
    LLVMValueRef outcome = LLVMBuildSelect(builder, is_equal, wanted, old, "");
    access_emit_store(shadows, address, outcome, arithmetic_follow(shadows, outcome, pair));
    shadow_set_part(shadows, pair, 0, shadow_of(shadows, old));
    shadow_set_part(shadows, pair, 1, shadow_of(shadows, is_equal));
}
