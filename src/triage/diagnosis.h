/* What went wrong in a run, and where. It is plain data, so that it can be sent between processes.
 */
#pragma once

#include "exec/trace.h"
#include "protocol/crash_context.h"

enum { MAX_FRAMES = 32, FINGERPRINT_VERSION = 1 };

/* A text that is not known is empty, and a line 0. */
struct frame {
    char function[128];
    char file[256];   /* As it was named to the compiler. */
    char folder[256]; /* Where it was compiled. */
    char module[64];  /* The executable or library, without its folder. */
    uint32_t line;
    bool is_own; /* It is in code that pathsmith-cc compiled. */
};

/* Of a violation. */
struct misused_object {
    char name[160]; /* Such as "the local 'line'". Empty if there is no violation. */
    uint64_t size, access_size;
    int64_t offset;
    bool is_written;
    struct frame allocated, freed;
};

/* What the build before a change says of a finding. */
enum age {
    AGE_UNKNOWN, /* There is no such build. */
    AGE_OLD,
    AGE_NEW,
    /* The same, and no accident of layout or timing can have spared the old build. So it is a
     * finding of its own, even where other inputs bring that to the same fault. */
    AGE_SURELY_NEW,
};

enum { SIDE_SIZE = 512 };

/* One that --fail has made fail. The places are FILE:LINE, or empty. */
struct failed_call_place {
    char function[24], error[8];
    char locations[FAILED_CALL_DEPTH][160]; /* Its own, and those of its callers. */
};

struct diagnosis {
    enum outcome outcome; /* If this is no finding, the rest is empty, but for `has_slept`. */
    int32_t signal;       /* Of a crash; else 0. */
    char heading[48];     /* The signal, a sanitizer's word for the fault, or the outcome. */
    char detail[1024];    /* Such as "stack overflow". */
    char fault[384];      /* What sets it apart from other faults at its place. */
    struct frame culprit; /* The place to look at... */
    bool is_line_chance;  /* ...though only its function may mean anything. */
    char cause[896];      /* Findings with equal causes are one finding. It starts with "KIND:". */
    char fingerprint[17]; /* The same for other builds: see fingerprint.h. */
    bool needs_optimiser; /* The fast bodies do this, and the traced ones do not. */
    bool is_in_child;     /* The program may end well all the same. */
    bool is_minimal;      /* Minimising has done all that it can for the input. */
    bool has_slept;       /* As in the crash context: a trial may have seen it end otherwise. */
    char rests_on[64];    /* The limit of ours without which it may be no finding, if any. */
    enum age age;
    char doubt[160];          /* Why one that counts as new may be old, if it may. */
    char sides[2][SIDE_SIZE]; /* Of a difference: what each build does, as printable lines. */
    struct misused_object object;
    uint32_t failed_call_count; /* It may be more than are listed. */
    struct failed_call_place failed_calls[MOST_FAILED_CALLS];
    char variables[1 << 13]; /* A line for each marked one: name, type and value, parted by tabs. */
    uint32_t frame_count;
    struct frame frames[MAX_FRAMES]; /* Innermost first. */
    char report[1 << 15];            /* A sanitizer's. */
};
