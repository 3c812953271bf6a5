/* Types of C, flattened for `pathsmith unit`: so many pointers to a base. */
#pragma once

#include <clang-c/Index.h>
#include <jansson.h>

/* Disposes of the string. */
json_t *string_json(CXString string);

/* Adds each struct that it meets to `records`, by its name. */
json_t *type_json(CXType type, json_t *records);
