/* A library's functions as its headers declare them, with the rules of their use. */
#pragma once

#include "base/memory.h"
#include "driver/table.h"
#include "store/json.h"

enum base_kind { BASE_void, BASE_integer, BASE_real, BASE_record, BASE_function, BASE_other };

/* So many pointers to a base. No spelling is const at its top. */
struct c_type {
    const char *spelling;
    const char *target_spelling; /* With one pointer less. */
    const char *base_spelling;
    uint32_t depth;
    uint32_t extent;     /* Of a parameter that is declared as an array, or 0. */
    bool has_rows;       /* It points to arrays. */
    enum base_kind base; /* The rest describe this. */
    uint32_t size;       /* 0 if it is incomplete. */
    uint32_t record;
    bool is_const, is_signed, is_char, is_bool;
    const json_t *enumerators, *signature; /* NULL but for an enum, and for a function. */
};

enum { API_MOST_AMOUNT = 4096 }; /* Of a number that asks for so much work or memory. */

/* The fields are as in a unit_slot. */
struct rule {
    enum unit_role role;
    int32_t partner;
    bool has_range;
    int64_t low, high;
    bool is_nullable, is_kept, is_shared;
    bool is_borrowed; /* What it gives is never destroyed. */
    bool is_given;    /* By the user, so nothing is learned in its place. */
};

/* Also a result, or a member. */
struct parameter {
    char *name; /* One is made up if the header has none. Empty for a member that cannot be set. */
    bool is_named;
    struct c_type type;
    uint32_t offset;   /* Of a member. */
    bool forbids_null; /* By an attribute. */
    struct rule rule;
    int32_t destructor; /* Of what it makes; or if any, the one that its object must have. */
};

typedef ARRAY(struct parameter) parameter_array;

/* X(name, what the file of rules says of it) */
#define PURPOSES(X)                                                                   \
    X(call, "the search calls it")                                                    \
    X(finishes, "so too, but its first object is only read and destroyed afterwards") \
    X(destroys, "it is called at the end, for each object that is left")              \
    X(describes, "it gives an object as text, which a test asserts before its end")   \
    X(skip, "it is never called")

enum purpose {
#define X(name, help) PURPOSE_##name,
    PURPOSES(X)
#undef X
        PURPOSE_COUNT
};

enum origin {
    ORIGIN_HEADER,
    ORIGIN_HELPER, /* free, fclose, stream_of and stream_dump. */
    ORIGIN_FILLER, /* It stands for a struct's initialiser. The members follow the struct. */
    ORIGIN_FEEDER, /* Likewise, for assignments to one that exists. */
};

struct api_function {
    char *name;
    parameter_array parameters;
    struct parameter result;
    const char *obstacle; /* Why no rule can have it called, or NULL. */
    enum origin origin;
    enum purpose purpose;
    uint16_t id;       /* From its name, so that inputs keep their sense as a header grows. */
    bool must_be_used; /* Its result. */
    bool is_chosen, is_target; /* These three are the plan's. */
    char *why_not;             /* It is left out, under the present rules. */
};

struct api_record {
    const char *name;
    parameter_array members;
    bool is_handle; /* The library allocates it. */
    bool is_plain;  /* Its caller fills it in. */
    bool is_fed;    /* Its caller only sets its buffers. */
    int32_t describer;
    int32_t error; /* As in a unit_type. */
};

struct api {
    json_t *declarations; /* Texts point into it. */
    ARRAY(struct api_function) functions;
    ARRAY(struct api_record) records; /* The first stands for UNIT_BLOCK. */
};

/* Takes what pathsmith-declarations has written. */
void api_init(struct api *api, json_t *declarations);
void api_free(struct api *api);

/* Gives it its id. */
void api_add(struct api *api, struct api_function function);
/* NULL if there is none. */
struct api_function *api_find(const struct api *api, const char *name);

/* A parameter; or with their count, the result. */
static inline struct parameter *api_slot(const struct api_function *function, size_t index)
{
    return index < function->parameters.count ? &function->parameters.items[index]
                                              : (struct parameter *)&function->result;
}

/* The record of the objects that a call gives through this slot, or else UNIT_BLOCK. */
uint32_t api_made_by(const struct api_function *function, size_t index);
/* The parameter that is this one's length or end, or UNIT_NONE. */
int32_t api_length_of(const struct api_function *function, size_t index);
/* True if C allows the role for that type. */
bool api_role_fits(enum unit_role role, const struct c_type *type);
/* What a value of the type is, once it is `depth` pointers deep. */
enum unit_form api_form(const struct c_type *type, uint32_t depth);
