#include "compiler/harness.h"

#include "protocol/hooks.h"

void harness_add_main(LLVMModuleRef module)
{
    LLVMValueRef test = LLVMGetNamedFunction(module, "LLVMFuzzerTestOneInput");
    if (!test || LLVMIsDeclaration(test) || LLVMGetNamedFunction(module, "main"))
        return;
    LLVMTypeRef types[] = {LLVMInt32Type(), LLVMPointerType(LLVMInt8Type(), 0), LLVMTypeOf(test)};
    LLVMTypeRef driver_type = LLVMFunctionType(LLVMInt32Type(), types, 3, false);
    LLVMValueRef driver = LLVMAddFunction(module, HOOK_PREFIX "fuzzer_main", driver_type);
    LLVMValueRef entry =
        LLVMAddFunction(module, "main", LLVMFunctionType(LLVMInt32Type(), types, 2, false));
    LLVMSetLinkage(entry, LLVMWeakAnyLinkage);

    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(entry, ""));
    LLVMValueRef arguments[] = {LLVMGetParam(entry, 0), LLVMGetParam(entry, 1), test};
    LLVMBuildRet(builder, LLVMBuildCall2(builder, driver_type, driver, arguments, 3, ""));
    LLVMDisposeBuilder(builder);
}

static void ask_for_count(struct emitter *emitter, LLVMValueRef function)
{
    LLVMValueRef given = LLVMCountParams(function) ? LLVMGetParam(function, 0) : NULL;
    if (!given || LLVMTypeOf(given) != LLVMInt32Type())
        return;
    emitter_before(emitter, ir_first_statement(function));
    LLVMValueRef count = EMIT(emitter, argument_count, given);
    LLVMReplaceAllUsesWith(given, count);
    LLVMSetOperand(count, 0, given);
}

void harness_vary_argument_count(struct emitter *emitter, const bodies_array *all)
{
    LLVMValueRef traced = LLVMGetNamedFunction(emitter->module, "main");
    if (traced && !LLVMIsDeclaration(traced))
        ask_for_count(emitter, traced);
    ARRAY_EACH(bodies, *all)
        if (bodies->traced == traced)
            ask_for_count(emitter, bodies->fast);
}

static bool is_verification_task(LLVMModuleRef module)
{
    EACH_FUNCTION(function, module)
        if (ir_name_starts(function, "__VERIFIER_nondet_"))
            return true;
    return false;
}

static LLVMTypeRef hook_type(void)
{
    return LLVMFunctionType(LLVMVoidType(), NULL, 0, false);
}

static void call_before(LLVMModuleRef module, LLVMValueRef instruction, const char *name)
{
    LLVMValueRef hook = LLVMGetNamedFunction(module, name);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMBuildCall2(builder, hook_type(), hook ? hook : LLVMAddFunction(module, name, hook_type()),
                   NULL, 0, "");
    LLVMDisposeBuilder(builder);
}

static void announce_calls(LLVMValueRef caller, LLVMValueRef callee, const char *hook)
{
    EACH_BLOCK(block, caller)
        EACH_INSTRUCTION(call, block)
            if (callee && ir_is_call(call) && ir_callee(call) == callee)
                call_before(LLVMGetGlobalParent(caller), call, hook);
}

/* A program without reach_error may well mark its bugs with abort(), so there only the usual
 * function for assumptions counts. */
void harness_redirect_aborts(LLVMModuleRef module)
{
    if (!is_verification_task(module))
        return;
    LLVMValueRef error = LLVMGetNamedFunction(module, "reach_error");
    LLVMValueRef assume = LLVMGetNamedFunction(module, "assume_abort_if_not");
    LLVMValueRef aborter = LLVMGetNamedFunction(module, "abort");
    EACH_FUNCTION(function, module) {
        announce_calls(function, error, HOOK_PREFIX "task_fails");
        if (error ? function != error : function == assume)
            announce_calls(function, aborter, HOOK_PREFIX "task_aborts");
    }
}
