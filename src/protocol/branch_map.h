/* The branch map: what the compiler knows of one object file, stored inside that file.
 *
 * A decision has two branches: decision d has branch 2d when its condition is true and 2d + 1 when
 * it is false. A switch is a run of decisions, one test for each label. Each module numbers its own
 * from 0; a program numbers them through, module after module, in the order of their maps.
 *
 * A map is a header, then the decisions, the files, the places, the symbols, the links, the
 * wordings and the strings, padded to a multiple of 8 bytes. A program's maps are stored end to
 * end. */
#pragma once

#include <stdint.h>

/* Output folders hold maps, so old ones must stay readable. Version 3 has no wordings. In
 * version 2, `hash` was also that of the bitcode. */
enum { MAP_MAGIC = 0x70616d50, MAP_VERSION = 4, WORDED_MAP_VERSION = 4, OLDEST_MAP_VERSION = 2 };

/* The first twelve features of a branch, in the paper's order. X(name, true when) */
#define STATIC_FEATURES(X)                                                              \
    X(in_main, "it is in main")                                                         \
    X(loop_true, "it is the true outcome of a loop's condition")                        \
    X(loop_false, "it is the false outcome of a loop's condition")                      \
    X(nested, "its decision is inside an arm of another")                               \
    X(external_call, "its condition uses the result of a function outside the program") \
    X(integer_constant, "its condition has an integer constant")                        \
    X(text_constant, "its condition has a string or character constant")                \
    X(pointer, "its condition compares or reads through a pointer")                     \
    X(local_variable, "its condition reads a local or a parameter")                     \
    X(in_loop, "it is inside a loop")                                                   \
    X(case_true, "it is the true outcome of a case test")                               \
    X(case_false, "it is the false outcome of a case test")

enum static_feature {
#define X(name, help) STATIC_##name,
    STATIC_FEATURES(X)
#undef X
        STATIC_FEATURE_COUNT
};

/* A run of links or places, or of strings from an offset. */
struct map_range {
    uint32_t first, count;
};

struct map_header {
    uint32_t magic, version;
    uint32_t size; /* Of the whole map, in bytes. */
    uint32_t decision_count, symbol_count, link_count, strings_size, file_count, place_count;
    uint32_t source; /* The main source file: an offset into the strings, as all names are. */
    struct map_range dictionary; /* String constants that might be tokens of the input. */
    uint64_t hash; /* Of the module's code, wherever it was built: compiler/identity.c. */
};

/* A link is `payload << 2 | kind`: something that can come next, with no decision in between. A
 * list goes on past a call, and ends where its function returns. */
enum link_kind {
    LINK_DECISION, /* A decision of the same function. */
    LINK_CALL,     /* A call of a symbol. */
    LINK_INDIRECT, /* A call through a pointer, to a function of this signature. */
};

/* No place names one that is only included, and gives no code. */
struct map_file {
    uint64_t hash; /* Of its text; 0 if that could not be read. */
    uint32_t name, directory;
};

enum { MAP_NO_CALLEE = INT32_MAX };

/* A line of source, and perhaps a call on it. Only reports read places. A stretch is those that are
 * sure to run from some point on, up to the next decision. */
struct map_place {
    uint32_t file, line;
    uint32_t callee; /* A symbol, or MAP_NO_CALLEE. */
};

struct map_decision {
    uint64_t label;         /* Of a case test: the value, zero-extended. */
    uint32_t case_position; /* Of a case test: its place in its switch, from 1. Otherwise 0. */
    uint32_t function;      /* A symbol. */
    uint32_t file, line, column;
    uint16_t features[2]; /* A bit for each static_feature, but external_call. */
    struct map_range next[2];
    struct map_range
        calls; /* Calls whose results the condition uses: these settle external_call. */
    struct map_range stretches[2];
    struct map_range origins; /* The places of calls that the condition's value may come from. */
};

enum wording_flag {
    WORDING_NEGATED = 1, /* The source has a `!`, so its true outcome is the second branch. */
    /* The condition tests the result of a call, and one of its branches means that this failed. */
    WORDING_FIRST_FAILS = 2,
    WORDING_SECOND_FAILS = 4,
    WORDING_OF_IO = 8, /* That call is no allocation. */
};

/* How the source puts a decision. Only reports read these. */
struct map_wording {
    uint32_t flags;
    uint32_t label_line, label; /* Of a case test, where and how that is spelled; or line 0. */
};

enum symbol_flag { SYMBOL_DEFINED = 1, SYMBOL_LOCAL = 2, SYMBOL_ADDRESS_TAKEN = 4 };

/* A function that the module defines or mentions. */
struct map_symbol {
    uint32_t name;
    uint32_t flags;
    uint32_t signature; /* A 30-bit hash of its type, with all pointers alike. */
    struct map_range entry;
    struct map_range stretch; /* From its entry. The first place is its own line. */
};

static inline uint32_t branch_opposite(uint32_t branch)
{
    return branch ^ 1;
}
