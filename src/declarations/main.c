/* pathsmith-declarations OUTPUT SOURCE [FLAGS]: writes the functions that a source declares, and
 * their types, as JSON. It is a program of its own, since libclang is slow to load.
 *
 * It prints the first error and exits with 1 if the source does not parse. */
#include "declarations/types.h"

#include <stdbool.h>
#include <string.h>

struct listing {
    json_t *functions; /* By name. */
    json_t *records;
};

static json_t *parameters_json(CXCursor function, json_t *records)
{
    json_t *list = json_array();
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        const CXCursor parameter = clang_Cursor_getArgument(function, (unsigned)i);
        json_array_append_new(
            list, json_pack("{so so}", "name", string_json(clang_getCursorSpelling(parameter)),
                            "type", type_json(clang_getCursorType(parameter), records)));
    }
    return list;
}

/* libclang gives most attributes only as a part of the text. */
static json_t *declaration_text(CXCursor function)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    json_t *text = string_json(clang_getCursorPrettyPrinted(function, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

static enum CXChildVisitResult add_function(CXCursor cursor, CXCursor parent, CXClientData context)
{
    (void)parent;
    const struct listing *listing = context;
    const CXSourceLocation location = clang_getCursorLocation(cursor);
    if (cursor.kind != CXCursor_FunctionDecl || clang_Location_isInSystemHeader(location))
        return CXChildVisit_Continue;
    const CXType type = clang_getCursorType(cursor);
    json_t *name = string_json(clang_getCursorSpelling(cursor));
    json_object_set_new(
        listing->functions, json_string_value(name),
        json_pack("{so so so sb sb sb}", "text", declaration_text(cursor), "result",
                  type_json(clang_getCursorResultType(cursor), listing->records), "parameters",
                  parameters_json(cursor, listing->records), "is_variadic",
                  clang_getCanonicalType(type).kind == CXType_FunctionProto &&
                      clang_isFunctionTypeVariadic(type),
                  "is_deprecated", clang_getCursorAvailability(cursor) != CXAvailability_Available,
                  "is_helper", clang_Location_isFromMainFile(location)));
    json_decref(name);
    return CXChildVisit_Continue;
}

static bool has_error(CXTranslationUnit unit)
{
    bool has = false;
    for (unsigned i = 0; !has && i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        has = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
        json_t *text =
            string_json(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation));
        if (has)
            puts(json_string_value(text));
        json_decref(text);
        clang_disposeDiagnostic(diagnostic);
    }
    return has;
}

int main(int argc, const char **argv)
{
    if (argc < 3)
        return 2;
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = clang_parseTranslationUnit(index, argv[2], argv + 3, argc - 3, NULL, 0,
                                                        CXTranslationUnit_None);
    struct listing listing = {json_object(), json_object()};
    json_t *all = json_pack("{so so}", "functions", listing.functions, "records", listing.records);
    bool ok = unit && !has_error(unit);
    if (!unit)
        puts("clang does not take these flags");
    if (ok)
        clang_visitChildren(clang_getTranslationUnitCursor(unit), add_function, &listing);
    ok = ok && json_dump_file(all, argv[1], 0) == 0;
    json_decref(all);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return !ok;
}
