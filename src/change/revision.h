/* A file's lines as they were before some hunks, worked out from how they are now. */
#pragma once

#include "change/diff.h"

struct revised_line {
    const char *text;
    uint32_t now; /* Its number today, from 1; 0 if it has been removed. */
};

typedef ARRAY(struct revised_line) revision;

/* Today's. It splits `text`, which must outlive it, at its line ends. */
void revision_init(revision *lines, char *text);

/* Goes back to before a section. As for patch, a hunk may have moved. Gives the first that the
 * lines do not have, and then changes nothing; or NULL. */
const struct hunk *revision_undo(revision *lines, const struct diff_section *section);

/* True if the lines are those from before the hunk. */
bool revision_precedes(const revision *lines, const struct hunk *hunk);
