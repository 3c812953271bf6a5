/* For harnesses that were written for KLEE. pathsmith-cc links these functions in; another compiler
 * needs libpathsmith.a. Names serve only exports: variables take their bytes in turn. */
#ifndef PATHSMITH_KLEE_H
#define PATHSMITH_KLEE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fills `size` bytes at `address` with input. */
void klee_make_symbolic(void *address, size_t size, const char *name);
/* Any int; one from `begin` up to but not including `end`; one below `count`. */
int klee_int(const char *name);
int klee_range(int begin, int end, const char *name);
uintptr_t klee_choose(uintptr_t count);

/* These end the run and keep no test for it: the first unless `condition` holds. */
void klee_assume(uintptr_t condition);
__attribute__((noreturn)) void klee_silent_exit(int status);

/* These abort, which is a finding. */
__attribute__((noreturn)) void klee_abort(void);
__attribute__((noreturn)) void klee_report_error(const char *file, int line, const char *message,
                                                 const char *kind);
#define klee_assert(condition) \
    ((condition) ? (void)0 : klee_report_error(__FILE__, __LINE__, #condition, "assertion failed"))

/* 0 in a campaign, and 1 in a replay. */
unsigned klee_is_replay(void);

#ifdef __cplusplus
}
#endif

/* Advice to KLEE and messages for its log, which mean nothing here. */
#define klee_prefer_cex(object, condition) ((void)(object), (void)sizeof(condition))
#define klee_posix_prefer_cex(object, condition) klee_prefer_cex(object, condition)
#define klee_check_memory_access(address, size) ((void)(address), (void)(size))
#define klee_set_forking(enable) ((void)(enable))
#define klee_open_merge() ((void)0)
#define klee_close_merge() ((void)0)
#define klee_stack_trace() ((void)0)
#define klee_print_expr(message, ...) ((void)(message))
#define klee_warning(message) ((void)(message))
#define klee_warning_once(message) ((void)(message))

/* Every value here has a concrete side already. */
#define klee_get_value_i32(value) ((int32_t)(value))
#define klee_get_value_i64(value) ((int64_t)(value))
#define klee_get_valuel(value) ((long)(value))
#define klee_get_valuell(value) ((long long)(value))
#define klee_get_valuef(value) ((float)(value))
#define klee_get_valued(value) ((double)(value))

#endif
