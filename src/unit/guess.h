/* The first rules, from names and types. */
#pragma once

#include "unit/api.h"

/* Also adds the functions that stand for filling in a struct. */
void guess_rules(struct api *api);
