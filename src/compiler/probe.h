/* Tells when a build system is asking what the compiler can do, and is building nothing. */
#pragma once

#include "compiler/arguments.h"

/* True for a check that autoconf, CMake or Meson makes, and for an empty source: /dev/null. */
bool probe_is_recognised(const struct arguments *arguments);
/* True if the command is to fail on a flag that clang does not know or would not use. */
bool probe_tests_flags(const struct arguments *arguments);
