/* The sources that are strings: arguments, and variables of the environment. */
#pragma once

#include "runtime/runtime.h"

#pragma GCC visibility push(hidden)

/* Finds their places, and makes room there. A sanitizer sees the end of what malloc gives. */
void texts_setup(char **argv, bool may_use_malloc);
/* Fills them, and takes out the arguments that this run is not given. */
void texts_begin_run(void);

/* In a program that a run has started: labels the strings that were passed on as they are. */
void texts_recognise(char **argv);
/* True if `text` is the whole of one. */
bool texts_has(const char *text);

#pragma GCC visibility pop
