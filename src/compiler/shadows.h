/* The shadows of one function's values, while it is being instrumented. */
#pragma once

#include "compiler/emitter.h"

/* A scalar has one part. A pair, which is how a small struct is returned, has two. */
enum { MAX_PARTS = 2 };

struct shadows {
    struct emitter *emitter;
    LLVMValueRef function;
    LLVMValueRef has_known_caller; /* Whether instrumented code called it. */
    /* The uninstrumented function that called it back, or 0. It goes into the record again on
     * return, so that whoever called that one sees that it was not instrumented. */
    LLVMValueRef outer_callee;
    LLVMValueRef locals_depth; /* For the hook `leave`; NULL if it has no locals in memory. */
    struct map values;
};

/* True of the vectors whose shadow is a bundle. They have no width. */
bool shadow_is_bundled(const struct shadows *shadows, LLVMTypeRef type);

/* How many parts of a value of this type have shadows. */
uint32_t shadow_parts(const struct shadows *shadows, LLVMTypeRef type);
/* Emits a part of a value. */
LLVMValueRef shadow_emit_part(struct shadows *shadows, LLVMValueRef value, uint32_t part);

/* The constant 0 unless one has been set. */
LLVMValueRef shadow_of_part(struct shadows *shadows, LLVMValueRef value, uint32_t part);
void shadow_set_part(struct shadows *shadows, LLVMValueRef value, uint32_t part,
                     LLVMValueRef shadow);

static inline LLVMValueRef shadow_of(struct shadows *shadows, LLVMValueRef value)
{
    return shadow_of_part(shadows, value, 0);
}

static inline void shadow_set(struct shadows *shadows, LLVMValueRef value, LLVMValueRef shadow)
{
    shadow_set_part(shadows, value, 0, shadow);
}

static inline uint32_t shadow_width(const struct shadows *shadows, LLVMValueRef value)
{
    return emitter_width(shadows->emitter, LLVMTypeOf(value));
}

/* True if `value` has a shadow and is one number, which a pair of floats is not. */
bool shadow_is_scalar(const struct shadows *shadows, LLVMValueRef value);
/* True once a shadow has been set, even if it is 0. */
bool shadow_is_known(struct shadows *shadows, LLVMValueRef value);
/* True if an operand of `instruction` can be symbolic. */
bool shadow_reaches(struct shadows *shadows, LLVMValueRef instruction);

/* Emits a concretisation of `value`, if it can be symbolic. */
void shadow_emit_concretisation(struct shadows *shadows, LLVMValueRef value);
