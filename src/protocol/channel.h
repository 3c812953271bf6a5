/* The memory that the engine shares with the program, and the messages that they exchange.
 *
 * The program starts with three descriptors and CHANNEL_VARIABLE in its environment. Its runtime
 * maps the channel and sends a reply to say that it is ready. From then on, each byte of request is
 * answered by one run and one reply. The engine owns the channel, so a trace outlives a crash; and
 * since the program can write all over it, the engine believes nothing in it.
 *
 * All processes of a run write to one trace. CHANNEL_FD stays open, for those that exec starts. */
#pragma once

#include "protocol/checksum.h"
#include "protocol/counters.h"
#include "protocol/crash_context.h"
#include "protocol/record.h"
#include "protocol/sanitizers.h"
#include "protocol/source.h"

#define CHANNEL_VARIABLE "PATHSMITH_CHANNEL"
/* Names the file that marked variables are read from when no engine is there. */
#define VARIABLES_VARIABLE "PATHSMITH_VARIABLES"
/* A run without an engine ends once it asks for more bytes of them than this says. */
#define VARIABLES_LIMIT_VARIABLE "PATHSMITH_VARIABLES_LIMIT"
/* A replay, which has that file, runs the traced bodies unless this is set too. */
#define FAST_VARIABLE "PATHSMITH_FAST"
/* If this is set, what a program hands to pathsmith_observe goes to its standard output. */
#define OBSERVE_VARIABLE "PATHSMITH_OBSERVE"
/* The name of a marked variable that forms one 128-bit number with the one before it. */
#define UPPER_HALF "(upper half)"

enum { CHANNEL_VERSION = 11 };
enum { CHANNEL_FD = 250, REQUEST_FD, REPLY_FD };

/* The engine puts this before the tally and the hits, where a run of stray writes would break it.
 */
enum { CHANNEL_SEAL = 0x5ea1ed01 };

/* Past the first four, a run goes on concretely and its trace counts as truncated. */
enum {
    MAX_NODES = 1 << 20,
    MAX_CONDITIONS = 1 << 18,
    MAX_PATH_LENGTH = 1 << 22,
    MAX_TABLES_SIZE = 1 << 22,
    MAX_BRANCHES = 1 << 23,
    MAX_MAPS_SIZE = 1 << 28,
    MAX_WORDS_SIZE = 1 << 25,
    MAX_VARIABLES_SIZE = 1 << 20,
    MAX_NUMBERS = 1 << 20,
    MAX_NOTICES_OF_A_KIND = 32,
    MAX_NOTICES = MAX_NOTICES_OF_A_KIND * NOTICE_KIND_COUNT,
    MAX_FORKS = 256, /* Of one run. */
    MAX_CONDUITS = 32,
    CONDUIT_SIZE = 1 << 18,
    TAIL_LENGTH = 1 << 12,
    MAX_BATCH = 1 << 10,
    ENOUGH_HITS = 1 << 16,   /* A batch pauses once it has listed so many... */
    ENOUGH_OUTPUT = 1 << 22, /* ...or has written so much to a stream that is kept. */
    MAX_OUTPUTS = 1 << 14,
    MAX_FALLIBLE_CALLS = 1 << 16,
};

enum request {
    REQUEST_FORK,     /* Run in a new process. */
    REQUEST_SNAPSHOT, /* Run in a process that restores itself afterwards. */
    REQUEST_BATCH,    /* Run a harness on many inputs, in a process that restores nothing. */
};

enum reply_kind {
    REPLY_READY,        /* `status` is CHANNEL_VERSION. */
    REPLY_ENDED,        /* `status` is as from wait(2). */
    REPLY_LEFT_ORPHANS, /* The same, but the run left processes behind. */
    REPLY_DECLINED, /* The run did what a snapshot cannot undo: ask for it again, with a fork. */
    REPLY_UNFIT,    /* The same, and no later run can use a snapshot either. */
    REPLY_PAUSED,   /* The runs of the batch, or some of them, have ended well. */
    REPLY_MUTATE,   /* The harness wants `mutation` edited before the next request. */
};

struct reply {
    uint32_t kind;
    int32_t status;
};

/* Why the runtime ended a run. */
enum stop {
    STOP_NONE,
    STOP_BRANCH_LIMIT,
    STOP_TIME_LIMIT,
    STOP_FORK_LIMIT,
    STOP_REJECTED,
    STOP_VIOLATION,
    STOP_LEAK,
    STOP_COSTLY,
};

struct file_identity {
    uint64_t device, inode;
};

/* Written by the engine before the program starts. */
struct channel_setup {
    uint32_t version;
    struct source sources[MAX_SOURCES];
    uint32_t source_count;
    uint32_t gathers_maps; /* Modules that are not in `maps` add themselves. */
    uint32_t has_tty;
    uint32_t is_fast;     /* Every run takes the fast bodies, which leave only `counters`. */
    uint32_t is_compared; /* A fast run's streams are files, and a traced one lists `outputs`. */
    uint32_t checks_memory, checks_leaks;
    uint32_t may_return_null; /* The user lets a sanitizer refuse a block, and go on. */
    uint64_t memory_limit;
};

/* Written by the engine before each run. */
/* Why a run of a batch was given up, while its process went on. See runtime/rescue.h. */
enum abandonment { ABANDONED_NOT, ABANDONED_CRASH, ABANDONED_MEMORY, ABANDONED_COSTLY };

struct channel_order {
    uint64_t random_seed;
    uint64_t branch_limit;
    uint64_t megabyte_budget; /* If not 0, a run that asks for more in all is stopped. */
    uint32_t number_count;
    uint32_t checks_completeness;
    struct window window;
    struct checksum_list checksums; /* The known ones. */
    /* If not 0, the batch is not run, but given to the harness's own mutator. Every other input
     * then has so much room, and the next is its partner for a crossover. */
    uint32_t mutant_room;
    uint32_t abandons;   /* A bit for each abandonment that is allowed. */
    uint32_t batch_size; /* 0 unless a batch is requested. */
    uint32_t has_files;  /* A traced run is told of them. */

    /* An examined run is forked, has nothing symbolic, and fills `crash`. It alone reads the rest.
     */
    uint32_t is_examined;
    suspicion suspected;    /* It ends there, if it comes to that. */
    uint8_t stays_symbolic; /* For a violation that only shadows show. */
    uint8_t notes_refusals;
    uint8_t is_patient;    /* Its threads sleep in real time, for a while. */
    uint8_t garbage;       /* What its unused stack and heap hold. */
    uint64_t time_limit;   /* In nanoseconds. */
    uint64_t memory_limit; /* No more than the setup's. */
};

/* Reset by the engine before each run, and advanced by the run. A count may overshoot its limit. */
struct channel_tally {
    uint64_t seal;
    uint64_t steps, skipped_steps; /* Branches taken: since the path began, and before. */
    uint32_t calls;                /* Of functions that are not instrumented. */
    uint32_t megabytes;            /* That it has asked for. */
    uint32_t input_size;
    uint32_t node_count, condition_count, tables_size, notice_count, variable_count, output_count;
    uint32_t fallible_count, has_failed_call;
    uint32_t stop, forks;
    uint32_t first_process, /* Its id, once it has forked. */
        faulty_child;  /* The process id of one that has a fault. That stands, until it recovers. */
    uint32_t unjoined; /* The loss, from 1, of a program that was started and has not joined. */
    uint32_t conduit_count;
    uint32_t copied_source;    /* From 1: one of which the program has made a whole copy... */
    struct file_identity copy; /* ...in this file. */
    uint32_t fault_site; /* The same for the same fault of one instruction, or call that failed. */
    uint32_t fault_signal;  /* Of a fault that the run has not recovered from, however it ends. */
    uint32_t wants_no_test; /* A libFuzzer harness returned -1. */
    uint32_t read_input, truncated, out_of_memory;
    uint32_t saw_end;     /* It was checked for completeness, and passed to the end. */
    uint32_t is_harness;  /* All that it did was to call a libFuzzer harness on one input. */
    uint32_t has_mutator; /* That harness has one of its own. */
    uint32_t batch_done;  /* How many runs of the batch have ended well. */
    int32_t unfreed;      /* How many more blocks a sanitizer has given out than taken back. */
    uint32_t verification_count, was_forced; /* The latter if one of them would have failed. */
    struct checksum_list checksums;          /* Those that a traced run has seen. */
    uint32_t suspicion_count;
    suspicion suspicions[MAX_SUSPICIONS];
};

struct batch_run {
    /* Of its bytes in `input`, and of the failures that follow those. The engine writes these, the
     * run the rest. */
    uint32_t offset, size, failures_size;
    uint32_t hit_count; /* Its hits follow those of the run before. */
    uint32_t calls, wants_no_test, was_forced;
    uint32_t abandonment, fault_signal, fault_site; /* One that has these is the last. */
    int32_t unfreed;
    uint64_t steps;
    struct stream_part written[STREAM_COUNT]; /* Its part of each stream, if those are kept. */
};

/* What the launcher is to start: the file, the arguments and the environment, each with its NUL. */
struct command_words {
    uint32_t argument_count, variable_count;
    char text[MAX_WORDS_SIZE];
};

/* A pipe or a file that the program has written input to. Only the runtime reads this. */
struct conduit {
    struct file_identity identity;
    uint32_t size; /* Of a pipe: all that has gone into it. */
    bool is_pipe;
    char loss[120]; /* The place of a write that is not followed, and its line; or empty. */
    uint32_t loss_line;
    uint8_t bytes[CONDUIT_SIZE];
    uint32_t cells[CONDUIT_SIZE]; /* Their shadows. */
};

struct mutation {
    uint32_t size, room;
    uint8_t bytes[MAX_INPUT_SIZE];
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the seals must stand where they do.
struct channel {
    struct channel_setup setup;
    struct channel_order order;
    struct channel_tally tally;
    struct file_identity files[MAX_SOURCES]; /* Behind the sources that are files. */
    uint32_t maps_size;
    uint32_t server_id, server_pid; /* As /proc has it, and as the program does. */
    uint32_t sanitizer;             /* An enum sanitizer, from when the program starts. */
    struct notice notices[MAX_NOTICES];
    uint32_t tail[TAIL_LENGTH]; /* A ring of the latest branches, once `path` is full. */
    uint64_t seal;
    _Alignas(64) uint8_t hits[MAX_BRANCHES]; /* Counts that stop at 255; the engine clears them. */
    _Alignas(64) uint32_t counters[MAX_BRANCHES];
    struct batch_run batch[MAX_BATCH];
    branch_hit batch_hits[ENOUGH_HITS + MAX_BRANCHES];
    struct verification verifications[MAX_VERIFICATIONS]; /* Of the latest fast run. */
    struct mutation mutation;
    uint8_t input[MAX_INPUT_SIZE + MAX_VARIABLES_SIZE];
    int64_t numbers[MAX_NUMBERS];
    struct node nodes[MAX_NODES];
    struct note notes[MAX_NODES];
    struct conduit conduits[MAX_CONDUITS];
    struct condition conditions[MAX_CONDITIONS];
    expr_id outputs[MAX_OUTPUTS]; /* The symbolic values that it printed, or exited with. */
    struct fallible_call fallible_calls[MAX_FALLIBLE_CALLS];
    uint32_t path[MAX_PATH_LENGTH];
    uint8_t tables[MAX_TABLES_SIZE];
    struct crash_context crash;
    struct mark marks[MAX_NUMBERS]; /* Of an examined run, in turn. */
    union {
        _Alignas(8) uint8_t maps[MAX_MAPS_SIZE];
        struct command_words words; /* A launcher has no maps. */
    };
};
