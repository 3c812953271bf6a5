/* Confinement by namespaces: processes of its own, and a file system that is read-only.
 *
 * On failure these leave the cause in errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* True if this user can have them here. */
bool namespaces_available(void);

/* The caller's later children get a process namespace, and the first of them is its init. */
bool namespaces_enter(void);
/* True if that took a user namespace, as it does without root's rights. */
bool namespaces_have_own_user(void);

/* The caller gets mounts of its own, which the rest change. */
bool namespaces_unshare_mounts(void);
bool namespaces_make_read_only(void);
/* A copy of `path` and the mounts below it, which is attached nowhere; or -1. */
int32_t namespaces_copy(const char *path);
/* Mounts such a copy, and closes it. */
bool namespaces_attach(int32_t tree, int32_t folder, const char *path);
