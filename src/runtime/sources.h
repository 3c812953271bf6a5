/* Hands the input to the program, and labels it as symbolic. */
#pragma once

#include "protocol/peer.h"
#include "runtime/term.h"

#pragma GCC visibility push(hidden)

/* Leaves symbolic only the image's offsets from `start` to before `end`, and the sources' lengths.
 * If that leaves out much of a source, only its reads in the window depend on its length. Call it
 * before any is labelled; without it, all is symbolic. */
void sources_restrict(uint32_t start, uint32_t end);

/* The symbolic source that a descriptor reads, or NULL. */
const struct source *sources_behind(int32_t fd);
/* The one that is this file, or NULL. */
const struct source *sources_identify(uint64_t device, uint64_t inode);
/* Where the image's part for a source ends. It may hold earlier inputs past that. */
uint32_t sources_extent(const struct source *source);
/* How many bytes such a source has, in 64 bits. Of the socket: up to the latest message's end. */
struct term sources_length(const struct source *source);
/* Whether it has a byte at `position`, which is below its capacity. */
struct term sources_has(const struct source *source, uint32_t position);
/* Says that `size` bytes at `address` came from `position` in the source. */
void sources_label(const struct source *source, uint64_t position, const void *address,
                   uint64_t size);

/* NULL until the peer has begun one. */
const struct conversation *sources_conversation(void);

/* What a marked variable starts as: one of the `count` numbers from `low` on, in at most 8 bytes.
 * With a count of 0, any bytes. */
struct draw {
    int64_t low;
    uint64_t count;
    const char *name; /* These three only describe it. The name may be NULL, and the caller 0. */
    bool is_real;
    uint64_t caller;
};

/* Gives a marked variable its value. */
void sources_mark(void *address, size_t size, struct draw draw);
/* Ends the run without a test unless a one-bit term is true. */
void sources_assume(uint32_t site, struct term truth);

/* Ends it without a test in any case. `place` may be NULL. */
_Noreturn void sources_reject(const char *place, uint32_t line);

/* sources_mark and sources_assume, for pathsmith.h. */
EXPORT void __pathsmith_symbolic(const volatile void *address, size_t size);
EXPORT void __pathsmith_mark(const char *name, const volatile void *address, size_t size);
EXPORT void __pathsmith_assume(int holds);

#pragma GCC visibility pop
