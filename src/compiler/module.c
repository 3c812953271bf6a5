/* Branches are numbered before anything is optimised, so they are the source's own whatever the
 * build asks for. Locals are promoted before shadows are added, so most never touch shadow memory.
 */
#include "compiler/module.h"

#include "compiler/bit_fields.h"
#include "compiler/bodies.h"
#include "compiler/fallible.h"
#include "compiler/fast.h"
#include "compiler/function.h"
#include "compiler/harness.h"
#include "compiler/library.h"
#include "compiler/mapper.h"
#include "compiler/redirect.h"

#include "compiler/globals.h"
#include "protocol/sanitizers.h"
#include <fnmatch.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>

static bool is_skip_annotation(LLVMValueRef entry)
{
    size_t length;
    LLVMValueRef text = LLVMGetInitializer(ir_base_object(LLVMGetOperand(entry, 1)));
    return LLVMIsAConstantDataArray(text) &&
           strcmp(LLVMGetAsString(text, &length), SKIP_ANNOTATION) == 0;
}

/* Such as __ubsan_default_options, which a sanitizer calls before it has set up its memory. */
static bool is_sanitizers_hook(LLVMValueRef function)
{
    return fnmatch("__*san_default_*", ir_name(function), 0) == 0;
}

static value_array functions_to_instrument(LLVMModuleRef module)
{
    struct map skipped = {0};
    LLVMValueRef annotations = LLVMGetNamedGlobal(module, "llvm.global.annotations");
    LLVMValueRef entries = annotations ? LLVMGetInitializer(annotations) : NULL;
    for (uint32_t i = 0; entries && i < (uint32_t)LLVMGetNumOperands(entries); i++) {
        LLVMValueRef entry = LLVMGetOperand(entries, i);
        if (is_skip_annotation(entry))
            map_add(&skipped, ir_key(ir_base_object(LLVMGetOperand(entry, 0))));
    }
    /* The loader calls these, in a static program before there is any thread-local memory. */
    for (LLVMValueRef ifunc = LLVMGetFirstGlobalIFunc(module); ifunc;
         ifunc = LLVMGetNextGlobalIFunc(ifunc))
        map_add(&skipped, ir_key(ir_base_object(LLVMGetGlobalIFuncResolver(ifunc))));
    value_array functions = {0};
    EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function) && !ir_has_attribute(function, "naked") &&
            !is_sanitizers_hook(function) && !map_find(&skipped, ir_key(function)))
            ARRAY_PUSH(functions, function);
    map_free(&skipped);
    return functions;
}

/* A function that was pure now writes the call record and the trace. */
static void forget_purity(LLVMModuleRef module)
{
    static const char *const names[] = {"readnone", "readonly", "argmemonly", "memory",
                                        "speculatable"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        const uint32_t kind = ir_attribute_kind(names[i]);
        EACH_FUNCTION(function, module) {
            if (!kind || LLVMGetIntrinsicID(function))
                continue;
            LLVMRemoveEnumAttributeAtIndex(function, FUNCTION_INDEX, kind);
            EACH_BLOCK(block, function)
                EACH_INSTRUCTION(call, block)
                    if (ir_is_call(call) && !LLVMIsAIntrinsicInst(call))
                        LLVMRemoveCallSiteEnumAttribute(call, FUNCTION_INDEX, kind);
        }
    }
}

static bool calls_setjmp(LLVMValueRef function)
{
    EACH_BLOCK(block, function)
        EACH_INSTRUCTION(instruction, block)
            if (ir_returns_twice(instruction))
                return true;
    return false;
}

/* Unoptimised, a local keeps its latest value across longjmp, and programs have come to rely on
 * that. A volatile store keeps it from being promoted. */
static void keep_locals_in_memory(LLVMValueRef function)
{
    EACH_BLOCK(block, function)
        EACH_INSTRUCTION(store, block)
            if (LLVMIsAStoreInst(store) && LLVMIsAAllocaInst(LLVMGetOperand(store, 1)))
                LLVMSetVolatile(store, true);
}

/* Only a sanitizer's build has them. They would let two locals share a slot, and MemorySanitizer
 * poison a redzone; AddressSanitizer lays out its frames itself. */
static void drop_lifetime_markers(LLVMValueRef function)
{
    EACH_BLOCK(block, function) {
        for (LLVMValueRef each = LLVMGetFirstInstruction(block), next; each; each = next) {
            next = LLVMGetNextInstruction(each);
            LLVMValueRef callee = LLVMIsACallInst(each) ? ir_callee(each) : NULL;
            if (callee && ir_name_starts(callee, "llvm.lifetime."))
                LLVMInstructionEraseFromParent(each);
        }
    }
}

static void prepare_functions(LLVMModuleRef module)
{
    EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function) && !bodies_is_fast(function)) {
            ir_add_attribute(function, "noredzone"); /* Guards push, also where they are inlined. */
            ir_add_attribute(function, "null_pointer_is_valid"); /* Or a write there is dropped. */
        }
        if (!ir_has_attribute(function, "sanitize_address"))
            drop_lifetime_markers(function);
        if (calls_setjmp(function))
            keep_locals_in_memory(function);
    }
}

/* MemorySanitizer would take each guard for a use of its operands, so it checks only the fast
 * bodies. Those stay unoptimised: a local that is promoted has no value to be unsure of. */
static void suit_memory_sanitizer(const value_array *functions, const bodies_array *all)
{
    ARRAY_EACH(function, *functions)
        ir_remove_attribute(*function, "sanitize_memory");
    ARRAY_EACH(bodies, *all) {
        if (ir_has_attribute(bodies->fast, "sanitize_memory") &&
            !ir_has_attribute(bodies->fast, "alwaysinline")) {
            ir_add_attribute(bodies->fast, "optnone");
            ir_add_attribute(bodies->fast, "noinline");
        }
    }
}

/* AddressSanitizer's calls are not there yet, so it is the assembler that renames them. */
static void reroute_address_sanitizer(LLVMModuleRef module)
{
#define X(name, check) ".set __asan_" #name ", " HOOK_PREFIX "asan_" #name "\n"
    static const char aliases[] = ASAN_FUNCTIONS(X);
#undef X
    LLVMAppendModuleInlineAsm(module, aliases, sizeof aliases - 1);
}

/* Without a `twin`, there are no fast bodies. */
static void instrument(LLVMModuleRef module, LLVMModuleRef twin, struct module_settings settings)
{
    value_array globals = globals_list(module, settings.may_drop_data);
    value_array functions = functions_to_instrument(module);
    struct sites sites = {0}, fast_sites = {0};
    byte_array map = {0};
    if (settings.is_cxx)
        library_mark(&functions);
    mapper_run(module, &functions,
               &(struct provenance){settings.identity, &settings.text, &settings.files}, &sites,
               &map);
    bodies_array all = twin ? bodies_duplicate(module, twin, &functions) : (bodies_array){0};
    ARRAY_EACH(bodies, all)
        sites_copy(&fast_sites, bodies->fast, &sites, bodies->traced);
    redirect_to_models(module);
    forget_purity(module);
    prepare_functions(module);
    suit_memory_sanitizer(&functions, &all);
    ARRAY_EACH(function, functions)
        bit_fields_split(*function);
    ir_run_passes(module, "function(mem2reg)");

    struct emitter emitter;
    emitter_init(&emitter, module, 2 * sites.decision_count);
    ARRAY_EACH(function, functions)
        function_instrument(&emitter, &sites, *function);
    ir_run_passes(module, "function(break-crit-edges)");
    ARRAY_EACH(bodies, all)
        fast_instrument(&emitter, &fast_sites, bodies->fast);
    harness_vary_argument_count(&emitter, &all);
    if (functions.count)
        emit_enrolment(&emitter, map.items, map.count);
    globals_register(&emitter, &globals, !settings.has_address_sanitizer);
    fallible_instrument(&emitter);
    emitter_free(&emitter);
    harness_redirect_aborts(module);
    harness_add_main(module);
    bodies_add_entries(module, &all);
    ir_run_passes(module, "always-inline");
    fast_optimise(module);
    ir_run_passes(module, "function(dce,simplifycfg<switch-to-lookup>)");

    ARRAY_FREE(all);
    ARRAY_FREE(globals);
    ARRAY_FREE(map);
    sites_free(&fast_sites);
    sites_free(&sites);
    ARRAY_FREE(functions);
}

static bool verify(LLVMModuleRef module, struct error *err)
{
    char *message = NULL;
    const bool ok = !LLVMVerifyModule(module, LLVMReturnStatusAction, &message) ||
                    FAIL(err, "internal error: the instrumented code is not valid: %s", message);
    LLVMDisposeMessage(message);
    return ok;
}

/* A coroutine is first split into plain functions. NULL if this is no bitcode. */
static LLVMModuleRef read_module(LLVMMemoryBufferRef buffer)
{
    LLVMModuleRef module = NULL;
    if (!LLVMParseBitcode2(buffer, &module) && LLVMGetNamedFunction(module, "llvm.coro.begin"))
        ir_run_passes(module, "default<O0>");
    return module;
}

bool module_instrument(const char *path, struct module_settings settings, struct error *err)
{
    byte_array bitcode = {0};
    if (!file_read(path, &bitcode, err))
        return false;
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange((const char *)bitcode.items,
                                                                       bitcode.count, path, false);
    LLVMModuleRef module = read_module(buffer);
    bool ok = module || FAIL(err, "clang left no bitcode in %s", path);
    if (ok && strncmp(LLVMGetTarget(module), "x86_64", 6) != 0)
        ok = FAIL(err, "cannot instrument code for %s; build for x86-64", LLVMGetTarget(module));
    if (ok) {
        instrument(module, settings.has_fast_bodies ? read_module(buffer) : NULL, settings);
        if (settings.has_address_sanitizer)
            reroute_address_sanitizer(module);
        ok = verify(module, err) &&
             (LLVMWriteBitcodeToFile(module, path) == 0 || FAIL(err, "cannot write %s", path));
    }
    if (module)
        LLVMDisposeModule(module);
    LLVMDisposeMemoryBuffer(buffer);
    ARRAY_FREE(bitcode);
    return ok;
}
