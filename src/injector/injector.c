/* Makes calls fail in an ordinary build, as they did in the run that Pathsmith kept.
 *
 * Preload it as a library, or link it into the program, which a build with clang's sanitizers
 * needs. It takes its plan from the file that PATHSMITH_FAILURES names. Only the program's own
 * calls count: not those of the system's libraries and tools. */
#ifndef PATHSMITH_FAILURES_H
#include "protocol/failures.h"
#endif

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A sanitizer may allocate before it is ready to check anything. */
#define INJECTOR __attribute__((no_sanitize("address", "undefined")))
#define INJECTOR_EXPORT __attribute__((visibility("default"))) INJECTOR

/* Starts to count again, for this plan. */
INJECTOR_EXPORT void pathsmith_fail_calls(const char *plan);
/* While the sum of the changes is above 0, this thread's calls do not count. */
INJECTOR_EXPORT void pathsmith_spare_calls(int change);

static struct failure_plan injector_plan;
static struct failure_counts injector_counts;
static __attribute__((tls_model("initial-exec"))) _Thread_local int injector_spares;

void pathsmith_fail_calls(const char *plan)
{
    injector_counts = (struct failure_counts){{0}};
    failure_plan_read(&injector_plan, plan, strlen(plan));
}

void pathsmith_spare_calls(int change)
{
    injector_spares += change;
}

/* It may be both preloaded and linked in. No sanitizer has a function of this name. */
static bool injector_comes_first(void)
{
    Dl_info own, first;
    return dladdr(&injector_plan, &own) && dladdr(dlsym(RTLD_DEFAULT, "__open_2"), &first) &&
           own.dli_fbase == first.dli_fbase;
}

__attribute__((constructor(101))) static void injector_start(void)
{
    const char *path = getenv(FAILURES_VARIABLE);
    const long fd =
        path && injector_comes_first() ? syscall(SYS_openat, AT_FDCWD, path, O_RDONLY) : -1;
    char plan[FAILURES_SIZE + 1] = {0};
    if (fd < 0)
        return;
    syscall(SYS_read, fd, plan, FAILURES_SIZE);
    syscall(SYS_close, fd);
    pathsmith_fail_calls(plan);
}

/* 0 if the address is not in this module; else 1, or -1 if the module is the system's. */
static int injector_weigh(struct dl_phdr_info *module, size_t size, void *address)
{
    static const char *const system_folders[] = {"/usr/lib", "/lib/", "/lib64/", "/usr/bin/",
                                                 "/bin/"};
    bool holds = false;
    (void)size;
    for (size_t i = 0; i < module->dlpi_phnum; i++)
        holds |= module->dlpi_phdr[i].p_type == PT_LOAD &&
                 (uintptr_t)address - module->dlpi_addr - module->dlpi_phdr[i].p_vaddr <
                     module->dlpi_phdr[i].p_memsz;
    const char *path = *module->dlpi_name ? module->dlpi_name : (const char *)getauxval(AT_EXECFN);
    for (size_t i = 0; holds && i < sizeof system_folders / sizeof *system_folders; i++)
        if (strncmp(path, system_folders[i], strlen(system_folders[i])) == 0)
            return -1;
    return holds;
}

INJECTOR static enum failure_manner injector_decide(enum fallible function,
                                                    const intptr_t *arguments, const void *caller)
{
    if (!injector_plan.count || injector_spares || !fallible_counts(function, arguments) ||
        (fallible_text_argument(function) == 0 && !*(const char *)arguments[0]) ||
        dl_iterate_phdr(injector_weigh, (void *)caller) != 1)
        return MANNER_NONE;
    const enum failure_kind kind = fallible_info(function)->kind;
    return failure_plan_manner(&injector_plan, kind,
                               __atomic_add_fetch(&injector_counts.of[kind], 1, __ATOMIC_RELAXED));
}

__attribute__((weak)) void injector_throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv");

/* What the real function calls in its turn does not count. */
INJECTOR static intptr_t injector_call(enum fallible function, fallible_function *real, intptr_t *a,
                                       const void *caller)
{
    const enum failure_manner manner = injector_decide(function, a, caller);
    if (manner && (function == FALLIBLE__Znwm || function == FALLIBLE__Znam))
        injector_throw_bad_alloc();
    injector_spares++;
    const intptr_t result = manner ? fallible_fail(function, manner, real, a)
                                   : real(a[0], a[1], a[2], a[3], a[4], a[5]);
    injector_spares--;
    return result;
}

/* A sanitizer that is a part of the program has its own function under a second name. */
#define X(name, ...)                                                                         \
    __attribute__((weak, visibility("hidden")))                                              \
    fallible_function injector_own_##name __asm__("__interceptor_" #name);                   \
    INJECTOR_EXPORT fallible_function injector_##name __asm__(#name);                        \
    intptr_t injector_##name(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e,     \
                             intptr_t f)                                                     \
    {                                                                                        \
        static fallible_function *real;                                                      \
        intptr_t arguments[] = {a, b, c, d, e, f};                                           \
        if (!real)                                                                           \
            real = injector_own_##name ? injector_own_##name                                 \
                                       : (fallible_function *)dlsym(RTLD_NEXT, #name);       \
        return injector_call(FALLIBLE_##name, real, arguments, __builtin_return_address(0)); \
    }
FALLIBLE_ALLOCATORS(X)
FALLIBLE_TRANSFERS(X)
#undef X

INJECTOR static int injector_print(FILE *stream, const char *format, va_list values,
                                   const void *caller)
{
    static fallible_function *real;
    intptr_t arguments[FALLIBLE_ARGUMENTS] = {(intptr_t)stream, (intptr_t)format, (intptr_t)values};
    if (!real)
        real = (fallible_function *)dlsym(RTLD_NEXT, "vfprintf");
    va_list copy;
    va_copy(copy, values);
    const char *text = strcmp(format, "%s") == 0 ? va_arg(copy, const char *) : format;
    va_end(copy);
    return text && !*text ? 0 : (int)injector_call(FALLIBLE_vfprintf, real, arguments, caller);
}

#define X(name, stream, ...)                                                                    \
    INJECTOR_EXPORT int injector_##name(__VA_ARGS__, ...) __asm__(#name);                       \
    int injector_##name(__VA_ARGS__, ...)                                                       \
    {                                                                                           \
        va_list values;                                                                         \
        va_start(values, format);                                                               \
        const int result = injector_print(stream, format, values, __builtin_return_address(0)); \
        va_end(values);                                                                         \
        return result;                                                                          \
    }
X(printf, stdout, const char *format)
X(fprintf, stream, FILE *stream, const char *format)
X(__printf_chk, stdout, __attribute__((unused)) int flag, const char *format)
X(__fprintf_chk, stream, FILE *stream, __attribute__((unused)) int flag, const char *format)
#undef X
