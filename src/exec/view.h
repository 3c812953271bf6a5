/* What the program sees of the user's current folder, and which other folders it has to itself. */
#pragma once

#include "exec/command.h"
#include "exec/overlay.h"

enum view_kind {
    VIEW_OVERLAY, /* A private copy. */
    VIEW_MOUNTS,  /* The scratch folder, laid over the real one, with a read-only mount for each
                     entry. */
    VIEW_LINKS,   /* The scratch folder where it is, with a symbolic link for each entry. */
    VIEW_REAL,    /* The real one, since the program may change that. */
};

/* What the kernel lets us use. */
struct kernel_support {
    bool mounts, overlays;
};

struct view {
    enum view_kind kind;
    char *origin;             /* The user's current folder. */
    string_array entries;     /* The names that need mounts or links, sorted. */
    string_array allowed;     /* What the program may really change, by real paths. */
    struct overlays overlays; /* With VIEW_OVERLAY, that of `origin` is the last. */
};

/* `work` is the scratch folder, and `store` an empty one; the first must outlive the view. Free it
 * even after a failure. */
bool view_plan(struct view *view, const struct command *command, struct kernel_support support,
               const char *work, const char *store, struct error *err);
void view_free(struct view *view);

bool view_has_entry(const struct view *view, const char *name);

/* True if the scratch folder's files appear in the place of the current folder. */
static inline bool view_covers_origin(const struct view *view)
{
    return view->kind == VIEW_OVERLAY || view->kind == VIEW_MOUNTS;
}

/* For the program's process, in its namespaces: makes all read-only, but for the scratch folder,
 * the overlays and what is allowed. On failure errno has the cause. */
bool view_mount(struct view *view, const char *work, const char *store);
