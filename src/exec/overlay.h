/* Private copies of folders. The program changes them as it likes, and overlayfs keeps the changes
 * in a tmpfs, the store, which only its mount namespace has.
 *
 * The process that becomes the program mounts them, and sends us descriptors for them. */
#pragma once

#include "base/file.h"

#include <sys/types.h>

enum { MAX_OVERLAYS = 5 };

struct overlay {
    char *place;          /* The folder, by its real path. */
    const char *addition; /* A folder whose files appear in it too, or NULL. */
    char *hidden;         /* A name that does not appear in it, or NULL. */
    bool is_mounted;
    mode_t mode;                  /* Of its top folder. */
    int32_t lower, upper, merged; /* The real folder, the changes, and what the program sees. */
};

/* All zeros is an empty set. The descriptors are open while `is_open`. */
struct overlays {
    struct overlay items[MAX_OVERLAYS];
    uint32_t count;
    bool is_open;
    int32_t store;
};

/* Adds an overlay, to be mounted after the earlier ones. NULL if the folder can have none, since
 * that would hide what is mounted below it. */
struct overlay *overlays_add(struct overlays *overlays, const char *place);
void overlays_free(struct overlays *overlays);

/* For the program's process. Mounts the store on the folder `point`; then each overlay can be
 * mounted, wherever its place has been covered since. On failure errno has the cause. */
bool overlays_begin(struct overlays *overlays, const char *point);
bool overlays_mount(struct overlays *overlays, uint32_t index);
bool overlays_send(const struct overlays *overlays, int32_t socket);

/* For ours. Takes the next message of `socket`, if it is from overlays_send. */
void overlays_receive(struct overlays *overlays, int32_t socket);
void overlays_close(struct overlays *overlays);

struct usage {
    uint64_t names, bytes;
};

/* What the store holds. */
struct usage overlays_usage(const struct overlays *overlays);
