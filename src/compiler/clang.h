/* The parts of clang's command lines that several steps share. */
#pragma once

#include "compiler/job.h"

/* Starts a new command. */
void clang_begin(struct job *job);
/* Adds the user's arguments that have this role. */
void clang_add_role(struct job *job, enum role role);
void clang_add_headers(struct job *job);
void clang_add_preprocessor_flags(struct job *job);
void clang_add_dependency_flags(struct job *job, const char *source);
/* Starts a new command, with the user's flags and those of the preprocessor. */
void clang_begin_front_end(struct job *job);
void clang_add_bitcode_flags(struct job *job, const char *bitcode);
