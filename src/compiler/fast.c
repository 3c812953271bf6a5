/* An optimiser takes a fault for something that cannot happen, and removes it. So the passes are
 * few: none that removes a store, a loop or a recursion, or that reasons from a branch. They still
 * give most of what -O2 would, since counters keep loops from being vectorised anyway. */
#include "compiler/fast.h"

#include "compiler/bodies.h"
#include "compiler/counters.h"
#include "compiler/equalities.h"
#include "compiler/faults.h"
#include "compiler/objects.h"
#include "compiler/spins.h"

#include <llvm/Config/llvm-config.h>

static const char inlining[] = "cgscc(inline,function(mem2reg))";
#if LLVM_VERSION_MAJOR < 18
#define COMBINING "instcombine"
#else /* By its plain name, it fails where a second round would find more. */
#define COMBINING "instcombine<no-verify-fixpoint>"
#endif
static const char simplifying[] =
    "function(early-cse<memssa>,simplifycfg," COMBINING ",loop-mssa(licm),simplifycfg)";

/* One instruction in libc serves many calls, whose faults must be told apart. */
static bool leaves_module(LLVMValueRef instruction)
{
    if (LLVMIsAMemIntrinsic(instruction))
        return !LLVMIsAConstantInt(LLVMGetOperand(instruction, 2));
    LLVMValueRef callee = ir_is_call(instruction) ? ir_callee(instruction) : NULL;
    return callee && LLVMIsDeclaration(callee) && !LLVMIsAIntrinsicInst(instruction);
}

static bool asks_for_its_frame(LLVMValueRef instruction)
{
    LLVMValueRef callee = LLVMIsAIntrinsicInst(instruction) ? ir_callee(instruction) : NULL;
    return callee && (ir_name_starts(callee, "llvm.returnaddress") ||
                      ir_name_starts(callee, "llvm.frameaddress"));
}

void fast_instrument(struct emitter *emitter, struct sites *sites, LLVMValueRef function)
{
    /* Without optimisation the front end forbids inlining everywhere. */
    bool may_be_inlined = !ir_has_attribute(function, "optnone");
    objects_add_redzones(emitter, function);
    spins_instrument(emitter, function);
    value_array returns = {0};
    EACH_BLOCK(block, function) {
        EACH_INSTRUCTION(instruction, block) {
            may_be_inlined &= !asks_for_its_frame(instruction);
            if (leaves_module(instruction)) {
                emitter_before(emitter, instruction);
                emit_put(emitter, FIELD(last_call), ir_u64(LLVMGetDebugLocLine(instruction)));
            }
            if (LLVMIsAReturnInst(instruction) &&
                !ir_is_tail_call(LLVMGetPreviousInstruction(instruction)))
                ARRAY_PUSH(returns, instruction);
        }
    }
    equalities_instrument_fast(emitter, function);
    counters_instrument(emitter, sites, function);
    emitter_before(emitter, ir_first_statement(function));
    objects_fill_redzones(emitter, function);
    ARRAY_EACH(each, returns) {
        emitter_before(emitter, *each);
        objects_check_redzones(emitter, function);
    }
    ARRAY_FREE(returns);
    ir_add_attribute(function, "null_pointer_is_valid");
    ir_mark(function, "no-builtins"); /* Or printf would become puts, and miss its wrapper. */
    if (may_be_inlined)
        ir_remove_attribute(function, "noinline");
}

void fast_optimise(LLVMModuleRef module)
{
    static const char spared[] = "pathsmith-spared";
    EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function) && !bodies_is_fast(function) &&
            !ir_has_attribute(function, "optnone")) {
            ir_add_attribute(function, "optnone");
            ir_mark(function, spared);
        }
    }
    ir_run_passes(module, inlining);
    EACH_FUNCTION(function, module)
        if (bodies_is_fast(function))
            faults_keep(function);
    ir_run_passes(module, simplifying);
    EACH_FUNCTION(function, module)
        if (ir_is_marked(function, spared))
            ir_remove_attribute(function, "optnone");
}
