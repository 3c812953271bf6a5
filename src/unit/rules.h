/* The rules of use, as a file that the user can read and correct. */
#pragma once

#include "unit/api.h"

/* Each line of the file replaces one rule. */
bool rules_load(struct api *api, const char *path, struct error *err);
bool rules_save(const struct api *api, const char *path, struct error *err);

extern const char *const role_names[ROLE_COUNT];
