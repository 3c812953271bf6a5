/* The functions that are passed as callbacks. */
#pragma once

#include "unit/api.h"

#include <stdio.h>

struct stub {
    char *name, *definition;
    char *key; /* What it is and does. */
};

/* All zeros has none. */
typedef ARRAY(struct stub) stub_array;

/* The name of the one for this parameter. It is added unless there is one that does the same. */
const char *stubs_name(stub_array *stubs, const struct parameter *parameter);
void stubs_put(const stub_array *stubs, FILE *out);
void stubs_free(stub_array *stubs);
