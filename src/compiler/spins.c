#include "compiler/spins.h"

enum { MAX_BLOCKS = 8 }; /* Of such a loop. */

/* True if it can neither end the run nor the loop. */
static bool is_harmless(LLVMValueRef instruction)
{
    const LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMStore) {
        LLVMValueRef address = LLVMGetOperand(instruction, opcode == LLVMStore);
        return LLVMIsAAllocaInst(address) || LLVMIsAGlobalVariable(address);
    }
    if (opcode == LLVMBr)
        return !LLVMIsConditional(instruction);
    return LLVMIsADbgInfoIntrinsic(instruction) || LLVMIsACastInst(instruction) ||
           opcode == LLVMPHI || opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
           (opcode >= LLVMShl && opcode <= LLVMXor);
}

/* The block that is sure to come next, or NULL. */
static LLVMBasicBlockRef harmless_successor(LLVMBasicBlockRef block)
{
    EACH_INSTRUCTION(instruction, block)
        if (!is_harmless(instruction))
            return NULL;
    return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), 0);
}

static bool spins(LLVMBasicBlockRef start)
{
    LLVMBasicBlockRef block = harmless_successor(start);
    for (uint32_t i = 0; block && block != start && i < MAX_BLOCKS; i++)
        block = harmless_successor(block);
    return block == start;
}

void spins_instrument(struct emitter *emitter, LLVMValueRef function)
{
    EACH_BLOCK(block, function) {
        if (!spins(block))
            continue;
        emitter_before(emitter, LLVMGetBasicBlockTerminator(block));
        EMIT(emitter, spin, NULL);
    }
}
