#include "compiler/externals.h"

#include "compiler/arithmetic.h"
#include "compiler/losses.h"
#include "compiler/redirect.h"

/* In double, float and long double. */
#define LIBM(name) " " name " " name "f " name "l"

// clang-format off
static const struct external externals[] = {
    {" __errno_location __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc "
     "__ctype_get_mb_cur_max _ZNSaIcE* _ZNSaIwE* ", EXTERNAL_INERT, "-", NULL},

    {LIBM("sqrt") LIBM("cbrt") LIBM("pow") LIBM("exp") LIBM("exp2") LIBM("log") LIBM("log2")
     LIBM("log10") LIBM("sin") LIBM("cos") LIBM("tan") LIBM("asin") LIBM("acos") LIBM("atan")
     LIBM("atan2") LIBM("sinh") LIBM("cosh") LIBM("tanh") LIBM("hypot") LIBM("fmod") LIBM("ldexp")
     " rand srand random srandom drand48 lrand48 srand48 strerror localeconv nl_langinfo "
     "feof ferror clearerr fileno feof_unlocked ferror_unlocked rewind setlinebuf "
     "flockfile funlockfile isatty dup dup2 atexit __cxa_atexit getpagesize mbsinit "
     "sigemptyset sigfillset sigaddset setjmp _setjmp __sigsetjmp "
     "pthread_mutex_init pthread_mutex_lock pthread_mutex_unlock pthread_mutex_destroy "
     "__cxa_allocate_exception __cxa_begin_catch __cxa_get_exception_ptr __cxa_free_exception "
     "__cxa_guard_acquire __cxa_guard_release _ZNSt8ios_base4InitC1Ev "
     "__muldc3 __mulsc3 __divdc3 __divsc3 "
     "__pathsmith_mark __pathsmith_symbolic klee_make_symbolic __VERIFIER_nondet_memory __Crest* ", EXTERNAL_PURE, "c", NULL},
    {" setbuf setvbuf ", EXTERNAL_PURE, "c0c", NULL},
    {" setlocale ", EXTERNAL_PURE, "ct", NULL},
    {" wctype wctrans bindtextdomain textdomain gettext dgettext dcgettext ", EXTERNAL_PURE, "t", NULL},

    {" puts putchar putchar_unlocked putwchar perror ", EXTERNAL_OUTPUT, "v", NULL},
    {" fputs fputs_unlocked putc putc_unlocked fputc fputc_unlocked putwc fputwc fputws ",
     EXTERNAL_OUTPUT, "vc", NULL},
    {" fflush fflush_unlocked close munmap ", EXTERNAL_OUTPUT, "c", NULL},
    {" write ", EXTERNAL_OUTPUT, "cbn", NULL},
    {" pwrite pwrite64 send sendto ", EXTERNAL_OUTPUT, "cbc", NULL},
    {" fwrite fwrite_unlocked ", EXTERNAL_OUTPUT, "bnnc", NULL},
    {" __pathsmith_observe ", EXTERNAL_OUTPUT, "-bn-", NULL},
    {" printf wprintf warn warnx ", EXTERNAL_OUTPUT, "fv", NULL},
    {" fprintf dprintf fwprintf syslog __printf_chk ", EXTERNAL_OUTPUT, "cfv", NULL},
    {" __fprintf_chk ", EXTERNAL_OUTPUT, "ccfv", NULL},
    {" vprintf vwarn vwarnx ", EXTERNAL_OUTPUT, "fl", NULL},
    {" vfprintf vdprintf ", EXTERNAL_OUTPUT, "cfl", NULL},
    {" __vfprintf_chk ", EXTERNAL_OUTPUT, "ccfl", NULL},

    {" exit abort __assert_fail __pathsmith_fail klee_abort klee_report_error __VERIFIER_error __ubsan_handle_* ",
     EXTERNAL_ENDING, "-", NULL},
    {" longjmp _longjmp siglongjmp __longjmp_chk ", EXTERNAL_ENDING, "c-", NULL},
    {" raise ", EXTERNAL_ENDING, "c", NULL},
    {" err errx ", EXTERNAL_ENDING, "-fv", NULL},
    {" error ", EXTERNAL_ENDING, "c-fv", NULL},
    {" error_at_line ", EXTERNAL_ENDING, "c-vvfv", NULL},

    {" access open open64 __open_2 __open64_2 creat creat64 ", EXTERNAL_OPEN, "tc", NULL},
    {" openat openat64 ", EXTERNAL_OPEN, "ctc", NULL},
    {" fopen fopen64 freopen freopen64 ", EXTERNAL_OPEN, "ttc", NULL},
    {" fdopen ", EXTERNAL_OPEN, "ct", NULL},

    {" __pathsmith_assume klee_assume klee_range klee_choose klee_silent_exit __VERIFIER_assume ",
     EXTERNAL_PURE, "-", "the assumption"},
    {" " REDIRECT_PREFIX "getenv " REDIRECT_PREFIX "secure_getenv ", EXTERNAL_PURE, "-", "getenv"},
    {" " REDIRECT_PREFIX "socket ", EXTERNAL_PURE, "-", "socket"},
};
// clang-format on

static bool lists(const char *names, const char *name)
{
    const size_t size = strlen(name);
    for (const char *word = names + 1; *word;) {
        const size_t length = strcspn(word, " *");
        if ((word[length] == '*' ? length <= size : length == size) && !strncmp(word, name, length))
            return true;
        word += strcspn(word, " ") + 1;
    }
    return false;
}

bool externals_is_among(LLVMValueRef call, const char *names)
{
    static const char unwrapped[] = "__real_";
    LLVMValueRef callee = ir_callee(call);
    return callee && LLVMIsDeclaration(callee) &&
           lists(names,
                 ir_name(callee) + (ir_name_starts(callee, unwrapped) ? strlen(unwrapped) : 0));
}

const struct external *externals_find(LLVMValueRef call)
{
    for (size_t i = 0; i < LENGTH(externals); i++)
        if (externals_is_among(call, externals[i].names))
            return &externals[i];
    return NULL;
}

static bool tests_for_failure(LLVMValueRef user)
{
    LLVMValueRef bound = LLVMIsAICmpInst(user) ? LLVMIsAConstantInt(LLVMGetOperand(user, 1)) : NULL;
    if (!bound)
        return false;
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(user);
    return LLVMConstIntGetSExtValue(bound) == -1 ||
           (LLVMIsNull(bound) && (predicate == LLVMIntSLT || predicate == LLVMIntSGE));
}

/* What printf and its kin return tells of what they printed. */
static bool has_telling_result(LLVMValueRef call)
{
    for (LLVMUseRef use = LLVMGetFirstUse(call); use; use = LLVMGetNextUse(use))
        if (!tests_for_failure(LLVMGetUser(use)))
            return true;
    return false;
}

static void emit_concrete(struct shadows *shadows, LLVMValueRef call, LLVMValueRef argument)
{
    losses_emit_unfollowed(shadows->emitter, call, shadow_of(shadows, argument));
}

static void emit_text(struct shadows *shadows, LLVMValueRef call, LLVMValueRef text, enum hook hook)
{
    struct emitter *emitter = shadows->emitter;
    if (!ir_is_pointer(text)) {
        emit_concrete(shadows, call, text);
        return;
    }
    EMIT(emitter, pass_address, shadow_of(shadows, text), text);
    if (hook == HOOK_pass_format || !ir_is_literal(text))
        emit_hook(emitter, hook,
                  (LLVMValueRef[]){emit_is_checked(emitter), text,
                                   losses_place(emitter, call, ir_name(ir_callee(call))),
                                   ir_u32(LLVMGetDebugLocLine(call))});
}

static void emit_printed(struct shadows *shadows, LLVMValueRef value)
{
    struct emitter *emitter = shadows->emitter;
    if (!ir_is_pointer(value))
        return;
    EMIT(emitter, pass_address, shadow_of(shadows, value), value);
    if (!ir_is_literal(value))
        EMIT(emitter, pass_string, emit_is_checked(emitter), value);
}

/* The size is followed if it counts bytes: of fwrite's two, if the other is 1. */
static void emit_size(struct shadows *shadows, LLVMValueRef call, const char *roles, uint32_t index)
{
    const uint32_t buffer = (uint32_t)(strchr(roles, 'b') - roles), other = 2 * buffer + 3 - index;
    LLVMValueRef size = LLVMGetOperand(call, index);
    LLVMValueRef unit = roles[other] == 'n' && other < LLVMGetNumArgOperands(call)
                            ? LLVMIsAConstantInt(LLVMGetOperand(call, other))
                            : ir_u64(1);
    if (unit && LLVMConstIntGetZExtValue(unit) == 1 && shadow_width(shadows, size) == 64)
        EMIT(shadows->emitter, pass_size, shadow_of(shadows, size), size);
    else
        emit_concrete(shadows, call, size);
}

static void emit_argument(struct shadows *shadows, LLVMValueRef call, const char *roles,
                          uint32_t index)
{
    LLVMValueRef argument = LLVMGetOperand(call, index);
    const char role = roles[MIN(index, strlen(roles) - 1)];
    const bool is_telling = has_telling_result(call);
    if (!shadow_is_scalar(shadows, argument))
        return;
    if (role == 'c' || (role == 'n' && (is_telling || index >= strlen(roles))))
        emit_concrete(shadows, call, argument);
    else if (role == 't' || (role == 'v' && is_telling))
        emit_text(shadows, call, argument, HOOK_pass_text);
    else if (role == 'f')
        emit_text(shadows, call, argument, HOOK_pass_format);
    else if ((role == '0' && !LLVMIsNull(argument)) || (role == 'l' && is_telling))
        losses_emit_unfollowed(shadows->emitter, call, emit_is_checked(shadows->emitter));
    else if (role == 'v')
        emit_printed(shadows, argument);
    else if (role == 'b')
        EMIT(shadows->emitter, pass_address, shadow_of(shadows, argument), argument);
    else if (role == 'n')
        emit_size(shadows, call, roles, index);
}

static bool has_integer_at(const struct shadows *shadows, LLVMValueRef call, uint32_t index)
{
    return index < LLVMGetNumArgOperands(call) && !ir_is_pointer(LLVMGetOperand(call, index)) &&
           shadow_width(shadows, LLVMGetOperand(call, index)) == 64;
}

static void emit_written_bytes(struct shadows *shadows, LLVMValueRef call, const char *roles)
{
    const uint32_t buffer = (uint32_t)(strchr(roles, 'b') - roles);
    const bool has_items = roles[buffer + 2] == 'n';
    if (!has_integer_at(shadows, call, buffer + 1) ||
        (has_items && !has_integer_at(shadows, call, buffer + 2)))
        return;
    LLVMValueRef size = LLVMGetOperand(call, buffer + 1), shadow = shadow_of(shadows, size);
    if (has_items) {
        LLVMValueRef each = size, count = LLVMGetOperand(call, buffer + 2);
        size = LLVMBuildMul(shadows->emitter->builder, each, count, "");
        shadow = arithmetic_emit_binary(shadows, OP_MUL, 0, each, count, size);
    }
    EMIT(shadows->emitter, output, LLVMGetOperand(call, buffer), size, shadow);
}

/* True if each pointer that it is given for its format is that of a whole string. */
static bool prints_whole_strings(LLVMValueRef call, const char *roles)
{
    const char *role = strchr(roles, 'f');
    if (!role)
        return !strchr(ir_name(ir_callee(call)), 'w');
    const uint32_t index = (uint32_t)(role - roles);
    LLVMValueRef format =
        index < LLVMGetNumArgOperands(call) ? ir_base_object(LLVMGetOperand(call, index)) : NULL;
    LLVMValueRef text =
        format && ir_name_starts(format, ".str") ? LLVMGetInitializer(format) : NULL;
    if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text))
        return false;
    size_t length;
    for (const char *at = LLVMGetAsString(text, &length); (at = strchr(at, '%')); at++) {
        const size_t modifiers = strspn(++at, "0123456789.-+ #'*hlLqjzt");
        if (!at[modifiers] || !strchr("diouxXeEfFgGcs%", at[modifiers]) ||
            (at[modifiers] == 's' && strcspn(at, ".l") < modifiers))
            return false;
        at += modifiers;
    }
    return true;
}

void externals_emit_shown(struct shadows *shadows, LLVMValueRef value)
{
    if (!ir_is_pointer(value) && shadow_is_scalar(shadows, value) &&
        shadow_width(shadows, value) <= 64)
        EMIT(shadows->emitter, shows, shadow_of(shadows, value),
             ir_u32(shadow_width(shadows, value)), value);
}

static void emit_output(struct shadows *shadows, LLVMValueRef call, const char *roles)
{
    for (uint32_t i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (roles[MIN(i, strlen(roles) - 1)] == 'v' || externals_is_among(call, " exit "))
            externals_emit_shown(shadows, LLVMGetOperand(call, i));
    if (strchr(roles, 'b'))
        emit_written_bytes(shadows, call, roles);
    if (!strchr(roles, 'v') || !prints_whole_strings(call, roles))
        return;
    for (uint32_t i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef text = LLVMGetOperand(call, i);
        if (roles[MIN(i, strlen(roles) - 1)] == 'v' && ir_is_pointer(text) && !ir_is_literal(text))
            EMIT(shadows->emitter, output, text, ir_u64(UP_TO_NUL), ir_u32(0));
    }
}

/* A variadic function may hand its pointers to libc in a va_list, where nothing tells them apart.
 */
static void emit_unnamed_pointers(struct shadows *shadows, LLVMValueRef call)
{
    const uint32_t named = LLVMCountParamTypes(LLVMGetCalledFunctionType(call));
    for (uint32_t i = named; i < LLVMGetNumArgOperands(call); i++)
        emit_printed(shadows, LLVMGetOperand(call, i));
}

void externals_instrument_before(struct shadows *shadows, LLVMValueRef call,
                                 const struct external *external)
{
    struct emitter *emitter = shadows->emitter;
    if (!external) {
        emit_unnamed_pointers(shadows, call);
        return;
    }
    for (uint32_t i = 0; i < LLVMGetNumArgOperands(call); i++)
        emit_argument(shadows, call, external->roles, i);
    emit_output(shadows, call, external->roles);
    if (external->kind == EXTERNAL_ENDING)
        emit_put(emitter, FIELD(ending), LLVMGetCalledValue(call));
    if (external->label) {
        emit_put(emitter, FIELD(place), losses_place(emitter, call, external->label));
        emit_put(emitter, FIELD(line), ir_u32(LLVMGetDebugLocLine(call)));
    }
}

void externals_instrument_after(struct shadows *shadows, LLVMValueRef call,
                                const struct external *external)
{
    struct emitter *emitter = shadows->emitter;
    if (external && external->kind == EXTERNAL_OPEN && shadow_is_scalar(shadows, call))
        EMIT(emitter, opened, emit_is_checked(emitter), call, ir_u32(ir_is_pointer(call)),
             losses_place(emitter, call,
                          "a file that was not opened, or the input opened to write,"),
             ir_u32(LLVMGetDebugLocLine(call)));
}
