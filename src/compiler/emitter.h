/* Emits calls of the runtime's hooks, and accesses to its globals. */
#pragma once

#include "compiler/ir.h"
#include "protocol/hooks.h"

#include <llvm-c/Target.h>

struct emitter {
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMValueRef hooks[HOOK_COUNT]; /* Of the plain ones. */
    LLVMValueRef call_record;
    LLVMValueRef first_branch; /* The module's, set when it enrols. */
    LLVMValueRef counters;     /* A pointer to the counter of that branch, set then too. */
    struct map strings;
};

void emitter_init(struct emitter *emitter, LLVMModuleRef module, uint32_t branch_count);
void emitter_free(struct emitter *emitter);

/* What is emitted next goes before or after `instruction`, and has its source position. */
void emitter_before(struct emitter *emitter, LLVMValueRef instruction);
void emitter_after(struct emitter *emitter, LLVMValueRef instruction);

/* Arguments of any scalar type are converted to the hook's. A hook that would have nothing to do,
 * because all its shadows are 0, is skipped at run time and gives 0. */
LLVMValueRef emit_hook(struct emitter *emitter, enum hook hook, const LLVMValueRef *arguments);
#define EMIT(emitter, hook, ...) \
    emit_hook(emitter, HOOK_##hook, (LLVMValueRef[MAX_HOOK_PARAMETERS]){__VA_ARGS__})

/* One that is overloaded, if at all, on a pointer to bytes. */
LLVMValueRef emit_intrinsic(struct emitter *emitter, const char *name, LLVMValueRef *arguments,
                            uint32_t count);

/* The width of a scalar in bits; 0 if values of the type have no shadow. */
uint32_t emitter_width(const struct emitter *emitter, LLVMTypeRef type);
/* The bits of a scalar, as an integer of its own width. */
LLVMValueRef emit_bits(struct emitter *emitter, LLVMValueRef value);

/* Read and write the field at `offset` in this thread's call record. */
#define FIELD(name) offsetof(struct call_record, name)
LLVMValueRef emit_field(struct emitter *emitter, size_t offset); /* Its address. */
LLVMValueRef emit_get(struct emitter *emitter, size_t offset);
void emit_put(struct emitter *emitter, size_t offset, LLVMValueRef value);

/* The flag that guards the hooks of completeness. */
LLVMValueRef emit_is_checked(struct emitter *emitter);

LLVMValueRef emitter_string(struct emitter *emitter, const char *text, size_t length);
/* A new function of the module that will be inlined into its callers, and then dropped. */
LLVMValueRef emitter_add_inline(struct emitter *emitter, LLVMTypeRef type);
/* Adds a constructor that enrols the module with its branch map. */
void emit_enrolment(struct emitter *emitter, const void *map, size_t size);
/* Adds a constructor that runs before the program's own, and puts the builder into it. */
void emitter_add_constructor(struct emitter *emitter);
