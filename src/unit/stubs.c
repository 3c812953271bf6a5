#include "unit/stubs.h"

#include "report/memstream.h"
#include "unit/literals.h"
#include "unit/names.h"

/* NULL unless it is to stand in for a function of the heap. */
static const char *heap_statement(const struct parameter *parameter)
{
    const char *type = json_text_at(parameter->type.signature, "canonical");
    if (strcmp(type, "void *(unsigned long)") == 0)
        return "return malloc(a);";
    if (strcmp(type, "void *(void *, unsigned long)") == 0 &&
        (name_has(parameter->name, "*realloc*") || name_has(parameter->type.spelling, "*realloc*")))
        return "return realloc(a, b);";
    const bool frees =
        name_has(parameter->name, "*free*") || name_has(parameter->type.spelling, "*free*");
    return frees && strcmp(type, "void (void *)") == 0 ? "free(a);" : NULL;
}

static char *define(const char *name, const struct parameter *parameter)
{
    const json_t *types = json_object_get(parameter->type.signature, "parameters");
    const char *result = json_text_at(parameter->type.signature, "result"),
               *statement = heap_statement(parameter);
    struct memstream text;
    FILE *out = memstream_open(&text);
    fputs("static ", out);
    literal_put_declaration(out, result, name);
    fputs(json_array_size(types) ? "(" : "(void", out);
    for (size_t i = 0; i < json_array_size(types); i++) {
        fputs(i ? ", " : "", out);
        literal_put_declaration(out, json_string_value(json_array_get(types, i)),
                                (char[]){(char)('a' + i % 26), 0});
    }
    fputs(")\n{\n", out);
    for (size_t i = 0; !statement && i < json_array_size(types); i++)
        fprintf(out, "    (void)%c;\n", (char)('a' + i % 26));
    if (statement)
        fprintf(out, "    %s\n", statement);
    else if (strncmp(json_text_at(parameter->type.signature, "canonical"), "void (",
                     strlen("void (")) != 0)
        fputs("    return 0;\n", out);
    fputs("}\n\n", out);
    return memstream_take(&text);
}

const char *stubs_name(stub_array *stubs, const struct parameter *parameter)
{
    const char *statement = heap_statement(parameter);
    char *key = memory_format("%s %s", json_text_at(parameter->type.signature, "canonical"),
                              statement ? statement : "");
    ARRAY_EACH(stub, *stubs) {
        if (strcmp(stub->key, key) == 0) {
            free(key);
            return stub->name;
        }
    }
    char *name = memory_format("%s_stub%zu", parameter->name, stubs->count + 1);
    ARRAY_PUSH(*stubs, (struct stub){name, define(name, parameter), key});
    return name;
}

void stubs_put(const stub_array *stubs, FILE *out)
{
    ARRAY_EACH(stub, *stubs)
        fputs(stub->definition, out);
}

void stubs_free(stub_array *stubs)
{
    ARRAY_EACH(stub, *stubs) {
        free(stub->name);
        free(stub->definition);
        free(stub->key);
    }
    ARRAY_FREE(*stubs);
}
