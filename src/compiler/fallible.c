#include "compiler/fallible.h"

#include "compiler/redirect.h"
#include "protocol/failures.h"

/* False if the call is not of libc's function, whatever its name. */
static bool has_argument(LLVMValueRef call, uint32_t index)
{
    LLVMValueRef argument =
        index < LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, index) : NULL;
    return argument && (ir_is_pointer(argument) ||
                        LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMIntegerTypeKind);
}

static bool is_one_string(LLVMValueRef format)
{
    size_t length;
    LLVMValueRef object = ir_base_object(format);
    LLVMValueRef text = ir_name_starts(object, ".str") ? LLVMGetInitializer(object) : NULL;
    return text && LLVMIsAConstantDataArray(text) && LLVMIsConstantString(text) &&
           strcmp(LLVMGetAsString(text, &length), "%s") == 0;
}

/* What the call prints nothing for, if it is empty; NULL if it has no such argument. */
static LLVMValueRef text_of(LLVMValueRef call, enum fallible function)
{
    uint32_t index = (uint32_t)fallible_text_argument(function);
    if (!has_argument(call, index))
        return NULL;
    index += is_one_string(LLVMGetOperand(call, index)) && has_argument(call, index + 1);
    return LLVMGetOperand(call, index);
}

static void instrument_call(struct emitter *emitter, LLVMValueRef call, enum fallible function)
{
    const struct fallible_info *info = fallible_info(function);
    const uint32_t handle = info->handle == ON_DESCRIPTOR ? 0 : info->handle;
    LLVMValueRef callee = LLVMGetCalledValue(call), size = ir_u64(1);
    if (handle < FALLIBLE_ARGUMENTS && !has_argument(call, handle))
        return;
    emitter_before(emitter, call);
    for (uint32_t i = 0; i < FALLIBLE_ARGUMENTS; i++)
        if (info->sizes >> i & 1 && has_argument(call, i))
            size = LLVMBuildMul(emitter->builder, size,
                                LLVMBuildIntCast2(emitter->builder,
                                                  emit_bits(emitter, LLVMGetOperand(call, i)),
                                                  LLVMInt64Type(), false, ""),
                                "");
    if (text_of(call, function))
        size = text_of(call, function);
    LLVMValueRef chosen =
        EMIT(emitter, choose_callee, ir_u32(function), callee,
             handle < FALLIBLE_ARGUMENTS ? LLVMGetOperand(call, handle) : ir_u64(0), size);
    ir_set_callee(call, LLVMBuildIntToPtr(emitter->builder, chosen, LLVMTypeOf(callee), ""));
}

static void list_calls(LLVMValueRef value, value_array *calls)
{
    EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (ir_opcode(user) == LLVMBitCast)
            list_calls(user, calls);
        else if (ir_is_call(user) &&
                 LLVMGetOperandUse(user, (uint32_t)LLVMGetNumOperands(user) - 1) == use)
            ARRAY_PUSH(*calls, user);
    }
}

static void instrument_calls(struct emitter *emitter, const char *prefix, enum fallible function)
{
    char *name = memory_format("%s%s", prefix, fallible_info(function)->name);
    LLVMValueRef callee = LLVMGetNamedFunction(emitter->module, name);
    value_array calls = {0};
    if (callee && LLVMIsDeclaration(callee))
        list_calls(callee, &calls);
    ARRAY_EACH(call, calls)
        instrument_call(emitter, *call, function);
    ARRAY_FREE(calls);
    free(name);
}

void fallible_instrument(struct emitter *emitter)
{
    for (enum fallible function = 0; function < FALLIBLE_COUNT; function++) {
        if (fallible_info(function)->kind == FAILURE_alloc)
            continue;
        instrument_calls(emitter, "", function);
        instrument_calls(emitter, REDIRECT_PREFIX, function);
    }
}
