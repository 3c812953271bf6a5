/* LLVM's C API cannot copy a function. So the module is linked with a second reading of itself,
 * made private, of which all is then thrown away but the functions. */
#include "compiler/bodies.h"

#include "protocol/hooks.h"

#include <assert.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>

#define FAST "pathsmith-fast" /* Attributes of the two kinds of body. */
#define TRACED "pathsmith-traced"
#define COPIES "pathsmith.copies"

bool bodies_is_fast(LLVMValueRef function)
{
    return ir_is_marked(function, FAST);
}

/* A label or a directive may define something, which must not be there twice. */
static bool may_define(LLVMValueRef assembly)
{
    char *text = LLVMPrintValueToString(assembly);
    const bool may = strpbrk(strstr(text, "asm "), ":.") != NULL;
    LLVMDisposeMessage(text);
    return may;
}

static bool may_stand_twice(LLVMValueRef function)
{
    EACH_BLOCK(block, function)
        EACH_INSTRUCTION(instruction, block)
            if ((ir_is_call(instruction) || LLVMIsACallBrInst(instruction)) &&
                LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) &&
                may_define(LLVMGetCalledValue(instruction)))
                return false;
    return true;
}

/* True if `use` is the callee of a call in a body of this kind. */
static bool is_call_from(LLVMUseRef use, const char *kind)
{
    LLVMValueRef call = LLVMGetUser(use);
    return ir_is_call(call) &&
           LLVMGetOperandUse(call, (uint32_t)LLVMGetNumOperands(call) - 1) == use &&
           ir_is_marked(ir_function_of(call), kind);
}

bool bodies_is_fast_call(LLVMUseRef use)
{
    return is_call_from(use, FAST);
}

static bool is_local(LLVMValueRef global)
{
    return LLVMGetLinkage(global) == LLVMInternalLinkage ||
           LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

/* An inline function of C++, or a template's. Any module that uses it has an equal one. */
static bool is_repeated(LLVMValueRef function)
{
    return LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage;
}

/* The definition that stands for one that is available elsewhere is only ever inlined. */
static bool needs_entry(LLVMValueRef function)
{
    if (!is_local(function) && !is_repeated(function))
        return LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage;
    EACH_USE(use, function)
        if (!is_call_from(use, TRACED) && !LLVMIsABlockAddress(LLVMGetUser(use)))
            return true;
    return false;
}

static bool may_be_replaced(LLVMValueRef function)
{
    return !ir_has_attribute(function, "alwaysinline") && !is_repeated(function) &&
           ir_may_be_replaced(function);
}

static void replace(LLVMValueRef global, LLVMValueRef other)
{
    LLVMReplaceAllUsesWith(global, LLVMConstPointerCast(other, LLVMTypeOf(global)));
}

/* The blocks whose address is taken. */
static value_array list_labels(LLVMValueRef function)
{
    value_array labels = {0};
    EACH_BLOCK(block, function)
        EACH_USE(use, LLVMBasicBlockAsValue(block))
            if (LLVMIsABlockAddress(LLVMGetUser(use)))
                ARRAY_PUSH(labels, LLVMBasicBlockAsValue(block));
    return labels;
}

/* A body keeps its labels, and the calls from bodies of `kind` unless that is NULL. */
static void replace_body(LLVMValueRef body, LLVMValueRef other, const char *kind)
{
    value_array calls = {0}, labels = list_labels(body);
    EACH_USE(use, body)
        if (kind && is_call_from(use, kind))
            ARRAY_PUSH(calls, LLVMGetUser(use));
    replace(body, other);
    ARRAY_EACH(call, calls)
        ir_set_callee(*call, body);
    ARRAY_EACH(label, labels) {
        LLVMValueRef moved = LLVMBlockAddress(other, LLVMValueAsBasicBlock(*label));
        LLVMValueRef own = LLVMBlockAddress(body, LLVMValueAsBasicBlock(*label));
        if (moved != own) /* A newer LLVM knows a label by its block alone. */
            LLVMReplaceAllUsesWith(moved, own);
    }
    ARRAY_FREE(labels);
    ARRAY_FREE(calls);
}

/* Copying */

static bool is_llvms_list(LLVMValueRef global)
{
    return LLVMGetLinkage(global) == LLVMAppendingLinkage;
}

static value_array list_definitions(LLVMModuleRef module)
{
    value_array all = {0};
    EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function))
            ARRAY_PUSH(all, function);
    for (LLVMValueRef each = LLVMGetFirstGlobal(module); each; each = LLVMGetNextGlobal(each))
        if (!LLVMIsDeclaration(each) && !is_llvms_list(each))
            ARRAY_PUSH(all, each);
    for (LLVMValueRef each = LLVMGetFirstGlobalAlias(module); each;
         each = LLVMGetNextGlobalAlias(each))
        ARRAY_PUSH(all, each);
    for (LLVMValueRef each = LLVMGetFirstGlobalIFunc(module); each;
         each = LLVMGetNextGlobalIFunc(each))
        ARRAY_PUSH(all, each);
    return all;
}

/* The linker takes a private definition only if something public leads to it. */
static void publish(LLVMModuleRef module, value_array *definitions)
{
    LLVMTypeRef pointer = LLVMPointerType(LLVMInt8Type(), 0);
    ARRAY_EACH(global, *definitions)
        *global = LLVMConstPointerCast(*global, pointer);
    LLVMValueRef list = LLVMConstArray(pointer, definitions->items, (uint32_t)definitions->count);
    LLVMSetInitializer(LLVMAddGlobal(module, LLVMTypeOf(list), COPIES), list);
}

/* Gives the copy of each of the module's definitions. */
static value_array link_copy(LLVMModuleRef module, LLVMModuleRef copy)
{
    LLVMSetModuleInlineAsm2(copy, "", 0);
    for (LLVMValueRef next, global = LLVMGetFirstGlobal(copy); global; global = next) {
        next = LLVMGetNextGlobal(global);
        if (is_llvms_list(global))
            LLVMDeleteGlobal(global);
    }
    value_array copies = list_definitions(copy);
    ARRAY_EACH(global, copies) {
        LLVMSetLinkage(*global, LLVMInternalLinkage);
        if (LLVMIsAGlobalObject(*global))
            LLVMSetComdat(*global, NULL);
    }
    publish(copy, &copies);
    const bool has_failed = LLVMLinkModules2(module, copy);
    assert(!has_failed);

    LLVMValueRef list = LLVMGetNamedGlobal(module, COPIES);
    for (uint32_t i = 0; i < copies.count; i++) {
        LLVMValueRef item = LLVMGetOperand(LLVMGetInitializer(list), i);
        while (!LLVMIsAGlobalValue(item))
            item = LLVMGetOperand(item, 0);
        copies.items[i] = item;
    }
    LLVMDeleteGlobal(list);
    return copies;
}

/* Adds the variables whose first value leads to `constant`. */
static void find_holders(LLVMValueRef constant, struct map *holders)
{
    EACH_USE(use, constant) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstant(user) && map_add(holders, ir_key(user)))
            find_holders(user, holders);
    }
}

/* A table of computed gotos points into one body, so each has its own. */
static struct map find_label_tables(const bodies_array *all)
{
    struct map tables = {0};
    ARRAY_EACH(bodies, *all) {
        value_array labels = list_labels(bodies->fast);
        ARRAY_EACH(label, labels)
            find_holders(LLVMBlockAddress(bodies->fast, LLVMValueAsBasicBlock(*label)), &tables);
        ARRAY_FREE(labels);
    }
    return tables;
}

/* An alias cannot be deleted, but a private one leaves no trace. */
static void discard(LLVMValueRef copy)
{
    if (LLVMIsAFunction(copy))
        LLVMDeleteFunction(copy);
    else if (LLVMIsAGlobalVariable(copy))
        LLVMDeleteGlobal(copy);
    else if (LLVMIsAGlobalIFunc(copy))
        LLVMEraseGlobalIFunc(copy);
    else
        LLVMSetLinkage(copy, LLVMPrivateLinkage);
}

bodies_array bodies_duplicate(LLVMModuleRef module, LLVMModuleRef twin,
                              const value_array *functions)
{
    bodies_array all = {0};
    ARRAY_EACH(function, *functions)
        if (may_stand_twice(*function))
            ir_mark(*function, TRACED);
    value_array originals = list_definitions(module), copies = link_copy(module, twin);
    for (size_t i = 0; i < originals.count; i++) {
        LLVMValueRef original = originals.items[i], copy = copies.items[i];
        if (!LLVMIsAFunction(original) || !ir_is_marked(original, TRACED))
            continue;
        ARRAY_PUSH(all, (struct bodies){original, copy, needs_entry(original)});
        ir_mark(copy, FAST);
    }
    struct map tables = find_label_tables(&all);
    for (size_t i = 0; i < originals.count; i++) {
        LLVMValueRef original = originals.items[i], copy = copies.items[i];
        if (LLVMIsAFunction(copy) && bodies_is_fast(copy)) {
            replace_body(copy, original, may_be_replaced(original) ? NULL : FAST);
        } else if (!map_find(&tables, ir_key(copy))) {
            if (LLVMIsAFunction(copy))
                replace_body(copy, original, NULL);
            else
                replace(copy, original);
            discard(copy);
        }
    }
    map_free(&tables);
    ARRAY_FREE(copies);
    ARRAY_FREE(originals);
    return all;
}

/* Entries */

static void set_name(LLVMValueRef function, const char *name, const char *suffix)
{
    char *whole = memory_format("%s%s", name, suffix);
    LLVMSetValueName2(function, whole, strlen(whole));
    free(whole);
}

/* It only jumps, so whatever the arguments are, they stay where they were put. */
static void write_entry(LLVMValueRef entry, const struct bodies *bodies)
{
    static const char code[] = "movq " HOOK_PREFIX "is_traced@GOTPCREL(%rip), %r11\n"
                               "cmpb $$0, (%r11)\n"
                               "je ${0:P}\n"
                               "jmp ${1:P}";
    LLVMValueRef targets[] = {bodies->fast, bodies->traced};
    LLVMTypeRef types[] = {LLVMTypeOf(targets[0]), LLVMTypeOf(targets[1])};
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidType(), types, 2, false);
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(entry, ""));
    LLVMBuildCall2(builder, type, ir_assembly(type, code, "X,X"), targets, 2, "");
    LLVMBuildUnreachable(builder);
    LLVMDisposeBuilder(builder);
    ir_add_attribute(entry, "naked");
    ir_add_attribute(entry, "noinline");
}

static void add_entry(LLVMModuleRef module, const struct bodies *bodies, const char *name)
{
    LLVMValueRef traced = bodies->traced;
    LLVMValueRef entry = LLVMAddFunction(module, name, LLVMGlobalGetValueType(traced));
    LLVMSetLinkage(entry, LLVMGetLinkage(traced));
    LLVMSetVisibility(entry, LLVMGetVisibility(traced));
    LLVMSetFunctionCallConv(entry, LLVMGetFunctionCallConv(traced));
    LLVMSetAlignment(entry, LLVMGetAlignment(traced));
    LLVMSetSection(entry, LLVMGetSection(traced));
    LLVMSetComdat(entry, LLVMGetComdat(traced));
    replace_body(traced, entry, may_be_replaced(traced) ? NULL : TRACED);
    write_entry(entry, bodies);
}

void bodies_add_entries(LLVMModuleRef module, const bodies_array *all)
{
    ARRAY_EACH(bodies, *all) {
        char *name = memory_format("%s", ir_name(bodies->traced));
        set_name(bodies->fast, name, ".fast");
        if (bodies->needs_entry) {
            set_name(bodies->traced, name, ".traced");
            add_entry(module, bodies, name);
        }
        if (bodies->needs_entry || is_repeated(bodies->traced))
            LLVMSetLinkage(bodies->traced, LLVMInternalLinkage);
        LLVMSetComdat(bodies->traced, NULL); /* It is called even if the linker drops its entry. */
        free(name);
    }
}
