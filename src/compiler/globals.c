#include "compiler/globals.h"

#include "base/demangle.h"

enum { REDZONE = 16 };

static bool is_variable(LLVMValueRef global)
{
    return LLVMIsAGlobalVariable(global) && !LLVMIsDeclaration(global) && !LLVMGetSection(global) &&
           LLVMGetLinkage(global) != LLVMAppendingLinkage &&
           LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage;
}

/* `int table[];` is an array of one, until the linker finds a longer. */
uint64_t globals_size(const struct emitter *emitter, LLVMValueRef global)
{
    if (!is_variable(global))
        return 0;
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    const bool is_long = LLVMGetTypeKind(type) == LLVMArrayTypeKind && LLVMGetArrayLength(type) > 1;
    const bool is_tentative = LLVMGetLinkage(global) == LLVMCommonLinkage;
    const bool is_weak = LLVMGetLinkage(global) == LLVMWeakAnyLinkage;
    return is_weak || (is_tentative && !is_long) ? 0 : LLVMABISizeOfType(emitter->layout, type);
}

/* A static local is "FUNCTION.NAME", perhaps with a number after it. */
LLVMValueRef globals_name(struct emitter *emitter, LLVMValueRef global)
{
    char *whole = demangle(LLVMGetLinkage(global) == LLVMPrivateLinkage ? "" : ir_name(global));
    const char *name = strchr(whole, '.') ? strchr(whole, '.') + 1 : whole;
    LLVMValueRef text = emitter_string(emitter, name, strcspn(name, "."));
    free(whole);
    return text;
}

static bool mentions_global(LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return !ir_is_literal(constant);
    if (LLVMIsABlockAddress(constant))
        return true;
    for (uint32_t i = 0; i < (uint32_t)LLVMGetNumOperands(constant); i++)
        if (mentions_global(LLVMGetOperand(constant, i)))
            return true;
    return false;
}

static bool may_hold_pointers(LLVMValueRef global)
{
    return !LLVMIsGlobalConstant(global) &&
           ir_type_holds(LLVMGlobalGetValueType(global), LLVMPointerTypeKind);
}

value_array globals_list(LLVMModuleRef module, bool may_be_dropped)
{
    value_array globals = {0};
    for (LLVMValueRef each = LLVMGetFirstGlobal(module); each; each = LLVMGetNextGlobal(each)) {
        if (!is_variable(each) || LLVMIsThreadLocal(each) ||
            LLVMGetLinkage(each) == LLVMPrivateLinkage || ir_is_of_classes(each) ||
            (may_be_dropped && mentions_global(LLVMGetInitializer(each))))
            continue;
        LLVMTypeRef type = LLVMGlobalGetValueType(each);
        if (may_hold_pointers(each) || LLVMGetTypeKind(type) == LLVMArrayTypeKind ||
            LLVMGetTypeKind(type) == LLVMStructTypeKind)
            ARRAY_PUSH(globals, each);
    }
    return globals;
}

static void copy_properties(const struct emitter *emitter, LLVMValueRef to, LLVMValueRef from)
{
    LLVMSetLinkage(to, LLVMGetLinkage(from));
    LLVMSetVisibility(to, LLVMGetVisibility(from));
    LLVMSetGlobalConstant(to, LLVMIsGlobalConstant(from));
    LLVMSetAlignment(
        to, MAX(LLVMGetAlignment(from), LLVMPreferredAlignmentOfGlobal(emitter->layout, from)));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    for (uint32_t i = 0; i < count; i++)
        LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
}

/* Gives the variable that takes its place. */
static LLVMValueRef pad(const struct emitter *emitter, LLVMValueRef global)
{
    LLVMValueRef parts[] = {LLVMGetInitializer(global),
                            LLVMConstNull(LLVMArrayType(LLVMInt8Type(), REDZONE))};
    LLVMValueRef value = LLVMConstStruct(parts, LENGTH(parts), false);
    LLVMValueRef padded = LLVMAddGlobal(emitter->module, LLVMTypeOf(value), "");
    char *name = memory_format("%s", ir_name(global));
    LLVMSetInitializer(padded, value);
    copy_properties(emitter, padded, global);
    LLVMReplaceAllUsesWith(global, LLVMConstPointerCast(padded, LLVMTypeOf(global)));
    LLVMDeleteGlobal(global);
    LLVMSetValueName2(padded, name, strlen(name));
    free(name);
    return padded;
}

/* A struct global_record. */
static LLVMValueRef record_of(struct emitter *emitter, LLVMValueRef global, bool adds_redzone)
{
    LLVMTypeRef pointer = LLVMPointerType(LLVMInt8Type(), 0);
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    const bool is_padded =
        adds_redzone && !ir_may_be_replaced(global) && LLVMGetTypeKind(type) != LLVMPointerTypeKind;
    LLVMValueRef fields[] = {NULL, ir_u64(LLVMABISizeOfType(emitter->layout, type)),
                             LLVMConstPointerCast(globals_name(emitter, global), pointer),
                             ir_u32(is_padded ? REDZONE : 0), ir_u32(may_hold_pointers(global))};
    fields[0] = LLVMConstPointerCast(is_padded ? pad(emitter, global) : global, pointer);
    return LLVMConstStruct(fields, LENGTH(fields), false);
}

void globals_register(struct emitter *emitter, const value_array *globals, bool adds_redzones)
{
    value_array records = {0};
    ARRAY_EACH(global, *globals)
        if (globals_size(emitter, *global) ||
            LLVMGetTypeKind(LLVMGlobalGetValueType(*global)) == LLVMPointerTypeKind)
            ARRAY_PUSH(records, record_of(emitter, *global, adds_redzones));
    if (!records.count)
        return;
    LLVMValueRef all =
        LLVMConstArray(LLVMTypeOf(records.items[0]), records.items, (uint32_t)records.count);
    LLVMValueRef table = LLVMAddGlobal(emitter->module, LLVMTypeOf(all), "pathsmith.globals");
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    LLVMSetInitializer(table, all);
    LLVMSetGlobalConstant(table, true);
    emitter_add_constructor(emitter);
    EMIT(emitter, globals, table, ir_u32(records.count));
    ARRAY_FREE(records);
}
