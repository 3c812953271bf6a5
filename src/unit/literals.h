/* Values, as C that a person would write. */
#pragma once

#include "unit/api.h"

#include <stdio.h>

/* Of the type's base: an enumerator, a character or a number. */
void literal_put_integer(FILE *out, int64_t value, const struct c_type *type);
void literal_put_real(FILE *out, double value, const struct c_type *type);
/* A long one goes on over several lines. */
void literal_put_string(FILE *out, const uint8_t *bytes, size_t size);
/* In braces, each as the type's base. Without any there is one zero. */
void literal_put_elements(FILE *out, const uint8_t *bytes, size_t size, const struct c_type *type);

void literal_put_declaration(FILE *out, const char *type, const char *name);
