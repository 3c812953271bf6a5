#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "preconditions.h"

#include <ctype.h>
#include <dlfcn.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

typedef void assertion_handler(const char *, const char *, unsigned, const char *);

static _Thread_local const struct unit_function *called;
static jmp_buf way_out;

/* `place` is a function's name, or its whole head. */
static bool is_in(const char *place, const char *name)
{
    const size_t end = strcspn(place, "("), length = strlen(name);
    return end >= length && strncmp(place + end - length, name, length) == 0 &&
           (end == length || strchr(" *", place[end - length - 1]));
}

/* Such as parser->reader. */
static bool only_names_member(const char *condition)
{
    const char *at = condition + (*condition == '!');
    while (isalnum((uint8_t)*at) || *at == '_' || *at == '.' || strncmp(at, "->", 2) == 0)
        at += *at == '-' ? 2 : 1;
    return !*at && strstr(condition, "->");
}

assertion_handler __assert_fail;

void __assert_fail(const char *condition, const char *file, unsigned line, const char *place)
{
    if (called && (is_in(place, called->name) || only_names_member(condition)))
        _longjmp(way_out, 1);
    ((assertion_handler *)dlsym(RTLD_NEXT, "__assert_fail"))(condition, file, line, place);
    abort();
}

bool unit_call_if_allowed(const struct unit_function *function, union unit_value *values)
{
    called = function;
    if (_setjmp(way_out) == 0) {
        function->call(values);
        called = NULL;
        return true;
    }
    called = NULL;
    return false;
}
