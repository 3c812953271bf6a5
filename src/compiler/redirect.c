/* A program may bring its own getline or strdup. The runtime's models are weak symbols, and the
 * module that defines such a function gives it the model's name too, so the linker picks the
 * program's. */
#include "compiler/redirect.h"

#include "protocol/models.h"

static const struct model {
    const char *name, *symbol;
    uint32_t parameters;
    bool is_alias;
} models[] = {
#define MODEL(name, parameters) {#name, MODEL_PREFIX #name, parameters, false},
#define ALIAS(name, parameters, model) {#name, MODEL_PREFIX #model, parameters, true},
    LIBC_MODELS(MODEL, ALIAS)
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

static void redirect(LLVMModuleRef module, LLVMValueRef function, const char *symbol)
{
    LLVMValueRef model = LLVMGetNamedFunction(module, symbol);
    if (!model)
        model = LLVMGetNamedGlobalAlias(module, symbol, strlen(symbol));
    if (!model)
        model = LLVMAddFunction(module, symbol, LLVMGlobalGetValueType(function));
    LLVMReplaceAllUsesWith(function, LLVMConstPointerCast(model, LLVMTypeOf(function)));
    LLVMDeleteFunction(function);
}

static void stand_in(LLVMModuleRef module, LLVMValueRef function, const char *symbol)
{
    LLVMValueRef alias =
        LLVMAddAlias2(module, LLVMGlobalGetValueType(function), 0, function, symbol);
    LLVMSetLinkage(alias, LLVMGetLinkage(function));
    LLVMSetVisibility(alias, LLVMGetVisibility(function));
}

void redirect_to_models(LLVMModuleRef module)
{
    for (const struct model *model = models; model < models + LENGTH(models); model++) {
        LLVMValueRef function = LLVMGetNamedFunction(module, model->name);
        if (!function || LLVMGetLinkage(function) != LLVMExternalLinkage || !fits(function, model))
            continue;
        if (LLVMIsDeclaration(function))
            redirect(module, function, model->symbol);
        else if (!model->is_alias)
            stand_in(module, function, model->symbol);
    }
}

bool redirect_is_sink(LLVMValueRef function)
{
    static const char *const sinks[] = {
#define X(name) #name,
        LIBC_SINKS(X)
#undef X
    };
    const char *name = ir_name(function);
    for (size_t i = 0; i < LENGTH(sinks); i++)
        if (strcmp(name, sinks[i]) == 0)
            return true;
    return false;
}
