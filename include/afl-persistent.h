/* What AFL++'s compilers define for a harness in persistent mode. pathsmith-cc includes this where
 * a source needs it. Another compiler needs `-include afl-persistent.h`, and libpathsmith.a. */
#ifndef PATHSMITH_AFL_PERSISTENT_H
#define PATHSMITH_AFL_PERSISTENT_H

#ifdef __cplusplus
extern "C" {
#endif
int __pathsmith_afl_loop(void);
unsigned char *__pathsmith_afl_buffer(void);
unsigned __pathsmith_afl_length(void);
#ifdef __cplusplus
}
#endif

/* The loop turns once, on standard input. */
#define __AFL_LOOP(turns) __pathsmith_afl_loop()
#define __AFL_FUZZ_TESTCASE_BUF __pathsmith_afl_buffer()
#define __AFL_FUZZ_TESTCASE_LEN __pathsmith_afl_length()

#define __AFL_FUZZ_INIT() extern int __pathsmith_afl_unused
#define __AFL_COVERAGE() extern int __pathsmith_afl_unused
#define __AFL_COVERAGE_START_OFF() extern int __pathsmith_afl_unused
#define __AFL_INIT() ((void)0)
#define __AFL_COVERAGE_ON() ((void)0)
#define __AFL_COVERAGE_OFF() ((void)0)
#define __AFL_COVERAGE_DISCARD() ((void)0)
#define __AFL_COVERAGE_SKIP() ((void)0)
#define __AFL_LEAK_CHECK() ((void)0)
#define __AFL_LSAN_ON() ((void)0)
#define __AFL_LSAN_OFF() ((void)0)

#endif
