#include "unit/guess.h"

#include "unit/names.h"

#define LENGTHS "*len *length *size sz n nbytes bytes count cnt num nmemb avail capacity cap max"
#define AMOUNTS LENGTHS " *alloc* *buffer width height rows cols columns depth indent"
#define CAPACITIES "max cap capacity"
#define DIMENSIONS "[wh] width height rows cols columns stride pitch"
#define OUTPUTS "out* dest* dst* result target to buf buffer"
#define INPUTS "in input src* source"
#define USER_DATA "user* data* ctx context arg* opaque priv* cookie closure baton udata"
#define DESTRUCTORS "*free *delete *destroy *close release unref decref dispose cleanup"
#define LAST_WORDS DESTRUCTORS " end fini deinit done term"
#define INITIALISERS "*init initiali[sz]e"
#define OPENERS "setup new create open"

enum { MOST_DIMENSION = 8 }; /* So that a picture with four channels fits into UNIT_PADDING. */

static bool is_bytes(const struct c_type *type)
{
    return api_role_fits(ROLE_string, type);
}

static bool is_called(const struct parameter *parameter, const char *list)
{
    return parameter->is_named && name_has(parameter->name, list);
}

/* Lengths */

/* After a string, `stream_size` is the size of something else. */
static bool is_of_another(const struct parameter *pointer, const struct parameter *number)
{
    char *words = name_words(number->name, ' '), *own = name_words(pointer->name, ' '),
         *rest = words;
    bool is = false;
    for (const char *word; (word = strsep(&rest, " "));)
        is |= !name_has(word, LENGTHS " " OUTPUTS " " INPUTS " data str string text ?") &&
              !name_has(word, own);
    free(words);
    free(own);
    return is && pointer->is_named && pointer->type.is_char && pointer->type.is_const;
}

static bool may_be_length(const struct parameter *pointer, const struct parameter *number)
{
    const struct c_type *type = &number->type;
    if (number->rule.role == ROLE_length || !api_role_fits(ROLE_length, type) || type->size < 2 ||
        type->enumerators ||
        (type->depth && (type->is_const || (pointer->type.is_const && pointer->type.is_char))))
        return false;
    if (is_called(number, DIMENSIONS))
        return false;
    if (!number->is_named)
        return strstr(type->spelling, "size") || !pointer->type.is_char;
    return (is_called(number, LENGTHS) || (!type->depth && strstr(type->spelling, "size_t"))) &&
           !is_of_another(pointer, number);
}

/* An `int *count` is no array, whatever follows it. */
static bool may_have_length(const struct parameter *parameter)
{
    const struct c_type *type = &parameter->type;
    if (type->depth == 2)
        return type->is_char && type->is_const && !is_called(parameter, "out* end err*");
    return api_role_fits(ROLE_buffer, type) && !type->extent &&
           (is_bytes(type) || type->is_const || is_called(parameter, "buf* arr* values data *s") ||
            (parameter->is_named && !is_called(parameter, LENGTHS " out* result err* index pos*")));
}

/* The capacity of a member says nothing of what it holds, and a library may read on to a NUL. */
static bool is_members_capacity(const struct api_function *function, const struct parameter *number)
{
    return function->origin == ORIGIN_FILLER && is_called(number, CAPACITIES);
}

/* It mostly comes next, and else just before. */
static void pair_lengths(struct api_function *function)
{
    parameter_array *parameters = &function->parameters;
    for (int32_t step = 1; step >= -1; step -= 2) {
        ARRAY_EACH(pointer, *parameters) {
            const int32_t index = (int32_t)(pointer - parameters->items);
            struct parameter *other = pointer + step;
            if (index + step < 0 || index + step >= (int32_t)parameters->count ||
                pointer->rule.role != ROLE_null || !may_have_length(pointer) ||
                !may_be_length(pointer, other) || is_members_capacity(function, other) ||
                (step < 0 && (pointer->type.is_char || other->type.depth)))
                continue;
            other->rule = (struct rule){ROLE_length, .partner = index};
            pointer->rule.role = pointer->type.depth == 2 ? ROLE_strings : ROLE_buffer;
        }
    }
}

/* As in find(begin, end). */
static void pair_ends(parameter_array *parameters)
{
    for (size_t i = 1; i < parameters->count; i++) {
        struct parameter *end = &parameters->items[i], *start = end - 1;
        if (start->rule.role == ROLE_null && api_role_fits(ROLE_end, &start->type) &&
            strcmp(start->type.spelling, end->type.spelling) == 0 &&
            (end->type.is_const || is_bytes(&end->type)) && is_called(end, "end limit stop last")) {
            start->rule.role = ROLE_buffer;
            end->rule = (struct rule){ROLE_end, .partner = (int32_t)i - 1};
        }
    }
}

/* Roles */

static bool is_output(const struct api_function *function, const struct parameter *parameter)
{
    if (parameter->type.is_const || is_called(parameter, INPUTS) ||
        name_has(function->name, "*write parse*"))
        return false;
    return !parameter->is_named || is_called(parameter, OUTPUTS);
}

static bool is_path(const struct api_function *function, const struct parameter *parameter)
{
    if (parameter->is_named)
        return is_called(parameter, "*path *filename fname file pathname");
    return parameter == function->parameters.items && name_has(function->name, "*open file");
}

static enum unit_role role_of_bytes(const struct api_function *function,
                                    const struct parameter *parameter)
{
    const struct c_type *type = &parameter->type;
    if (type->base == BASE_void)
        return type->is_const && !is_called(parameter, USER_DATA) ? ROLE_buffer : ROLE_null;
    if (type->is_char && is_path(function, parameter))
        return ROLE_path;
    if (is_output(function, parameter))
        return ROLE_room;
    return type->is_char ? ROLE_string : ROLE_buffer;
}

/* Of the functions that take it, those whose names have one of the words. */
static size_t count_takers(const struct api *api, uint32_t record, const char *words)
{
    size_t count = 0;
    ARRAY_EACH(function, api->functions)
        ARRAY_EACH(parameter, function->parameters)
            count += function->origin == ORIGIN_HEADER && parameter->type.record == record &&
                     name_has(function->name, words);
    return count;
}

/* Nothing initialises a struct that no other function takes. To open one may come after that. */
static bool initialises(const struct api *api, const struct api_function *function)
{
    const uint32_t record = function->parameters.items->type.record;
    return count_takers(api, record, "*") > 1 &&
           name_has(function->name,
                    count_takers(api, record, INITIALISERS) ? INITIALISERS : OPENERS);
}

/* One that is not the first is mostly there to be filled in. */
static enum unit_role role_of_record(const struct api *api, const struct api_function *function,
                                     const struct parameter *parameter)
{
    const struct c_type *type = &parameter->type;
    if (type->depth > 1)
        return type->depth == 2 && name_has(function->name, DESTRUCTORS) ? ROLE_object : ROLE_out;
    if (api->records.items[type->record].is_handle || !type->depth)
        return ROLE_object;
    if (parameter->is_named && name_ends_in(parameter->name, "start begin end"))
        return ROLE_null; /* An empty array. */
    if (type->is_const || is_called(parameter, "src source from"))
        return ROLE_object;
    const bool is_first = parameter == function->parameters.items;
    return is_called(parameter, "dest dst") || is_first == initialises(api, function) ? ROLE_fresh
                                                                                      : ROLE_object;
}

static enum unit_role role_of(const struct api *api, const struct api_function *function,
                              const struct parameter *parameter)
{
    const struct c_type *type = &parameter->type;
    if (type->base == BASE_record)
        return role_of_record(api, function, parameter);
    if (type->depth == 0)
        return ROLE_number;
    if (type->base >= BASE_function)
        return api_role_fits(ROLE_callback, type) ? ROLE_callback : ROLE_null;
    if (type->depth > 1)
        return api_role_fits(ROLE_strings, type) && is_called(parameter, "argv *s") ? ROLE_strings
                                                                                    : ROLE_out;
    if (type->extent)
        return is_output(function, parameter) ? ROLE_room : ROLE_buffer;
    if (is_bytes(type))
        return role_of_bytes(function, parameter);
    return type->is_const ? ROLE_buffer : is_called(parameter, "buf* arr*") ? ROLE_room : ROLE_out;
}

static void set_range(struct rule *rule, int64_t low, int64_t high)
{
    *rule = (struct rule){ROLE_number, UNIT_NONE, true, .low = low, .high = high};
}

static bool has_unmeasured_array(const struct api_function *function)
{
    for (size_t i = 0; i < function->parameters.count; i++) {
        const enum unit_role role = function->parameters.items[i].rule.role;
        if ((role == ROLE_buffer || role == ROLE_room) && api_length_of(function, i) == UNIT_NONE)
            return true;
    }
    return false;
}

/* A large amount would only ask for memory. After fread's size comes a count. */
static void bound_number(const struct api_function *function, struct parameter *parameter)
{
    const struct c_type *type = &parameter->type;
    const bool follows_length =
        parameter > function->parameters.items && parameter[-1].rule.role == ROLE_length;
    if (type->base != BASE_integer || type->enumerators)
        return;
    if (type->is_bool || (follows_length && is_called(parameter, "nmemb nitems items count n")))
        set_range(&parameter->rule, 0, 1);
    else if (is_members_capacity(function, parameter))
        set_range(&parameter->rule, 0, 0);
    else if (is_called(parameter, DIMENSIONS) && has_unmeasured_array(function))
        set_range(&parameter->rule, 0, MOST_DIMENSION);
    else if (is_called(parameter, "fd filedes") ||
             (!parameter->is_named && name_has(function->name, "*dopen")))
        set_range(&parameter->rule, -1, -1);
    else if (type->size > 1 && (is_called(parameter, AMOUNTS) || strstr(type->spelling, "size_t")))
        set_range(&parameter->rule, -type->is_signed, API_MOST_AMOUNT);
}

/* As in remove_child(parent, child), in seek(iterator, node), and in append(list, item). */
static void guess_relations(struct api_function *function)
{
    struct parameter *first = function->parameters.items;
    if (function->parameters.count < 2 || first->rule.role != ROLE_object)
        return;
    struct parameter *last = first + function->parameters.count - 1;
    if (first[1].rule.role == ROLE_object &&
        ((is_called(first, "parent container list owner") &&
          name_has(function->name, "detach remove replace unlink delete erase")) ||
         (is_called(first, "it iter iterator cursor") &&
          name_has(function->name, "reset seek goto move"))))
        first[1].rule.partner = 0;
    last->rule.is_kept =
        last->rule.role == ROLE_object && last->type.depth && !last->type.is_const &&
        last->rule.partner == UNIT_NONE &&
        name_has(function->name, "add append prepend insert replace push set attach");
}

static void guess_parameters(const struct api *api, struct api_function *function)
{
    if (function->origin == ORIGIN_HEADER)
        pair_ends(&function->parameters);
    pair_lengths(function);
    ARRAY_EACH(parameter, function->parameters) {
        enum unit_role *role = &parameter->rule.role;
        if (*role == ROLE_buffer && is_output(function, parameter))
            *role = ROLE_room;
        else if (*role == ROLE_null)
            *role = role_of(api, function, parameter);
        parameter->rule.is_shared =
            parameter->type.depth && name_has(function->name, "reference view alias");
    }
    ARRAY_EACH(parameter, function->parameters)
        if (parameter->rule.role == ROLE_number)
            bound_number(function, parameter);
    if (function->result.type.base == BASE_record && !function->result.type.depth)
        function->result.rule.role = ROLE_fresh;
    guess_relations(function);
}

/* Purposes */

/* The one parameter that takes an object, if the others are plain; or NULL. */
static const struct parameter *sole_object(const struct api_function *function)
{
    const struct parameter *found = NULL;
    ARRAY_EACH(parameter, function->parameters) {
        const enum unit_role role = parameter->rule.role;
        if (role != ROLE_number && role != ROLE_out && (found || role != ROLE_object))
            return NULL;
        found = role == ROLE_object ? parameter : found;
    }
    return found;
}

static bool frees_blocks(const struct api_function *function)
{
    return function->parameters.count == 1 && is_bytes(&function->parameters.items->type) &&
           function->result.type.depth == 0 && name_ends_in(function->name, "*free");
}

/* A bare `void *` that is no user's own may be anything. */
static bool takes_unknown(const struct api_function *function)
{
    bool has_callback = false, takes = false;
    ARRAY_EACH(parameter, function->parameters) {
        has_callback |= parameter->type.base == BASE_function;
        takes |= parameter->rule.role == ROLE_null && parameter->type.base == BASE_void &&
                 !is_called(parameter, USER_DATA);
    }
    return takes && !has_callback;
}

static enum purpose purpose_of(const struct api *api, const struct api_function *function)
{
    const struct parameter *object = sole_object(function);
    const struct c_type *result = &function->result.type;
    if (name_has(function->name, "*realloc"))
        return PURPOSE_skip;
    if (object && name_has(function->name, "close") &&
        count_takers(api, object->type.record, "free delete destroy"))
        return PURPOSE_call;
    if (frees_blocks(function) ||
        (object && !object->type.is_const && result->depth == 0 &&
         (name_ends_in(function->name,
                       function->parameters.count == 1 ? LAST_WORDS : DESTRUCTORS) ||
          (function->parameters.count == 1 && name_has(function->name, DESTRUCTORS)))))
        return PURPOSE_destroys;
    if (object && api_form(result, result->depth) == FORM_TEXT && !result->is_const &&
        name_has(function->name, "print* dump* render seriali[sz]e tostr* stringify format to"))
        return PURPOSE_describes;
    if (takes_unknown(function))
        return PURPOSE_skip;
    return function->parameters.count && function->parameters.items->rule.role == ROLE_object &&
                   name_ends_in(function->name, "finish final finali[sz]e")
               ? PURPOSE_finishes
               : PURPOSE_call;
}

/* Structs */

static void make_handle(struct c_type *type, const char *name, uint32_t record)
{
    const bool is_named_so = type->depth && strcmp(type->spelling, name) == 0;
    if (is_named_so || (type->depth == 2 && strcmp(type->target_spelling, name) == 0))
        *type = (struct c_type){type->spelling,      type->target_spelling, name,
                                is_named_so ? 1 : 2, .base = BASE_record,   .record = record};
}

/* A name for `char *` that has its own destructor is a handle's, whatever it points to. */
static void find_text_handles(struct api *api)
{
    ARRAY_EACH(destructor, api->functions) {
        if (!frees_blocks(destructor) || !destructor->parameters.items->type.is_char ||
            strchr(destructor->parameters.items->type.spelling, '*'))
            continue;
        const char *name = destructor->parameters.items->type.spelling;
        ARRAY_EACH(function, api->functions)
            for (size_t i = 0; i <= function->parameters.count; i++)
                make_handle(&api_slot(function, i)->type, name, (uint32_t)api->records.count);
        ARRAY_PUSH(api->records, (struct api_record){.name = name});
    }
}

static void find_errors(struct api *api)
{
    ARRAY_EACH(record, api->records) {
        record->error = UNIT_NONE;
        ARRAY_EACH(member, record->members)
            if (api_form(&member->type, member->type.depth) == FORM_INTEGER &&
                (strcmp(member->name, "error") == 0 || strcmp(member->name, "err") == 0))
                record->error = (int32_t)(member - record->members.items);
    }
}

static void find_handles(struct api *api)
{
    ARRAY_EACH(function, api->functions) {
        for (size_t i = 0; i <= function->parameters.count; i++) {
            const struct c_type *type = &api_slot(function, i)->type;
            const uint32_t depth = i == function->parameters.count ? 1 : 2;
            api->records.items[type->record].is_handle |=
                !type->size || (type->depth == depth && !type->is_const);
        }
    }
}

struct usage {
    const struct parameter *example; /* One that takes it as an object. */
    bool is_initialised, is_destroyed;
};

static struct usage usage_of(const struct api *api, uint32_t record)
{
    struct usage usage = {0};
    ARRAY_EACH(function, api->functions) {
        ARRAY_EACH(parameter, function->parameters) {
            if (function->obstacle || parameter->type.record != record || parameter->type.depth > 1)
                continue;
            usage.example = parameter;
            usage.is_destroyed |= function->purpose == PURPOSE_destroys;
            usage.is_initialised |=
                parameter->rule.role == ROLE_fresh && parameter == function->parameters.items;
        }
    }
    return usage;
}

/* With the roles that its members would have as parameters. */
static struct api_function setter_of(const struct api *api, const struct parameter *example,
                                     enum origin origin)
{
    const char *spelling = example->type.base_spelling, *space = strrchr(spelling, ' ');
    struct api_function setter = {memory_format("%s.%s", space ? space + 1 : spelling,
                                                origin == ORIGIN_FILLER ? "new" : "set"),
                                  .origin = origin,
                                  .result = {.rule.partner = UNIT_NONE, .destructor = UNIT_NONE}};
    struct parameter self = *example;
    self.name = memory_format("self");
    self.type.depth = 1;
    self.type.is_const = false;
    self.forbids_null = true;
    self.rule =
        (struct rule){origin == ORIGIN_FILLER ? ROLE_fresh : ROLE_object, .partner = UNIT_NONE};
    ARRAY_PUSH(setter.parameters, self);
    ARRAY_EACH(member, api->records.items[example->type.record].members) {
        ARRAY_PUSH(setter.parameters, *member);
        setter.parameters.items[setter.parameters.count - 1].name =
            memory_format("%s", member->name);
    }
    guess_parameters(api, &setter);
    return setter;
}

static bool is_of_buffer(const struct parameter *member)
{
    return member->rule.role == ROLE_length && !member->type.depth;
}

/* Keeps the buffers with their lengths; or all that is plain, too. */
static void keep_members(struct api_function *setter, bool keeps_plain)
{
    struct parameter *all = setter->parameters.items;
    int32_t *moved = memory_new(setter->parameters.count, sizeof *moved);
    size_t kept = 1;
    for (size_t i = 1; i < setter->parameters.count; i++) {
        const enum unit_role role = all[i].rule.role;
        const int32_t length = api_length_of(setter, i);
        const bool is_plain = role == ROLE_string || role == ROLE_callback ||
                              (role == ROLE_number && api_role_fits(role, &all[i].type));
        const bool stays = is_of_buffer(&all[i]) || (keeps_plain && is_plain) ||
                           (length != UNIT_NONE && is_of_buffer(&all[length]));
        moved[i] = stays && *all[i].name && kept < UNIT_MOST_SLOTS ? (int32_t)kept++ : 0;
    }
    kept = 1;
    for (size_t i = 1; i < setter->parameters.count; i++) {
        struct rule *rule = &all[i].rule;
        if (rule->role == ROLE_length && !(rule->partner = moved[rule->partner]))
            set_range(rule, 0, 0);
        if (moved[i])
            all[kept++] = all[i];
        else
            free(all[i].name);
    }
    setter->parameters.count = kept;
    free(moved);
}

/* Numbers that describe what other pointers lead to could not be chosen freely. */
static bool is_plain(const struct api_function *setter)
{
    for (size_t i = 1; i < setter->parameters.count; i++) {
        const struct parameter *member = &setter->parameters.items[i];
        if (member->type.depth &&
            (member->type.base == BASE_record || member->rule.role == ROLE_out))
            return false;
    }
    return true;
}

/* A struct that the library initialises is never set, but for the buffers of a stream. */
static void add_setters(struct api *api, uint32_t record)
{
    const struct usage usage = usage_of(api, record);
    if (!usage.example || api->records.items[record].is_handle)
        return;
    struct api_function setters[] = {setter_of(api, usage.example, ORIGIN_FILLER),
                                     setter_of(api, usage.example, ORIGIN_FEEDER)};
    const bool is_stream = usage.is_initialised || usage.is_destroyed || !is_plain(setters);
    api->records.items[record].is_plain = !is_stream;
    keep_members(&setters[0], !is_stream);
    keep_members(&setters[1], false);
    api->records.items[record].is_fed = is_stream && setters[1].parameters.count > 1;
    setters[0].obstacle = usage.is_initialised ? "the library initialises it" : NULL;
    setters[1].obstacle = api->records.items[record].is_fed ? NULL : "it has no buffers";
    api_add(api, setters[0]);
    api_add(api, setters[1]);
}

void guess_rules(struct api *api)
{
    find_text_handles(api);
    find_handles(api);
    find_errors(api);
    ARRAY_EACH(function, api->functions) {
        guess_parameters(api, function);
        function->purpose = purpose_of(api, function);
        if (frees_blocks(function))
            function->parameters.items->rule = (struct rule){ROLE_object, .partner = UNIT_NONE};
    }
    for (uint32_t record = 1; record < api->records.count; record++)
        add_setters(api, record);
}
