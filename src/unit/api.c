#include "unit/api.h"

#include "base/hash.h"

static enum base_kind base_named(const char *name)
{
    static const char *const names[] = {"void", "integer", "real", "record", "function"};
    enum base_kind base = 0;
    while (base < LENGTH(names) && strcmp(names[base], name) != 0)
        base++;
    return base;
}

static uint32_t record_named(const struct api *api, const char *name)
{
    for (uint32_t i = 1; name && i < api->records.count; i++)
        if (strcmp(api->records.items[i].name, name) == 0)
            return i;
    return UNIT_BLOCK;
}

static struct c_type read_type(const struct api *api, const json_t *json)
{
    return (struct c_type){
        json_text_at(json, "spelling"),
        json_text_at(json, "target_spelling"),
        json_text_at(json, "base_spelling"),
        (uint32_t)json_number_at(json, "depth"),
        (uint32_t)json_number_at(json, "extent"),
        json_flag_at(json, "has_rows"),
        base_named(json_text_at(json, "base")),
        (uint32_t)json_number_at(json, "size"),
        record_named(api, json_text_at(json, "record")),
        json_flag_at(json, "is_const"),
        json_flag_at(json, "is_signed"),
        json_flag_at(json, "is_char"),
        json_flag_at(json, "is_bool"),
        json_object_get(json, "enumerators"),
        json_object_get(json, "signature"),
    };
}

static struct parameter parameter_of(const struct api *api, char *name, const json_t *type)
{
    return (struct parameter){name, .type = read_type(api, type), .rule.partner = UNIT_NONE,
                              .destructor = UNIT_NONE};
}

static void read_list(const struct api *api, const json_t *list, bool names_all,
                      parameter_array *parameters)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *json = json_array_get(list, i);
        const char *name = json_text_at(json, "name");
        struct parameter parameter = parameter_of(
            api, *name || !names_all ? memory_format("%s", name) : memory_format("arg%zu", i + 1),
            json_object_get(json, "type"));
        parameter.is_named = *name;
        parameter.offset = (uint32_t)json_number_at(json, "offset");
        ARRAY_PUSH(*parameters, parameter);
    }
}

/* The attribute lists parameters from 1, or else stands for all. */
static void read_nonnull(struct api_function *function, const char *text)
{
    for (const char *at = text; (at = strstr(at, "((nonnull"));) {
        at += strlen("((nonnull");
        ARRAY_EACH(parameter, function->parameters)
            parameter->forbids_null |= *at != '(';
        for (char *end; *at == '(' || *at == ','; at = end) {
            const size_t number = strtoul(at + 1, &end, 10);
            if (number - 1 < function->parameters.count)
                function->parameters.items[number - 1].forbids_null = true;
        }
    }
}

static const char *obstacle_of(const struct api_function *function, const json_t *json)
{
    ARRAY_EACH(parameter, function->parameters) {
        const struct c_type *type = &parameter->type;
        if (strstr(type->spelling, "va_list"))
            return "it takes a va_list";
        if ((type->depth == 0 && type->base >= BASE_function) || type->has_rows)
            return "it takes a kind of value that is not supported";
    }
    if (json_flag_at(json, "is_variadic"))
        return "it takes a variable number of arguments";
    if (function->parameters.count > UNIT_MOST_SLOTS)
        return "it has too many parameters";
    if (strstr(json_text_at(json, "text"), "noreturn"))
        return "it does not return";
    return json_flag_at(json, "is_deprecated") ? "it is deprecated" : NULL;
}

static struct api_function read_function(const struct api *api, const char *name,
                                         const json_t *json)
{
    const char *text = json_text_at(json, "text");
    struct api_function function = {
        memory_format("%s", name),
        .origin = json_flag_at(json, "is_helper") ? ORIGIN_HELPER : ORIGIN_HEADER,
        .result = parameter_of(api, memory_format("result"), json_object_get(json, "result")),
        .must_be_used =
            strstr(text, "warn_unused_result") || strstr(text, "((pure") || strstr(text, "((const"),
    };
    read_list(api, json_object_get(json, "parameters"), true, &function.parameters);
    read_nonnull(&function, text);
    function.obstacle = obstacle_of(&function, json);
    return function;
}

void api_add(struct api *api, struct api_function function)
{
    function.id = (uint16_t)hash_bytes(function.name, strlen(function.name));
    for (size_t i = 0; i < api->functions.count && i < UINT16_MAX;) {
        const bool is_taken = api->functions.items[i].id == function.id;
        function.id += is_taken;
        i = is_taken ? 0 : i + 1;
    }
    ARRAY_PUSH(api->functions, function);
}

void api_init(struct api *api, json_t *declarations)
{
    json_t *records = json_object_get(declarations, "records"),
           *functions = json_object_get(declarations, "functions");
    *api = (struct api){.declarations = declarations};
    ARRAY_PUSH(api->records, (struct api_record){.name = "block"});
    for (void *it = json_object_iter(records); it; it = json_object_iter_next(records, it))
        ARRAY_PUSH(api->records, (struct api_record){.name = json_object_iter_key(it)});
    for (struct api_record *record = api->records.items + 1;
         record < api->records.items + api->records.count; record++)
        read_list(api, json_object_get(records, record->name), false, &record->members);
    for (void *it = json_object_iter(functions); it; it = json_object_iter_next(functions, it))
        api_add(api, read_function(api, json_object_iter_key(it), json_object_iter_value(it)));
}

static void free_list(parameter_array *parameters)
{
    ARRAY_EACH(parameter, *parameters)
        free(parameter->name);
    ARRAY_FREE(*parameters);
}

void api_free(struct api *api)
{
    ARRAY_EACH(function, api->functions) {
        free_list(&function->parameters);
        free(function->result.name);
        free(function->name);
        free(function->why_not);
    }
    ARRAY_EACH(record, api->records)
        free_list(&record->members);
    ARRAY_FREE(api->functions);
    ARRAY_FREE(api->records);
    json_decref(api->declarations);
}

struct api_function *api_find(const struct api *api, const char *name)
{
    ARRAY_EACH(function, api->functions)
        if (strcmp(function->name, name) == 0)
            return function;
    return NULL;
}

uint32_t api_made_by(const struct api_function *function, size_t index)
{
    const struct parameter *slot = api_slot(function, index);
    const bool makes = index == function->parameters.count ? slot->type.depth <= 1
                       : slot->rule.role == ROLE_out       ? slot->type.depth == 2
                                                           : slot->rule.role == ROLE_fresh;
    return makes ? slot->type.record : UNIT_BLOCK;
}

int32_t api_length_of(const struct api_function *function, size_t index)
{
    for (size_t i = 0; i < function->parameters.count; i++) {
        const struct rule *rule = &function->parameters.items[i].rule;
        if (unit_is_measure(rule->role) && rule->partner == (int32_t)index)
            return (int32_t)i;
    }
    return UNIT_NONE;
}

bool api_role_fits(enum unit_role role, const struct c_type *type)
{
    const bool is_number = type->base == BASE_integer || type->base == BASE_real;
    const bool is_byte = type->base == BASE_void || (type->base == BASE_integer && type->size == 1);
    switch (role) {
    case ROLE_number:
        return type->depth == 0 && is_number;
    case ROLE_length:
        return type->depth <= 1 && type->base == BASE_integer;
    case ROLE_string:
    case ROLE_path:
        return type->depth == 1 && is_byte;
    case ROLE_end:
    case ROLE_buffer:
    case ROLE_room:
        return type->depth == 1 && (is_number || is_byte);
    case ROLE_strings:
        return type->depth == 2 && type->is_char;
    case ROLE_object:
        return type->depth <= 2 && type->base == BASE_record;
    case ROLE_fresh:
        return type->depth == 1 && type->base == BASE_record && type->size;
    case ROLE_out:
        return type->depth > 1 || (type->depth == 1 && is_number);
    case ROLE_callback:
        return type->depth == 1 && json_flag_at(type->signature, "is_simple");
    default:
        return type->depth > 0;
    }
}

enum unit_form api_form(const struct c_type *type, uint32_t depth)
{
    if (depth)
        return depth == 1 && type->is_char ? FORM_TEXT : FORM_POINTER;
    return type->base == BASE_integer ? FORM_INTEGER
           : type->base == BASE_real  ? FORM_REAL
                                      : FORM_NOTHING;
}
