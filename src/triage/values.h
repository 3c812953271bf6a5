/* Bytes as a value of their type, and that type's name, both much as C would have them. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Replaces a variable or a member with its type, and a pointer with its target. False for void. */
bool values_enter_type(Dwarf_Die *die);

void values_put_type(FILE *out, Dwarf_Die type);
void values_put_real(FILE *out, const uint8_t *bytes, size_t size);
/* With no `type`, the bytes are a number if they can be. It is all on one line. */
void values_put(FILE *out, const Dwarf_Die *type, const uint8_t *bytes, size_t size);
