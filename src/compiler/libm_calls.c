#include "compiler/libm_calls.h"

#include "compiler/arithmetic.h"
#include "compiler/losses.h"
#include "protocol/libm.h"

static const struct {
    const char *name;
    uint32_t operands;
} functions[LIBM_COUNT] = {
#define X(name, operands) {#name, operands},
    LIBM_FUNCTIONS(X)
#undef X
};

/* What its name ends with; NULL for a type that libm has no functions for. */
static const char *suffix_of(LLVMTypeRef type)
{
    return type == LLVMFloatType()     ? "f"
           : type == LLVMDoubleType()  ? ""
           : type == LLVMX86FP80Type() ? "l"
                                       : NULL;
}

static bool is_call_of(LLVMValueRef call, enum libm_function function)
{
    const uint32_t count = functions[function].operands;
    const bool is_intrinsic = LLVMIsAIntrinsicInst(call);
    const char *name = ir_name(ir_callee(call)) + (is_intrinsic ? strlen("llvm.") : 0);
    const size_t length = strlen(functions[function].name);
    return strncmp(name, functions[function].name, length) == 0 &&
           (is_intrinsic ? name[length] == '.'
                         : strcmp(name + length, suffix_of(LLVMTypeOf(call))) == 0) &&
           LLVMGetNumArgOperands(call) == count &&
           LLVMTypeOf(LLVMGetOperand(call, 0)) == LLVMTypeOf(call) &&
           LLVMTypeOf(LLVMGetOperand(call, count - 1)) == LLVMTypeOf(call);
}

/* No path says what it leaves in errno, so no search past it is complete. */
LLVMValueRef libm_calls_emit(struct shadows *shadows, LLVMValueRef call)
{
    if (!suffix_of(LLVMTypeOf(call)) || !ir_callee(call) || !LLVMIsDeclaration(ir_callee(call)))
        return NULL;
    for (enum libm_function function = 0; function < LIBM_COUNT; function++) {
        if (!is_call_of(call, function))
            continue;
        LLVMValueRef shadow =
            arithmetic_emit_binary(shadows, OP_FCALL, function, LLVMGetOperand(call, 0),
                                   LLVMGetOperand(call, functions[function].operands - 1), call);
        losses_emit_unfollowed(shadows->emitter, call, shadow);
        return shadow;
    }
    return NULL;
}
