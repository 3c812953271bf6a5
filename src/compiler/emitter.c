#include "compiler/emitter.h"

#include "base/hash.h"
#include "compiler/guard.h"

#include <llvm-c/DebugInfo.h>

static const struct {
    const char *name;
    const char *types, *roles; /* It has one or the other. */
} hook_infos[HOOK_COUNT] = {
#define PLAIN(name, result, parameters, types) {HOOK_PREFIX #name, types, NULL},
#define GUARDED(name, result, parameters, roles) {HOOK_PREFIX #name "_gate", NULL, roles},
    HOOKS(PLAIN, GUARDED)
#undef PLAIN
#undef GUARDED
};

static LLVMTypeRef type_of_letter(char letter)
{
    return letter == 'v' ? LLVMVoidType() : letter == 'w' ? LLVMInt32Type() : LLVMInt64Type();
}

static LLVMValueRef declare_hook(struct emitter *emitter, enum hook hook)
{
    const char *types = hook_infos[hook].types;
    LLVMTypeRef parameters[MAX_HOOK_PARAMETERS];
    uint32_t count = 0;
    for (; types[count + 1]; count++)
        parameters[count] = type_of_letter(types[count + 1]);
    LLVMValueRef function =
        LLVMAddFunction(emitter->module, hook_infos[hook].name,
                        LLVMFunctionType(type_of_letter(types[0]), parameters, count, false));
    ir_add_attribute(function, "nounwind");
    return function;
}

static LLVMValueRef element_of(struct emitter *emitter, LLVMValueRef array, LLVMValueRef index)
{
    return LLVMBuildInBoundsGEP2(emitter->builder, LLVMGlobalGetValueType(array), array,
                                 (LLVMValueRef[]){ir_u64(0), index}, 2, "");
}

static LLVMValueRef add_variable(LLVMModuleRef module, const char *name, LLVMValueRef value)
{
    LLVMValueRef variable = LLVMAddGlobal(module, LLVMTypeOf(value), name);
    LLVMSetLinkage(variable, LLVMPrivateLinkage);
    LLVMSetInitializer(variable, value);
    return variable;
}

/* Without an engine, a module counts in room of its own. */
static LLVMValueRef add_counters(LLVMModuleRef module, uint32_t branch_count)
{
    LLVMValueRef room = add_variable(module, "pathsmith.room",
                                     LLVMConstNull(LLVMArrayType(LLVMInt32Type(), branch_count)));
    return add_variable(module, "pathsmith.counters",
                        LLVMConstPointerCast(room, LLVMPointerType(LLVMInt32Type(), 0)));
}

void emitter_init(struct emitter *emitter, LLVMModuleRef module, uint32_t branch_count)
{
    *emitter = (struct emitter){
        .module = module,
        .layout = LLVMGetModuleDataLayout(module),
        .builder = LLVMCreateBuilder(),
        .call_record =
            LLVMAddGlobal(module, LLVMArrayType(LLVMInt64Type(), sizeof(struct call_record) / 8),
                          HOOK_PREFIX "call"),
        .first_branch = add_variable(module, "pathsmith.first_branch", ir_u32(0)),
        .counters = add_counters(module, branch_count),
    };
    LLVMSetThreadLocalMode(emitter->call_record, LLVMInitialExecTLSModel);
    for (enum hook hook = 0; hook < HOOK_COUNT; hook++)
        if (hook_infos[hook].types)
            emitter->hooks[hook] = declare_hook(emitter, hook);
}

void emitter_free(struct emitter *emitter)
{
    LLVMDisposeBuilder(emitter->builder);
    map_free(&emitter->strings);
}

void emitter_before(struct emitter *emitter, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(emitter->builder, instruction);
    LLVMSetCurrentDebugLocation2(emitter->builder, LLVMInstructionGetDebugLoc(instruction));
}

void emitter_after(struct emitter *emitter, LLVMValueRef instruction)
{
    /* The front end gives each invoke a block of its own to return to. */
    LLVMPositionBuilderBefore(emitter->builder,
                              LLVMIsAInvokeInst(instruction)
                                  ? LLVMGetFirstInstruction(LLVMGetNormalDest(instruction))
                                  : LLVMGetNextInstruction(instruction));
    LLVMSetCurrentDebugLocation2(emitter->builder, LLVMInstructionGetDebugLoc(instruction));
}

uint32_t emitter_width(const struct emitter *emitter, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type) <= MAX_WIDTH ? LLVMGetIntTypeWidth(type) : 0;
    case LLVMPointerTypeKind:
    case LLVMDoubleTypeKind:
        return 64;
    case LLVMFloatTypeKind:
        return 32;
    case LLVMX86_FP80TypeKind:
        return LONG_DOUBLE_WIDTH;
    case LLVMVectorTypeKind: /* This is how a struct of two floats is passed. */
        return LLVMGetElementType(type) == LLVMFloatType() &&
                       LLVMSizeOfTypeInBits(emitter->layout, type) == 64
                   ? 64
                   : 0;
    default:
        return 0;
    }
}

LLVMValueRef emit_bits(struct emitter *emitter, LLVMValueRef value)
{
    LLVMTypeRef bits = LLVMIntType(emitter_width(emitter, LLVMTypeOf(value)));
    return ir_is_pointer(value) ? LLVMBuildPtrToInt(emitter->builder, value, bits, "")
                                : LLVMBuildBitCast(emitter->builder, value, bits, "");
}

static LLVMValueRef convert(struct emitter *emitter, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMBuildIntCast2(emitter->builder, emit_bits(emitter, value), type, false, "");
}

/* A value as something that fits a register. Widening it would cost the concrete path an
 * instruction. */
static LLVMValueRef in_register(struct emitter *emitter, LLVMValueRef value)
{
    const uint32_t width = emitter_width(emitter, LLVMTypeOf(value));
    if (ir_is_pointer(value))
        return LLVMIsNull(value) ? ir_u64(0) : value;
    if (width == 8 || width == 16 || width == 32)
        return emit_bits(emitter, value);
    return convert(emitter, value, width < 8 ? LLVMInt8Type() : LLVMInt64Type());
}

static LLVMValueRef emit_guarded(struct emitter *emitter, enum hook hook,
                                 const LLVMValueRef *arguments)
{
    const char *roles = hook_infos[hook].roles;
    if (!guard_can_pass(roles, arguments))
        return ir_u32(0);
    LLVMValueRef operands[MAX_HOOK_PARAMETERS];
    for (uint32_t i = 0; roles[i]; i++)
        operands[i] = in_register(emitter, arguments[i]);
    return guard_emit(emitter->builder, hook_infos[hook].name, roles, operands);
}

LLVMValueRef emit_hook(struct emitter *emitter, enum hook hook, const LLVMValueRef *arguments)
{
    LLVMValueRef function = emitter->hooks[hook];
    if (!function)
        return emit_guarded(emitter, hook, arguments);
    LLVMValueRef converted[MAX_HOOK_PARAMETERS];
    const uint32_t count = LLVMCountParams(function);
    for (uint32_t i = 0; i < count; i++)
        converted[i] = convert(emitter, arguments[i], LLVMTypeOf(LLVMGetParam(function, i)));
    return LLVMBuildCall2(emitter->builder, LLVMGlobalGetValueType(function), function, converted,
                          count, "");
}

LLVMValueRef emit_intrinsic(struct emitter *emitter, const char *name, LLVMValueRef *arguments,
                            uint32_t count)
{
    LLVMTypeRef pointer = LLVMPointerType(LLVMInt8Type(), 0);
    const uint32_t id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(emitter->module, id, &pointer,
                                                         LLVMIntrinsicIsOverloaded(id) ? 1 : 0);
    return LLVMBuildCall2(emitter->builder, LLVMGlobalGetValueType(intrinsic), intrinsic, arguments,
                          count, "");
}

LLVMValueRef emit_field(struct emitter *emitter, size_t offset)
{
    return element_of(emitter, emitter->call_record, ir_u64(offset / 8));
}

LLVMValueRef emit_get(struct emitter *emitter, size_t offset)
{
    return LLVMBuildLoad2(emitter->builder, LLVMInt64Type(), emit_field(emitter, offset), "");
}

void emit_put(struct emitter *emitter, size_t offset, LLVMValueRef value)
{
    LLVMBuildStore(emitter->builder, convert(emitter, value, LLVMInt64Type()),
                   emit_field(emitter, offset));
}

LLVMValueRef emit_is_checked(struct emitter *emitter)
{
    return convert(emitter, emit_get(emitter, FIELD(is_checked)), LLVMInt32Type());
}

LLVMValueRef emitter_string(struct emitter *emitter, const char *text, size_t length)
{
    uint64_t *known = map_insert(&emitter->strings, hash_bytes(text, length));
    if (!*known) {
        char *terminated = memory_new(length + 1, 1);
        if (length)
            memcpy(terminated, text, length);
        *known = ir_key(ir_constant_data(emitter->module, terminated, length + 1));
        free(terminated);
    }
    return (LLVMValueRef)(uintptr_t)*known;
}

LLVMValueRef emitter_add_inline(struct emitter *emitter, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMAddFunction(emitter->module, "pathsmith.inline", type);
    LLVMSetLinkage(function, LLVMPrivateLinkage);
    ir_add_attribute(function, "alwaysinline");
    ir_add_attribute(function, "nounwind");
    return function;
}

/* The linker sorts this section ahead of the program's own constructors, and of the runtime's. */
void emitter_add_constructor(struct emitter *emitter)
{
    LLVMValueRef constructor = LLVMAddFunction(emitter->module, "pathsmith.enrol",
                                               LLVMFunctionType(LLVMVoidType(), NULL, 0, false));
    LLVMSetLinkage(constructor, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(emitter->builder, LLVMAppendBasicBlock(constructor, ""));
    LLVMSetCurrentDebugLocation2(emitter->builder, NULL);
    LLVMPositionBuilderBefore(emitter->builder, LLVMBuildRetVoid(emitter->builder));

    LLVMValueRef entry = LLVMAddGlobal(emitter->module, LLVMTypeOf(constructor), "pathsmith.init");
    LLVMSetLinkage(entry, LLVMInternalLinkage);
    LLVMSetInitializer(entry, constructor);
    LLVMSetSection(entry, ".init_array.00002");
    LLVMSetAlignment(entry, 8);
}

void emit_enrolment(struct emitter *emitter, const void *map, size_t size)
{
    emitter_add_constructor(emitter);
    LLVMValueRef data = ir_constant_data(emitter->module, map, size);
    LLVMValueRef first = EMIT(emitter, enrol, data);
    LLVMBuildStore(emitter->builder, first, emitter->first_branch);
    EMIT(emitter, place_counters, data, first, emitter->counters);
}
