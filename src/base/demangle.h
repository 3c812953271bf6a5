#pragma once

/* A symbol as its source spells it. Only those of C++ change. The caller frees the result. */
char *demangle(const char *symbol);
