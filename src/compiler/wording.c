#include "compiler/wording.h"

#include "protocol/branch_map.h"
#include "protocol/failures.h"

/* Negation. For `if (!p)` clang tests p, and swaps the targets. Their names give that away. */

enum polarity { POLARITY_UNKNOWN, POLARITY_NEGATED, POLARITY_PLAIN };

/* Which successor leads to `block` if nothing is negated, as the right operand of && or ||; or -1.
 */
static int32_t usual_successor(LLVMBasicBlockRef block)
{
    return ir_block_starts(block, "land.lhs.true") || ir_block_starts(block, "land.rhs")  ? 0
           : ir_block_starts(block, "lor.lhs.false") || ir_block_starts(block, "lor.rhs") ? 1
                                                                                          : -1;
}

static enum polarity polarity_if(bool is_negated)
{
    return is_negated ? POLARITY_NEGATED : POLARITY_PLAIN;
}

static enum polarity as_left_operand(LLVMValueRef branch)
{
    for (int32_t i = 0; i < 2; i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(branch, (uint32_t)i);
        if (usual_successor(next) >= 0 &&
            !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(next))))
            return polarity_if(i != usual_successor(next));
    }
    return POLARITY_UNKNOWN;
}

/* Both operands of && go to one place when they are false, and those of || when they are true. */
static enum polarity as_right_operand(LLVMValueRef branch)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
    const int32_t usual = usual_successor(block);
    EACH_USE(use, LLVMBasicBlockAsValue(block)) {
        LLVMValueRef left = LLVMGetUser(use);
        if (usual < 0 || !LLVMIsABranchInst(left) || !LLVMIsConditional(left))
            continue;
        LLVMBasicBlockRef shortcut = LLVMGetSuccessor(left, LLVMGetSuccessor(left, 0) == block);
        for (int32_t i = 0; i < 2; i++)
            if (LLVMGetSuccessor(branch, (uint32_t)i) == shortcut)
                return polarity_if(i == usual);
    }
    return POLARITY_UNKNOWN;
}

/* The two views differ only inside a negated group, whose `!` is not the operand's own. */
static bool is_negated(LLVMValueRef branch)
{
    const enum polarity left = as_left_operand(branch), right = as_right_operand(branch);
    LLVMBasicBlockRef second = LLVMGetSuccessor(branch, 1);
    return left || right
               ? MAX(left, right) == POLARITY_NEGATED
               : ir_block_starts(second, "if.then") || ir_block_starts(second, "cond.true");
}

/* Checks of a call */

enum { MOST_WRAPPERS = 4, MOST_INSTRUCTIONS = 60 };

static bool is_same_place(LLVMValueRef a, LLVMValueRef b)
{
    bool is = LLVMIsAInstruction(a) && !LLVMIsAAllocaInst(a) && !ir_is_call(a) &&
              !LLVMIsAPHINode(a) && ir_opcode(a) == ir_opcode(b) &&
              LLVMGetNumOperands(a) == LLVMGetNumOperands(b);
    for (uint32_t i = 0; is && a != b && i < (uint32_t)LLVMGetNumOperands(a); i++)
        is = is_same_place(LLVMGetOperand(a, i), LLVMGetOperand(b, i));
    return is || a == b;
}

/* NULL at the start of a block that has several ways in. */
static LLVMValueRef instruction_before(LLVMValueRef instruction)
{
    LLVMUseRef way = LLVMGetFirstUse(LLVMBasicBlockAsValue(LLVMGetInstructionParent(instruction)));
    if (LLVMGetPreviousInstruction(instruction))
        return LLVMGetPreviousInstruction(instruction);
    return way && !LLVMGetNextUse(way) ? LLVMIsAInstruction(LLVMGetUser(way)) : NULL;
}

static bool stores_to(LLVMValueRef instruction, LLVMValueRef address)
{
    return LLVMIsAStoreInst(instruction) && is_same_place(LLVMGetOperand(instruction, 1), address);
}

static const struct fallible_info *source_of(LLVMValueRef value, uint32_t wrappers);

/* A function's result may have been stored anywhere in it; any other value, shortly before. */
static const struct fallible_info *source_of_load(LLVMValueRef load, uint32_t wrappers)
{
    LLVMValueRef address = LLVMGetOperand(load, 0), at = load;
    if (ir_name_starts(address, "retval") && wrappers) {
        EACH_USE(use, address) {
            const struct fallible_info *info =
                stores_to(LLVMGetUser(use), address)
                    ? source_of(LLVMGetOperand(LLVMGetUser(use), 0), wrappers - 1)
                    : NULL;
            if (info)
                return info;
        }
    }
    for (uint32_t i = 0; i < MOST_INSTRUCTIONS && (at = instruction_before(at)); i++)
        if (stores_to(at, address))
            return source_of(LLVMGetOperand(at, 0), wrappers);
    return NULL;
}

/* An allocator of another module, or one behind a pointer, is known by its name alone. */
static const struct fallible_info *source_of_call(LLVMValueRef call, uint32_t wrappers)
{
    LLVMValueRef callee = ir_callee(call), called = LLVMGetCalledValue(call);
    const char *name = ir_name(callee                    ? callee
                               : LLVMIsALoadInst(called) ? LLVMGetOperand(called, 0)
                                                         : called);
    for (enum fallible function = 0; function < FALLIBLE_COUNT; function++)
        if (callee && strcmp(name, fallible_info(function)->name) == 0)
            return fallible_info(function);
    if (!callee || LLVMIsDeclaration(callee))
        return ir_is_pointer(call) && (strcasestr(name, "alloc") || strcasestr(name, "strdup"))
                   ? fallible_info(FALLIBLE_malloc)
                   : NULL;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(callee));
    return wrappers && LLVMIsAReturnInst(end) && LLVMGetNumOperands(end) == 1
               ? source_of(LLVMGetOperand(end, 0), wrappers - 1)
               : NULL;
}

/* The function that can fail whose result `value` is, or NULL. */
static const struct fallible_info *source_of(LLVMValueRef value, uint32_t wrappers)
{
    return LLVMIsACastInst(value)   ? source_of(LLVMGetOperand(value, 0), wrappers)
           : LLVMIsALoadInst(value) ? source_of_load(value, wrappers)
           : ir_is_call(value)      ? source_of_call(value, wrappers)
                                    : NULL;
}

/* What is no constant is taken for a count that was asked for. */
static int64_t number_of(LLVMValueRef value)
{
    if (ir_opcode(value) == LLVMIntToPtr)
        return number_of(LLVMGetOperand(value, 0));
    return LLVMIsAConstantInt(value) ? LLVMConstIntGetSExtValue(value) : !LLVMIsNull(value);
}

static bool compares_true(LLVMIntPredicate predicate, int64_t a, int64_t b)
{
    switch (predicate) {
    case LLVMIntEQ:
        return a == b;
    case LLVMIntNE:
        return a != b;
    case LLVMIntSLT:
    case LLVMIntULT:
        return a < b;
    case LLVMIntSLE:
    case LLVMIntULE:
        return a <= b;
    case LLVMIntSGT:
    case LLVMIntUGT:
        return a > b;
    default:
        return a >= b;
    }
}

static uint32_t flags_of_check(LLVMValueRef condition)
{
    bool is_inverted = false;
    for (; ir_opcode(condition) == LLVMXor; is_inverted = !is_inverted)
        condition = LLVMGetOperand(condition, 0);
    for (uint32_t i = 0; LLVMIsAICmpInst(condition) && i < 2; i++) {
        const struct fallible_info *info = source_of(LLVMGetOperand(condition, i), MOST_WRAPPERS);
        if (!info)
            continue;
        int64_t operands[2];
        operands[i] = (int64_t)info->result;
        operands[!i] = number_of(LLVMGetOperand(condition, !i));
        const bool holds = compares_true(LLVMGetICmpPredicate(condition), operands[0], operands[1]);
        return (holds != is_inverted ? WORDING_FIRST_FAILS : WORDING_SECOND_FAILS) |
               (info->kind == FAILURE_alloc ? 0 : WORDING_OF_IO);
    }
    return 0;
}

uint32_t wording_flags(const struct site *site)
{
    const bool is_branch = LLVMIsABranchInst(site->anchor) && !site->merge;
    return (is_branch && is_negated(site->anchor) ? WORDING_NEGATED : 0) |
           flags_of_check(site_condition(site));
}
