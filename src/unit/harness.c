#include "unit/harness.h"

#include "report/memstream.h"
#include "unit/names.h"
#include "unit/plan.h"
#include "unit/rules.h"
#include "unit/stubs.h"

#include <inttypes.h>

static void put_head(const struct library *library, const char *what, FILE *out)
{
    fprintf(out, "/* %s Written by `pathsmith unit`. */\n", what);
    library_put_includes(library, NULL, out);
    fputs("#include \"run.h\"\n\n", out);
}

static void put_caller_name(FILE *out, const struct api_function *function)
{
    fputs("unit_call_", out);
    for (const char *at = function->name; *at; at++)
        fputs(*at == '.' ? "__" : (char[]){*at, 0}, out);
}

/* calls.c */

static const char *member_for(const struct c_type *type)
{
    if (type->depth)
        return type->base == BASE_function && type->depth == 1 ? "callback" : "pointer";
    return type->base == BASE_real ? "real" : "integer";
}

static void put_argument(FILE *out, const struct api_function *function, size_t index)
{
    const struct c_type *type = &function->parameters.items[index].type;
    if (type->depth == 0 && type->base == BASE_record)
        fprintf(out, "*(%s *)v[%zu].pointer", type->spelling, index);
    else if (type->depth == 1 && type->base == BASE_function)
        fprintf(out, "(%s)v[%zu].callback", type->spelling, index);
    else
        fprintf(out, "v[%zu].%s", index, member_for(type));
}

static void put_assignments(FILE *out, const struct api_function *setter)
{
    const struct parameter *parameters = setter->parameters.items;
    for (size_t i = 1; i < setter->parameters.count; i++) {
        fprintf(out, "    ((%s *)v[0].pointer)->%s = ", parameters->type.base_spelling,
                parameters[i].name);
        put_argument(out, setter, i);
        fputs(";\n", out);
    }
}

static void put_call(FILE *out, const struct api_function *function)
{
    const struct c_type *result = &function->result.type;
    const size_t count = function->parameters.count;
    fputs("    ", out);
    if (result->depth)
        fprintf(out, "v[%zu].pointer = (void *)", count);
    else if (function->result.rule.role == ROLE_fresh)
        fprintf(out, "*(%s *)v[%zu].pointer = ", result->spelling, count);
    else if (api_form(result, 0) != FORM_NOTHING)
        fprintf(out, "*(%s *)&v[%zu] = ", result->spelling, count);
    fprintf(out, "(%s)(", function->name);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", out);
        put_argument(out, function, i);
    }
    fputs(");\n", out);
}

bool harness_write_calls(const struct library *library, const char *folder, struct error *err)
{
    struct memstream file;
    FILE *out = memstream_open(&file);
    put_head(library, "A call of each function, with arguments from the driver.", out);
    fputs("#include <string.h>\n\n#define stream_of unit_stream_of\n"
          "#define stream_dump unit_stream_dump\n\n"
          "void *unit_forgiven[UNIT_MOST_BLOCKS];\n\n"
          "int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)\n"
          "{\n    return unit_run(data, size);\n}\n\n"
          "void unit_copy(void *to, const void *from, size_t size)\n"
          "{\n    memcpy(to, from, size);\n}\n",
          out);
    ARRAY_EACH(function, library->api.functions) {
        if (function->obstacle)
            continue;
        fputs("\nvoid ", out);
        put_caller_name(out, function);
        fputs("(union unit_value *v)\n{\n", out);
        (function->origin >= ORIGIN_FILLER ? put_assignments : put_call)(out, function);
        fputs("}\n", out);
    }
    return memstream_save(&file, folder, HARNESS_CALLS, err);
}

/* table.c */

/* For a value that lies so many pointers deep. */
static void put_form(FILE *out, const struct c_type *type, uint32_t depth)
{
    static const char *const forms[] = {"NOTHING", "INTEGER", "REAL", "TEXT", "POINTER"};
    fprintf(out, ".form = FORM_%s, .size = %zu, .is_signed = %d", forms[api_form(type, depth)],
            depth ? sizeof(void *) : MAX(type->size, 1), type->is_signed);
}

/* The first or the last may only mark that there is no value. */
static void put_choices(FILE *out, const json_t *enumerators)
{
    const size_t count = json_array_size(enumerators);
    size_t kept = 0;
    fputs(", .choices = (const int64_t[]){", out);
    for (size_t i = 0; i < count; i++) {
        const char *name = json_text_at(json_array_get(enumerators, i), "name");
        if (count > 3 && (i == 0 || i == count - 1) &&
            name_ends_in(name, "none invalid count max sentinel"))
            continue;
        fprintf(out, "%s, ", name);
        kept++;
    }
    fprintf(out, "}, .choice_count = %zu", kept);
}

static void put_slot(FILE *out, const struct api_function *function, size_t index,
                     stub_array *stubs)
{
    const struct parameter *slot = api_slot(function, index);
    const struct c_type *type = &slot->type;
    const struct rule *rule = &slot->rule;
    const bool is_result = slot == &function->result;
    fprintf(out, "    {ROLE_%s, ", role_names[rule->role]);
    put_form(out, type, is_result ? type->depth : rule->role == ROLE_out ? type->depth - 1 : 0);
    fprintf(out, ", .type = %u, .partner = %d, .destructor = %d",
            rule->role == ROLE_object ? type->record : api_made_by(function, index), rule->partner,
            slot->destructor);
    if (type->extent)
        fprintf(out, ", .extent = %u", type->extent);
    fputs(type->is_const || (rule->role == ROLE_object && !type->depth) ? ", .is_const = 1" : "",
          out);
    fputs(rule->is_nullable ? ", .is_nullable = 1" : "", out);
    fputs(rule->is_shared ? ", .is_shared = 1" : "", out);
    fputs(rule->is_kept ? ", .is_kept = 1" : "", out);
    fputs(api_length_of(function, index) != UNIT_NONE ? ", .has_length = 1" : "", out);
    fputs(type->depth > (rule->role != ROLE_length) ? ", .is_indirect = 1" : "", out);
    if (rule->has_range)
        fprintf(out, ", .has_range = 1, .low = (int64_t)%#" PRIx64 ", .high = (int64_t)%#" PRIx64,
                rule->low, rule->high);
    else if (json_array_size(type->enumerators))
        put_choices(out, type->enumerators);
    else if (type->is_bool)
        fputs(", .choices = (const int64_t[]){0, 1}, .choice_count = 2", out);
    if (rule->role == ROLE_callback)
        fprintf(out, ", .callback = (void (*)(void))%s", stubs_name(stubs, slot));
    fputs("},\n", out);
}

static void put_function(FILE *out, const struct api_function *function, stub_array *stubs)
{
    if (function->obstacle) {
        fputs("{0},\n", out);
        return;
    }
    fprintf(out, "{%u, \"%s\", ", function->id, function->name);
    put_caller_name(out, function);
    fputs(", (const struct unit_slot[]){\n", out);
    for (size_t i = 0; i <= function->parameters.count; i++)
        put_slot(out, function, i, stubs);
    fprintf(out,
            "}, %zu, .is_chosen = %d, .is_target = %d, .destroys = %d, .counts_references = %d, "
            ".finishes = %d, .fills = %d},\n",
            function->parameters.count, function->is_chosen,
            function->is_target || function->origin == ORIGIN_FEEDER,
            function->purpose == PURPOSE_destroys, plan_drops_reference(function),
            function->purpose == PURPOSE_finishes, function->origin >= ORIGIN_FILLER);
}

/* The members of a FILE are libc's own. */
static void put_type(FILE *out, const struct api_record *record)
{
    const size_t count = strstr(record->name, "_IO_FILE") ? 0 : record->members.count;
    fprintf(out, "{%d, (const struct unit_slot[]){\n", record->describer);
    for (const struct parameter *member = record->members.items;
         count && member < record->members.items + count; member++) {
        const bool is_shown = *member->name && *member->name != '_' &&
                              api_form(&member->type, member->type.depth) != FORM_POINTER;
        fprintf(out, "    {.offset = %u, ", member->offset);
        if (is_shown)
            put_form(out, &member->type, member->type.depth);
        fputs("},\n", out);
    }
    fprintf(out, "    {0}}, %zu, .error = %d, .is_fed = %d},\n", count, record->error,
            record->is_fed);
}

bool harness_write_table(const struct library *library, const char *folder, struct error *err)
{
    const struct api *api = &library->api;
    struct memstream file, functions;
    stub_array stubs = {0};
    FILE *out = memstream_open(&file);
    memstream_open(&functions);
    put_head(library, "The rules, for the driver.", out);
    ARRAY_EACH(function, api->functions) {
        put_function(functions.out, function, &stubs);
        fputs("void ", out);
        put_caller_name(out, function);
        fputs("(union unit_value *);\n", out);
    }
    char *rows = memstream_take(&functions);
    putc('\n', out);
    stubs_put(&stubs, out);
    fprintf(out,
            "const uint32_t unit_function_count = %zu;\n"
            "const struct unit_function unit_functions[] = {\n%s};\n\n"
            "const struct unit_type unit_types[] = {\n",
            api->functions.count, rows);
    ARRAY_EACH(record, api->records)
        put_type(out, record);
    fputs("};\n", out);
    free(rows);
    stubs_free(&stubs);
    return memstream_save(&file, folder, HARNESS_TABLE, err);
}
