/* A value gets a variable only if C needs one, or if it is used again. */
#include "unit/render.h"

#include "driver/objects.h"
#include "input/failures.h"
#include "report/memstream.h"
#include "unit/literals.h"
#include "unit/names.h"

#include <inttypes.h>

#define RESERVED                                                                               \
    "auto bool break case char const continue default do double else enum errno extern float " \
    "for free goto if inline int long main register restrict return short signed sizeof "      \
    "static struct switch typedef union unsigned void volatile while"

struct variable {
    const char *name; /* NULL if there is none. */
    uint32_t record;
    bool is_struct; /* Else a pointer. */
};

typedef const char *call_names[UNIT_MOST_SLOTS];

struct scope {
    struct rendering *rendering;
    FILE *out;
    const struct script *script;
    const struct script_call *call;
    string_array names;
    struct variable objects[UNIT_MOST_OBJECTS];
    call_names *arguments; /* For each call, the variables that were declared for it. */
};

static const char **names_now(const struct scope *scope)
{
    return scope->arguments[scope->call - scope->script->calls.items];
}

/* Names */

static bool is_taken(const struct scope *scope, const char *name, const struct c_type *type)
{
    ARRAY_EACH(taken, scope->names)
        if (strcmp(*taken, name) == 0)
            return true;
    return strcmp(type->base_spelling, name) == 0 || strcmp(type->spelling, name) == 0 ||
           api_find(scope->rendering->api, name) ||
           (!strchr(name, '_') && name_has(name, RESERVED));
}

static const char *new_name(struct scope *scope, const char *stem, const struct c_type *type)
{
    char *words = name_words(stem, '_'), *name = memory_format("%s", words);
    for (uint32_t number = strcmp(type->base_spelling, name) == 0 ? 1 : 2;
         is_taken(scope, name, type); number++) {
        free(name);
        name = memory_format("%s%u", words, number);
    }
    ARRAY_PUSH(scope->names, name);
    free(words);
    return name;
}

/* After the last word of its type that says anything. */
static const char *new_object_name(struct scope *scope, const struct c_type *type)
{
    char *words = name_words(type->base_spelling, ' '), *space;
    while ((space = strrchr(words, ' ')) && name_has(space + 1, "? struct st ptr rec type [0-9]*"))
        *space = '\0';
    if (!space && name_has(words, "struct union"))
        *words = '\0';
    const char *stem = type->base != BASE_record ? type->is_char ? "text" : "block"
                       : space                   ? space + 1
                       : *words                  ? words
                                                 : "object";
    const char *name = new_name(scope, stem, type);
    free(words);
    return name;
}

/* Arguments */

static const char *element_of(const struct c_type *type)
{
    return type->base == BASE_void ? "unsigned char" : type->base_spelling;
}

static void put_content(FILE *out, const struct fact *fact, const struct c_type *type)
{
    if (type->size <= 1 && !type->is_bool)
        literal_put_string(out, fact->bytes.items, fact->bytes.count);
    else
        literal_put_elements(out, fact->bytes.items, fact->bytes.count, type);
}

/* 0 if its content says so, or if it has none. */
static size_t array_length(const struct scope *scope, size_t index)
{
    const struct parameter *parameter = api_slot(scope->call->function, index);
    const struct fact *fact = script_argument(scope->call, index);
    const size_t count = fact->bytes.count / MAX(parameter->type.size, 1);
    if (parameter->rule.role == ROLE_room)
        return (size_t)fact->integer;
    if (parameter->rule.role == ROLE_string)
        return 0;
    const bool has_length = api_length_of(scope->call->function, index) != UNIT_NONE;
    return scope->rendering->asserts && has_length && !parameter->type.extent
               ? 0
               : unit_buffer_length(count, parameter->type.extent, has_length);
}

static bool has_end(const struct api_function *function, size_t index)
{
    const int32_t length = api_length_of(function, index);
    return length != UNIT_NONE && api_slot(function, (size_t)length)->rule.role == ROLE_end;
}

static void declare_array(struct scope *scope, size_t index)
{
    const struct parameter *parameter = api_slot(scope->call->function, index);
    const struct fact *fact = script_argument(scope->call, index);
    const struct c_type *type = &parameter->type;
    const size_t length = array_length(scope, index);
    const bool is_room = parameter->rule.role == ROLE_room;
    if (type->is_const && !length && !is_room && !has_end(scope->call->function, index) &&
        (scope->rendering->asserts || parameter->rule.role == ROLE_string))
        return;
    const char *name = names_now(scope)[index] = new_name(scope, parameter->name, type);
    fprintf(scope->out, "    %s%s %s[%.0zu] = ", type->is_const ? "const " : "", element_of(type),
            name, MAX(length, is_room));
    if (is_room)
        fputs("{0}", scope->out);
    else
        put_content(scope->out, fact, type);
    fputs(";\n", scope->out);
}

static void declare_cell(struct scope *scope, size_t index)
{
    const struct parameter *parameter = api_slot(scope->call->function, index);
    const struct c_type *type = &parameter->type;
    const char *name = names_now(scope)[index] = type->base == BASE_record
                                                     ? new_object_name(scope, type)
                                                     : new_name(scope, parameter->name, type);
    fputs("    ", scope->out);
    literal_put_declaration(scope->out,
                            type->depth > 1 ? type->target_spelling : type->base_spelling, name);
    fputs(" = ", scope->out);
    if (script_argument(scope->call, index)->tag == TAG_INTEGER)
        literal_put_integer(scope->out, script_argument(scope->call, index)->integer, type);
    else
        fputs(parameter->rule.role == ROLE_fresh ? "{0}"
              : type->depth > 1                  ? "NULL"
                                                 : "0",
              scope->out);
    fputs(";\n", scope->out);
}

static bool has_failures(const struct script_call *call)
{
    ARRAY_EACH(fact, call->facts)
        if (fact->event == EVENT_fails)
            return true;
    return false;
}

static void put_strings(FILE *out, const struct fact *fact, const struct c_type *type)
{
    fprintf(out, "(%s[]){", type->target_spelling);
    for (size_t at = 0, length; at < fact->bytes.count; at += length + 1) {
        length = strnlen((const char *)fact->bytes.items + at, fact->bytes.count - at);
        literal_put_string(out, fact->bytes.items + at, length);
        fputs(", ", out);
    }
    fputs("NULL}", out);
}

static void put_bytes(FILE *out, const struct fact *fact, const struct parameter *parameter)
{
    const struct c_type *type = &parameter->type;
    if (parameter->rule.role == ROLE_strings) {
        put_strings(out, fact, type);
    } else if (parameter->rule.role == ROLE_path) {
        fputs("path_of(", out);
        literal_put_string(out, fact->bytes.items, fact->bytes.count);
        fprintf(out, ", %zu)", fact->bytes.count);
    } else {
        if (type->size > 1 || type->is_bool)
            fprintf(out, "(const %s[])", type->base_spelling);
        else if (!type->is_char && type->base != BASE_void)
            fprintf(out, "(%s)", type->spelling);
        put_content(out, fact, type);
    }
}

/* To write the file must not be what fails. */
static void declare_path(struct scope *scope, size_t index)
{
    const struct parameter *parameter = api_slot(scope->call->function, index);
    fprintf(scope->out,
            "    char *%s = ", names_now(scope)[index] = new_name(scope, "path", &parameter->type));
    put_bytes(scope->out, script_argument(scope->call, index), parameter);
    fputs(";\n", scope->out);
}

static void declare_arguments(struct scope *scope)
{
    const struct api_function *function = scope->call->function;
    for (size_t i = function->origin == ORIGIN_FILLER; i < function->parameters.count; i++) {
        const struct parameter *parameter = &function->parameters.items[i];
        const enum unit_role role = parameter->rule.role;
        if (script_argument(scope->call, i)->tag == TAG_NULL)
            continue;
        if (role == ROLE_string || role == ROLE_buffer || role == ROLE_room)
            declare_array(scope, i);
        else if (role == ROLE_path && has_failures(scope->call))
            declare_path(scope, i);
        else if (role == ROLE_fresh || role == ROLE_out ||
                 (role == ROLE_length && parameter->type.depth))
            declare_cell(scope, i);
    }
}

static void put_object(const struct scope *scope, FILE *out, int64_t number, uint32_t depth)
{
    const struct variable *variable = &scope->objects[number];
    const uint32_t own = !variable->is_struct;
    fprintf(out, "%s%s",
            depth > own   ? "&"
            : depth < own ? "*"
                          : "",
            variable->name ? variable->name : "NULL");
}

/* An array has at least one element, so an empty one is its end. */
static void put_variable(const struct scope *scope, FILE *out, size_t index)
{
    const enum unit_role role = api_slot(scope->call->function, index)->rule.role;
    const bool is_array = role == ROLE_string || role == ROLE_buffer || role == ROLE_room;
    const bool is_empty = is_array && role != ROLE_string && !array_length(scope, index);
    fprintf(out, "%s%s%s", is_array || role == ROLE_path ? "" : "&", names_now(scope)[index],
            is_empty && !scope->rendering->asserts ? " + 1" : "");
}

static void put_end(const struct scope *scope, FILE *out, const struct parameter *end,
                    const struct fact *length)
{
    if (names_now(scope)[end->rule.partner])
        put_variable(scope, out, (size_t)end->rule.partner);
    fprintf(out, " + %" PRId64, length->integer);
}

static void put_argument(const struct scope *scope, FILE *out, size_t index)
{
    const struct parameter *parameter = api_slot(scope->call->function, index);
    const struct fact *fact = script_argument(scope->call, index);
    if (names_now(scope)[index])
        put_variable(scope, out, index);
    else if (parameter->rule.role == ROLE_end && fact->tag == TAG_INTEGER)
        put_end(scope, out, parameter, fact);
    else if (fact->tag == TAG_OBJECT)
        put_object(scope, out, fact->integer, parameter->type.depth);
    else if (fact->tag == TAG_BYTES)
        put_bytes(out, fact, parameter);
    else if (fact->tag == TAG_INTEGER)
        literal_put_integer(out, fact->integer, &parameter->type);
    else if (fact->tag == TAG_REAL)
        literal_put_real(out, fact->real, &parameter->type);
    else if (fact->tag == TAG_POINTER && parameter->rule.role == ROLE_callback)
        fputs(stubs_name(&scope->rendering->stubs, parameter), out);
    else
        fputs("NULL", out);
}

/* Assertions */

static bool is_asserted(const struct scope *scope, const struct fact *fact)
{
    return fact && scope->rendering->asserts && !fact->is_dropped && fact->tag != TAG_NOTHING;
}

static void begin_assertion(const struct scope *scope, struct fact *fact, const char *macro,
                            const char *subject)
{
    ARRAY_PUSH(scope->rendering->assertions, (struct assertion){(size_t)ftell(scope->out), fact});
    fprintf(scope->out, "    %s(%s", macro, subject);
}

/* `same` is the variable that a pointer equals, or NULL. */
static void assert_value(const struct scope *scope, struct fact *fact, const char *subject,
                         const struct c_type *type, const char *same)
{
    FILE *out = scope->out;
    if (!is_asserted(scope, fact))
        return;
    if (fact->tag == TAG_NULL || fact->tag == TAG_POINTER) {
        begin_assertion(scope, fact, "CHECK", subject);
        fprintf(out, " %s %s);\n",
                fact->tag == TAG_NULL || same ? "==" : "!=", same ? same : "NULL");
        return;
    }
    begin_assertion(scope, fact,
                    fact->tag == TAG_BYTES  ? "CHECK_TEXT"
                    : fact->tag == TAG_REAL ? "CHECK_REAL"
                                            : "CHECK_INT",
                    subject);
    fputs(", ", out);
    if (fact->tag == TAG_BYTES)
        literal_put_string(out, fact->bytes.items, fact->bytes.count);
    else if (fact->tag == TAG_REAL)
        literal_put_real(out, fact->real, type);
    else
        literal_put_integer(out, fact->integer, type);
    fputs(");\n", out);
}

static void assert_member(const struct scope *scope, struct fact *fact)
{
    const struct variable *variable = &scope->objects[fact->first];
    const parameter_array *members =
        &scope->rendering->api->records.items[variable->record].members;
    if (!variable->name || fact->second >= members->count)
        return;
    const struct parameter *member = &members->items[fact->second];
    char *subject =
        memory_format("%s%s%s", variable->name, variable->is_struct ? "." : "->", member->name);
    assert_value(scope, fact, subject, &member->type, NULL);
    free(subject);
}

/* Wider elements than bytes are listed. The transcript has left out the last zeros. */
static void assert_written(const struct scope *scope, struct fact *fact)
{
    const char *name = scope->arguments[fact->first][fact->second];
    const struct c_type *type =
        &api_slot(scope->script->calls.items[fact->first].function, fact->second)->type;
    if (!name || !is_asserted(scope, fact))
        return;
    begin_assertion(scope, fact, type->size > 1 ? "CHECK_ARRAY" : "CHECK_BYTES", name);
    while (type->size && fact->bytes.count % type->size)
        ARRAY_PUSH(fact->bytes, 0);
    fprintf(scope->out, type->size > 1 ? ", (%s[])" : ", ", type->base_spelling);
    if (type->size > 1)
        literal_put_elements(scope->out, fact->bytes.items, fact->bytes.count, type);
    else
        literal_put_string(scope->out, fact->bytes.items, fact->bytes.count);
    fputs(");\n", scope->out);
}

static void assert_effects(struct scope *scope)
{
    const struct api_function *function = scope->call->function;
    ARRAY_EACH(fact, scope->call->facts) {
        const bool is_of_parameter = fact->first < function->parameters.count;
        const char *name = is_of_parameter ? names_now(scope)[fact->first] : NULL;
        const struct parameter *slot = api_slot(function, fact->first);
        if (fact->event == EVENT_has)
            assert_member(scope, fact);
        else if (fact->event == EVENT_writes)
            assert_written(scope, fact);
        else if (name && fact->event == EVENT_gives)
            assert_value(scope, fact, name, &slot->type, NULL);
        else if (name && fact->event == EVENT_makes && !scope->objects[fact->integer].name)
            scope->objects[fact->integer] =
                (struct variable){name, slot->type.record, slot->rule.role == ROLE_fresh};
    }
}

/* Calls */

static bool is_used_again(const struct scope *scope, const struct fact *making)
{
    const struct script_call *end = scope->script->calls.items + scope->script->calls.count;
    for (const struct script_call *call = scope->call; call < end; call++)
        ARRAY_EACH(fact, call->facts)
            if (fact->event == EVENT_has
                    ? fact->first == making->integer && is_asserted(scope, fact)
                    : fact->event == EVENT_takes && fact->tag == TAG_OBJECT &&
                          fact->integer == making->integer)
                return true;
    return false;
}

static char *call_text(const struct scope *scope)
{
    struct memstream text;
    FILE *out = memstream_open(&text);
    fprintf(out, "%s(", scope->call->function->name);
    for (size_t i = 0; i < scope->call->function->parameters.count; i++) {
        fputs(i ? ", " : "", out);
        put_argument(scope, out, i);
    }
    putc(')', out);
    return memstream_take(&text);
}

static void put_call(struct scope *scope)
{
    const struct api_function *function = scope->call->function;
    const struct c_type *type = &function->result.type;
    struct fact *result = script_fact(scope->call, EVENT_gives, function->parameters.count);
    const struct fact *making = script_fact(scope->call, EVENT_makes, function->parameters.count);
    struct variable *object = making ? &scope->objects[making->integer] : NULL;
    char *text = call_text(scope);
    if (object && !object->name && is_used_again(scope, making)) {
        *object = (struct variable){new_object_name(scope, type), type->record, !type->depth};
        fputs("    ", scope->out);
        literal_put_declaration(scope->out, type->spelling, object->name);
        fprintf(scope->out, " = %s;\n", text);
        assert_value(scope, result, object->name, type, NULL);
    } else if (is_asserted(scope, result)) {
        assert_value(scope, result, text, type, object && !object->is_struct ? object->name : NULL);
    } else {
        const bool is_scalar = api_form(type, type->depth) != FORM_NOTHING;
        fprintf(scope->out, function->must_be_used && is_scalar ? "    IGNORE(%s);\n" : "    %s;\n",
                text);
    }
    free(text);
}

static void put_filler(struct scope *scope)
{
    const parameter_array *members = &scope->call->function->parameters;
    const struct c_type *type = &members->items->type;
    fprintf(scope->out, "    %s %s = {%s", type->base_spelling,
            names_now(scope)[0] = new_object_name(scope, type), members->count == 1 ? "0" : "");
    for (size_t i = 1; i < members->count; i++) {
        fprintf(scope->out, "%s.%s = ",
                i == 1       ? ""
                : i % 3 == 1 ? ",\n        "
                             : ", ",
                members->items[i].name);
        put_argument(scope, scope->out, i);
    }
    fputs("};\n", scope->out);
}

static void put_feeder(struct scope *scope)
{
    const parameter_array *members = &scope->call->function->parameters;
    for (size_t i = 1; i < members->count; i++) {
        fputs("    ", scope->out);
        put_object(scope, scope->out, script_argument(scope->call, 0)->integer % UNIT_MOST_OBJECTS,
                   0);
        fprintf(scope->out, ".%s = ", members->items[i].name);
        put_argument(scope, scope->out, i);
        fputs(";\n", scope->out);
    }
}

static void put_failures(const struct scope *scope)
{
    const char *separator = "";
    fputs("    " RENDER_FAIL_CALLS "(\"", scope->out);
    ARRAY_EACH(fact, scope->call->facts) {
        if (fact->event != EVENT_fails)
            continue;
        char *text = failure_text(&(struct failure){fact->first, fact->second,
                                                    (enum failure_manner)fact->integer, false});
        fprintf(scope->out, "%s%s", separator, text);
        separator = " ";
        free(text);
    }
    fputs("\");\n", scope->out);
}

void render_script(struct rendering *rendering, const struct script *script)
{
    struct scope scope = {rendering, rendering->out, script,
                          .arguments = memory_new(script->calls.count + 1, sizeof(call_names))};
    ARRAY_EACH(call, script->calls) {
        const enum origin origin = call->function->origin;
        scope.call = call;
        declare_arguments(&scope);
        if (has_failures(call))
            put_failures(&scope);
        (origin == ORIGIN_FILLER   ? put_filler
         : origin == ORIGIN_FEEDER ? put_feeder
                                   : put_call)(&scope);
        if (has_failures(call) && rendering->asserts)
            fputs("    " RENDER_FAIL_CALLS "(\"\");\n", scope.out);
        assert_effects(&scope);
    }
    if (rendering->asserts && script->prints)
        fputs("    putchar('\\n');\n", scope.out);
    strings_free(&scope.names);
    free(scope.arguments);
}
