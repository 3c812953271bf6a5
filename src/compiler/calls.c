#include "compiler/calls.h"

#include "compiler/equalities.h"
#include "compiler/exits.h"
#include "compiler/extents.h"
#include "compiler/externals.h"
#include "compiler/libm_calls.h"
#include "compiler/losses.h"
#include "compiler/objects.h"

enum { VA_LIST_WORDS = 4 };

static size_t argument_field(uint32_t index)
{
    return FIELD(arguments) + index * sizeof(uint64_t);
}

/* An older clang returns 128 bits as two parts. The runtime serves both. */
static size_t result_field(LLVMValueRef value, uint32_t part)
{
    return FIELD(results) + (LLVMTypeOf(value) == LLVMInt128Type() ? 2 : part) * sizeof(uint64_t);
}

/* The size of the struct that an attribute passes in memory; 0 if there is no attribute. */
static uint64_t size_in_memory(const struct emitter *emitter, LLVMAttributeRef byval)
{
    return byval ? LLVMABISizeOfType(emitter->layout, LLVMGetTypeAttributeValue(byval)) : 0;
}

static uint64_t argument_size_in_memory(const struct emitter *emitter, LLVMValueRef call,
                                        uint32_t index)
{
    return size_in_memory(
        emitter, LLVMGetCallSiteEnumAttribute(call, index + 1, ir_attribute_kind("byval")));
}

/* Whether the record's field `name` names `function`. */
static LLVMValueRef emit_names(struct emitter *emitter, size_t name, LLVMValueRef function)
{
    return LLVMBuildICmp(emitter->builder, LLVMIntEQ, emit_get(emitter, name),
                         emit_bits(emitter, function), "");
}

static LLVMValueRef emit_if(struct emitter *emitter, LLVMValueRef valid, LLVMValueRef word)
{
    return LLVMBuildSelect(emitter->builder, valid, word, ir_u64(0), "");
}

static LLVMValueRef emit_shadow_if(struct emitter *emitter, LLVMValueRef valid, size_t field)
{
    LLVMValueRef word = emit_if(emitter, valid, emit_get(emitter, field));
    return LLVMBuildTrunc(emitter->builder, word, LLVMInt32Type(), "");
}

/* A va_list of our own shows the runtime where the unnamed arguments lie. */
static void emit_variadic_entry(struct shadows *shadows, LLVMValueRef valid)
{
    struct emitter *emitter = shadows->emitter;
    LLVMTypeRef pointer = LLVMPointerType(LLVMInt8Type(), 0);
    LLVMValueRef list = LLVMBuildPointerCast(
        emitter->builder,
        LLVMBuildAlloca(emitter->builder, LLVMArrayType(LLVMInt64Type(), VA_LIST_WORDS), ""),
        pointer, "");
    emit_intrinsic(emitter, "llvm.va_start", &list, 1);
    EMIT(emitter, variadic, emit_if(emitter, valid, emit_bits(emitter, list)),
         ir_u32(LLVMCountParams(shadows->function)));
}

void calls_instrument_entry(struct shadows *shadows)
{
    struct emitter *emitter = shadows->emitter;
    LLVMValueRef function = shadows->function;
    LLVMValueRef valid = emit_names(emitter, FIELD(callee), function);
    shadows->has_known_caller = valid;
    shadows->outer_callee =
        LLVMBuildSelect(emitter->builder, valid, ir_u64(0), emit_get(emitter, FIELD(callee)), "");
    emit_put(emitter, FIELD(callee), ir_u64(0));
    for (uint32_t i = 0; i < MIN(LLVMCountParams(function), MAX_ARGUMENTS); i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        const uint64_t size = size_in_memory(
            emitter, LLVMGetEnumAttributeAtIndex(function, i + 1, ir_attribute_kind("byval")));
        if (size)
            EMIT(emitter, copy, parameter,
                 emit_if(emitter, valid, emit_get(emitter, argument_field(i))), ir_u64(size),
                 ir_u32(0), ir_u32(0), ir_u32(0));
        else if (shadow_parts(shadows, LLVMTypeOf(parameter)) == 1)
            shadow_set(shadows, parameter, emit_shadow_if(emitter, valid, argument_field(i)));
    }
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
        emit_variadic_entry(shadows, valid);
}

static uint32_t passing_of(const struct emitter *emitter, LLVMValueRef call, uint32_t index)
{
    const uint64_t size = argument_size_in_memory(emitter, call, index);
    if (size)
        return (uint32_t)size << PASSING_BITS | PASSED_MEMORY;
    switch (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, index)))) {
    case LLVMIntegerTypeKind:
    case LLVMPointerTypeKind:
        return PASSED_INTEGER;
    case LLVMX86_FP80TypeKind:
        return PASSED_LONG_DOUBLE;
    default:
        return PASSED_FLOAT;
    }
}

/* Where the callee finds the shadows of a struct that is passed in memory. One that the input picks
 * from an array is looked up into a copy first. */
static LLVMValueRef emit_struct_argument(struct shadows *shadows, LLVMValueRef address,
                                         uint32_t size)
{
    struct emitter *emitter = shadows->emitter;
    if (shadow_of(shadows, address) == ir_u32(0))
        return address;
    LLVMBuilderRef at_entry = LLVMCreateBuilder();
    LLVMPositionBuilderBefore(at_entry,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(shadows->function)));
    LLVMValueRef copy = LLVMBuildAlloca(at_entry, LLVMArrayType(LLVMInt8Type(), size), "");
    LLVMDisposeBuilder(at_entry);
    LLVMBuildMemCpy(emitter->builder, copy, 1, address, 1, ir_u64(size));
    EMIT(emitter, copy, copy, address, ir_u64(size), ir_u32(0), shadow_of(shadows, address),
         ir_u32(0));
    return copy;
}

static void emit_arguments(struct shadows *shadows, LLVMValueRef call, uint32_t count)
{
    struct emitter *emitter = shadows->emitter;
    uint32_t passing[1 + MAX_ARGUMENTS] = {count};
    for (uint32_t i = 0; i < count; i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        passing[1 + i] = passing_of(emitter, call, i);
        const uint32_t size = passing[1 + i] >> PASSING_BITS;
        emit_put(emitter, argument_field(i),
                 size ? emit_struct_argument(shadows, argument, size)
                      : shadow_of(shadows, argument));
    }
    if (LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)))
        emit_put(emitter, FIELD(passing),
                 emitter_string(emitter, (const char *)passing, (1 + count) * sizeof *passing));
    emit_put(emitter, FIELD(callee), LLVMGetCalledValue(call));
}

/* The callee may turn out to have no instrumentation. Then what it was given is lost. */
static void emit_escape(struct shadows *shadows, LLVMValueRef call, uint32_t count,
                        const struct external *external, bool is_followed)
{
    struct emitter *emitter = shadows->emitter;
    LLVMValueRef pointers[] = {ir_u64(0), ir_u64(0)};
    uint32_t scalars = external ? CALLEE_IS_KNOWN : 0, pointer_count = 0;
    const bool consumes =
        is_followed ||
        (external && (external->kind == EXTERNAL_OUTPUT || external->kind == EXTERNAL_ENDING));
    for (uint32_t i = 0; i < count && !consumes; i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (!ir_is_pointer(argument))
            scalars |= (uint32_t)(shadow_of(shadows, argument) != ir_u32(0)) << i;
        else if (pointer_count < LENGTH(pointers) && !ir_is_literal(argument))
            pointers[pointer_count++] = argument;
    }
    const char *callee = ir_callee(call) ? ir_name(ir_callee(call)) : "an indirect call";
    if (strncmp(callee, "_Z", 2) == 0)
        scalars |= CALLEE_IS_CXX;
    if (!external && equalities_may_be_checksum(call))
        emit_put(emitter, FIELD(foreign_result), call);
    LLVMValueRef unclaimed =
        LLVMBuildTrunc(emitter->builder, emit_get(emitter, FIELD(callee)), LLVMInt32Type(), "");
    EMIT(emitter, escaped, unclaimed, losses_place(emitter, call, callee),
         ir_u32(LLVMGetDebugLocLine(call)), ir_u32(scalars), pointers[0], pointers[1]);
}

/* When setjmp returns again, the record still has the arguments of longjmp. */
static void take_jump_value(struct shadows *shadows, LLVMValueRef call)
{
    struct emitter *emitter = shadows->emitter;
    LLVMValueRef is_second = LLVMBuildIsNotNull(emitter->builder, call, "");
    shadow_set(shadows, call, emit_shadow_if(emitter, is_second, argument_field(1)));
}

static void take_result(struct shadows *shadows, LLVMValueRef call)
{
    struct emitter *emitter = shadows->emitter;
    LLVMValueRef valid = emit_names(emitter, FIELD(returner), LLVMGetCalledValue(call));
    for (uint32_t part = 0; part < shadow_parts(shadows, LLVMTypeOf(call)); part++)
        shadow_set_part(shadows, call, part,
                        emit_shadow_if(emitter, valid, result_field(call, part)));
}

/* A function of that name may be the program's own, and then gives a shadow itself. */
static bool take_libm_result(struct shadows *shadows, LLVMValueRef call)
{
    LLVMBuilderRef builder = shadows->emitter->builder;
    LLVMValueRef given = shadow_of(shadows, call), made = libm_calls_emit(shadows, call);
    if (made)
        shadow_set(shadows, call,
                   LLVMBuildSelect(builder, LLVMBuildIsNull(builder, given, ""), made, given, ""));
    return made;
}

/* Models claim the record themselves. A definition may be replaced by the linker, or be one of
 * those that an annotation leaves uninstrumented. */
static bool may_escape(const struct emitter *emitter, LLVMValueRef callee)
{
    if (!callee || LLVMIsDeclaration(callee))
        return !callee || !ir_name_starts(callee, HOOK_PREFIX);
    return LLVMGetLinkage(callee) == LLVMWeakAnyLinkage || ir_has_attribute(callee, "naked") ||
           LLVMGetNamedGlobal(emitter->module, "llvm.global.annotations");
}

static bool is_setjmp(LLVMValueRef call)
{
    return ir_returns_twice(call) && LLVMTypeOf(call) == LLVMInt32Type() &&
           strstr(ir_name(ir_callee(call)), "setjmp");
}

/* All such calls of a function share one block to return to. */
static bool only_throws(LLVMValueRef call)
{
    return LLVMIsAInvokeInst(call) && ir_block_starts(LLVMGetNormalDest(call), "unreachable");
}

void calls_instrument_call(struct shadows *shadows, LLVMValueRef call)
{
    struct emitter *emitter = shadows->emitter;
    LLVMValueRef target = LLVMGetCalledValue(call);
    const struct external *external = externals_find(call);
    if ((external && external->kind == EXTERNAL_INERT) || target == emitter->hooks[HOOK_spin])
        return;
    const uint32_t count = MIN(LLVMGetNumArgOperands(call), MAX_ARGUMENTS);
    for (uint32_t i = count; i < LLVMGetNumArgOperands(call); i++)
        losses_instrument_operand(shadows, call, i);
    const bool escapes = may_escape(emitter, ir_callee(call));
    emitter_before(emitter, call);
    EMIT(emitter, jump, shadow_of(shadows, target), target);
    externals_instrument_before(shadows, call, external);
    exits_instrument_call(shadows, call);
    /* After these two, the record does not tell who took the call. */
    if (escapes && (ir_is_tail_call(call) || (ir_returns_twice(call) && !is_setjmp(call))))
        losses_emit_unfollowed(emitter, call, emit_is_checked(emitter));
    losses_emit_line(emitter, call);
    emit_arguments(shadows, call, count);
    if (ir_is_tail_call(call) || only_throws(call))
        return;
    emitter_after(emitter, call);
    if (ir_returns_twice(call))
        objects_emit_unwinding(emitter);
    if (is_setjmp(call))
        take_jump_value(shadows, call);
    else if (LLVMGetFirstUse(call))
        take_result(shadows, call);
    const bool is_libm = take_libm_result(shadows, call);
    if (escapes)
        emit_escape(shadows, call, count, external, is_libm);
    externals_instrument_after(shadows, call, external);
    extents_instrument_call(emitter, call);
}

static bool looks_like_comparator(LLVMValueRef function, LLVMValueRef result)
{
    return LLVMTypeOf(result) == LLVMInt32Type() && LLVMCountParams(function) >= 2 &&
           ir_is_pointer(LLVMGetParam(function, 0)) && ir_is_pointer(LLVMGetParam(function, 1));
}

/* A library that calls a comparator branches on its answer where nobody sees it. */
static void emit_answer(struct shadows *shadows, LLVMValueRef result)
{
    LLVMValueRef shadow = shadow_of(shadows, result);
    if (shadow == ir_u32(0) || !looks_like_comparator(shadows->function, result))
        return;
    EMIT(shadows->emitter, answer,
         LLVMBuildSelect(shadows->emitter->builder, shadows->has_known_caller, ir_u32(0), shadow,
                         ""),
         result);
}

void calls_instrument_return(struct shadows *shadows, LLVMValueRef ret)
{
    if (ir_is_tail_call(LLVMGetPreviousInstruction(ret)))
        return;
    struct emitter *emitter = shadows->emitter;
    emitter_before(emitter, ret);
    objects_instrument_return(shadows);
    emit_put(emitter, FIELD(callee), shadows->outer_callee);
    if (LLVMGetNumOperands(ret) == 0)
        return;
    LLVMValueRef value = LLVMGetOperand(ret, 0);
    if (strcmp(ir_name(shadows->function), "main") == 0)
        externals_emit_shown(shadows, value);
    emit_answer(shadows, value);
    for (uint32_t part = 0; part < shadow_parts(shadows, LLVMTypeOf(value)); part++)
        emit_put(emitter, result_field(value, part), shadow_of_part(shadows, value, part));
    emit_put(emitter, FIELD(returner), shadows->function);
}
