/* Calls of libc go to weak names of the models, one for each name in libc. A program may bring its
 * own getline or strdup: the module that defines it gives it that name too, so the linker picks the
 * program's. For --wrap, __wrap_read and __real_read get the like names that wrap.c counts on. */
#include "compiler/redirect.h"

#include "compiler/bodies.h"
#include "protocol/models.h"

static const struct model {
    const char *name;
    uint32_t parameters;
    bool only_describes;
} models[] = {
#define ALIAS(name, parameters, model) MODEL(name, parameters)
#define MODEL(name, parameters) {#name, parameters, false},
    ACTING_MODELS(MODEL, ALIAS) SYSTEM_MODELS(MODEL, ALIAS)
#undef MODEL
#define MODEL(name, parameters) {#name, parameters, true},
        DESCRIBING_MODELS(MODEL, ALIAS)
#undef MODEL
#undef ALIAS
};

static bool is_unprototyped(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) && LLVMCountParams(function) == 0 &&
           LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
}

/* The variadic models are all of these two families. */
static bool may_take(const struct model *model, uint32_t arguments)
{
    const bool may_be_variadic = strstr(model->name, "printf") || strstr(model->name, "scanf");
    return may_be_variadic ? arguments >= model->parameters : arguments == model->parameters;
}

/* True if a call of `value`, or of a cast of it, cannot mean the model. */
static bool has_other_call(LLVMValueRef value, const struct model *model)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user) ? has_other_call(user, model)
                                      : ir_is_call(user) && LLVMGetCalledValue(user) == value &&
                                            !may_take(model, LLVMGetNumArgOperands(user)))
            return true;
    }
    return false;
}

static bool fits(LLVMValueRef function, const struct model *model)
{
    return is_unprototyped(function) ? !has_other_call(function, model)
                                     : LLVMCountParams(function) == model->parameters;
}

/* The object goes on naming the function. So the linker still takes it from the same archive, or
 * misses it, as it would without us. */
static void keep_reference(LLVMModuleRef module, LLVMValueRef function)
{
    LLVMValueRef reference = LLVMAddGlobal(module, LLVMTypeOf(function), "pathsmith.reference");
    LLVMSetLinkage(reference, LLVMPrivateLinkage);
    LLVMSetInitializer(reference, function);
    LLVMSetSection(reference, ".data.rel.ro.pathsmith");
}

static void redirect(LLVMModuleRef module, LLVMValueRef function, const char *symbol,
                     const struct model *model)
{
    value_array direct = {0};
    EACH_USE(use, function)
        if (model->only_describes && bodies_is_fast_call(use))
            ARRAY_PUSH(direct, LLVMGetUser(use));
    LLVMReplaceAllUsesWith(function,
                           LLVMAddFunction(module, symbol, LLVMGlobalGetValueType(function)));
    ARRAY_EACH(call, direct)
        ir_set_callee(*call, function);
    ARRAY_FREE(direct);
    keep_reference(module, function);
}

static void stand_in(LLVMModuleRef module, LLVMValueRef function, const char *symbol)
{
    LLVMValueRef alias =
        LLVMAddAlias2(module, LLVMGlobalGetValueType(function), 0, function, symbol);
    LLVMSetLinkage(alias, LLVMGetLinkage(function));
    LLVMSetVisibility(alias, LLVMGetVisibility(function));
}

/* `prefix` is "", or one of those that --wrap gives a meaning. */
static void rename_function(LLVMModuleRef module, const char *prefix, const struct model *model)
{
    char *name = memory_format("%s%s", prefix, model->name);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    free(name);
    if (!function)
        return;
    /* A stub may be weak, and often leaves out the parameters that it has no use for. */
    const bool is_meant =
        strcmp(prefix, "__wrap_") == 0
            ? !LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMInternalLinkage
            : (LLVMGetLinkage(function) == LLVMExternalLinkage ||
               LLVMGetLinkage(function) == LLVMWeakAnyLinkage) &&
                  fits(function, model);
    char *symbol = memory_format("%s" REDIRECT_PREFIX "%s", prefix, model->name);
    if (is_meant && LLVMIsDeclaration(function))
        redirect(module, function, symbol, model);
    else if (is_meant)
        stand_in(module, function, symbol);
    free(symbol);
}

void redirect_to_models(LLVMModuleRef module)
{
    for (const struct model *model = models; model < models + LENGTH(models); model++) {
        rename_function(module, "", model);
        rename_function(module, "__real_", model);
        rename_function(module, "__wrap_", model);
    }
}

bool redirect_has_model(const char *name, uint32_t *parameters)
{
    for (const struct model *model = models; model < models + LENGTH(models); model++) {
        *parameters = model->parameters;
        if (strcmp(model->name, name) == 0)
            return true;
    }
    return false;
}
