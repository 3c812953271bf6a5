/* The main of a libFuzzer harness. */
#pragma once

#include "runtime/runtime.h"

typedef int fuzzer_test(const uint8_t *data, size_t size);

/* Runs `test` on each file that the arguments name, also in folders, or on standard input if they
 * name none. Words that start with '-' are libFuzzer's options, and are passed over. */
EXPORT int __pathsmith_fuzzer_main(int argc, char **argv, fuzzer_test *test);
