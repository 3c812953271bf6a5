/* The part of `show` for a test. It prints on standard output. */
#pragma once

#include "base/file.h"

bool show_test(const char *path, bool as_json, struct error *err);
