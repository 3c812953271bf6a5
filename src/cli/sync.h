/* Exchanges inputs with fuzzers that share a folder the way AFL++ does: each has a folder of its
 * own there, with a queue of files whose names start with id: and a rising number. */
#pragma once

#include "base/map.h"
#include "campaign/campaign.h"

struct sync {
    const char *folder;
    char *queue;       /* Ours. */
    struct map taken;  /* The hashes of the paths of the others' inputs that have been read. */
    struct map queued; /* The hashes of the inputs in our queue, so that none is given twice. */
    uint32_t next_id;  /* In our queue. */
    uint32_t given;    /* The campaign's tests up to this one are there. */
    uint64_t imported; /* How many inputs have been read. */
    double due;
    struct error err; /* Why giving has stopped, if it has. */
};

/* Makes our queue. `folder` must outlive the exchange. Free it even after a failure. */
bool sync_open(struct sync *sync, const char *folder, struct error *err);
/* All zeros may be freed too. */
void sync_free(struct sync *sync);
/* Gives and takes what is new, if that has not just been done. */
void sync_exchange(struct sync *sync, struct campaign *campaign);
/* Gives the last tests. False if some could not be given. */
bool sync_finish(struct sync *sync, const struct campaign *campaign, struct error *err);
