#include "declarations/types.h"

#include <stdbool.h>
#include <string.h>

json_t *string_json(CXString string)
{
    json_t *json = json_string(clang_getCString(string));
    clang_disposeString(string);
    return json ? json : json_string("");
}

/* What a variable of it would be declared with, to be written to. */
static json_t *plain_spelling(CXType type)
{
    json_t *json = string_json(clang_getTypeSpelling(type));
    const char *text = json_string_value(json), *star = strrchr(text, '*');
    const bool ends_const = star && strcmp(star, "*const") == 0;
    const size_t start =
        !star && strncmp(text, "const ", strlen("const ")) == 0 ? strlen("const ") : 0;
    json_t *plain =
        json_stringn(text + start, ends_const ? (size_t)(star + 1 - text) : strlen(text) - start);
    json_decref(json);
    return plain;
}

/* One step towards the canonical type. */
static CXType unwrapped(CXType type)
{
    switch (type.kind) {
    case CXType_Typedef:
        return clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
    case CXType_Elaborated:
        return clang_Type_getNamedType(type);
    default:
        return clang_getCanonicalType(type);
    }
}

static bool is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

static bool leads_on(CXType type)
{
    return clang_getCanonicalType(type).kind == CXType_Pointer ||
           is_array(clang_getCanonicalType(type));
}

/* It keeps the names that the header uses. */
static CXType target_of(CXType type)
{
    while (type.kind != CXType_Pointer && !is_array(type))
        type = unwrapped(type);
    return is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
}

/* A name for void, or for a pointer to it, is that of a handle, unless it says what it is. */
static json_t *handle_name(CXType type)
{
    while (type.kind == CXType_Elaborated)
        type = unwrapped(type);
    json_t *name = type.kind == CXType_Typedef ? string_json(clang_getTypedefName(type)) : NULL;
    const char *text = json_string_value(name);
    if (!name ||
        (!strcasestr(text, "void") && !strcasestr(text, "ptr") && !strcasestr(text, "pointer")))
        return name;
    json_decref(name);
    return NULL;
}

static enum CXChildVisitResult add_enumerator(CXCursor cursor, CXCursor parent, CXClientData list)
{
    (void)parent;
    if (cursor.kind == CXCursor_EnumConstantDecl)
        json_array_append_new(list, json_pack("{so sI}", "name",
                                              string_json(clang_getCursorSpelling(cursor)), "value",
                                              (json_int_t)clang_getEnumConstantDeclValue(cursor)));
    return CXChildVisit_Continue;
}

struct member_list {
    json_t *list, *records;
};

/* One that cannot be assigned to has no name. */
static enum CXVisitorResult add_member(CXCursor cursor, CXClientData context)
{
    const struct member_list *members = context;
    const CXType type = clang_getCursorType(cursor), canonical = clang_getCanonicalType(type);
    const bool is_plain = !clang_Cursor_isBitField(cursor) && !is_array(canonical) &&
                          !clang_isConstQualifiedType(canonical);
    json_array_append_new(
        members->list,
        json_pack("{so so sI}", "name",
                  is_plain ? string_json(clang_getCursorSpelling(cursor)) : json_string(""), "type",
                  type_json(is_array(canonical) ? target_of(type) : type, members->records),
                  "offset", (json_int_t)clang_Cursor_getOffsetOfField(cursor) / 8));
    return CXVisit_Continue;
}

/* Takes `name`, and gives it back. A union has no members. */
static json_t *add_record(json_t *name, CXType canonical, json_t *records)
{
    if (json_object_get(records, json_string_value(name)))
        return name;
    struct member_list members = {json_array(), records};
    json_object_set_new(records, json_string_value(name), members.list);
    if (clang_getTypeDeclaration(canonical).kind == CXCursor_StructDecl)
        clang_Type_visitFields(canonical, add_member, &members);
    return name;
}

static json_t *signature_json(CXType type)
{
    while (type.kind != CXType_FunctionProto)
        type = unwrapped(type);
    json_t *parameters = json_array();
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        json_array_append_new(parameters, plain_spelling(clang_getArgType(type, (unsigned)i)));
    const CXType result = clang_getResultType(type);
    return json_pack("{so so so sb}", "result", plain_spelling(result), "parameters", parameters,
                     "canonical", plain_spelling(clang_getCanonicalType(type)), "is_simple",
                     !clang_isFunctionTypeVariadic(type) &&
                         clang_getCanonicalType(result).kind != CXType_Record);
}

static const char *base_name(CXType canonical)
{
    const enum CXTypeKind kind = canonical.kind;
    if (kind == CXType_Enum ||
        (kind >= CXType_Bool && kind <= CXType_LongLong && kind != CXType_UInt128))
        return "integer";
    return kind == CXType_Void                             ? "void"
           : kind == CXType_Float || kind == CXType_Double ? "real"
           : kind == CXType_Record                         ? "record"
           : kind == CXType_FunctionProto                  ? "function"
                                                           : "other";
}

static void describe_base(json_t *json, CXType base, json_t *handle, json_t *records)
{
    const CXType canonical = clang_getCanonicalType(base);
    const CXCursor declaration = clang_getTypeDeclaration(canonical);
    const enum CXTypeKind kind =
        canonical.kind == CXType_Enum
            ? clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration)).kind
            : canonical.kind;
    const json_int_t size = kind == CXType_Void ? 0 : clang_Type_getSizeOf(canonical);
    json_object_update_new(
        json,
        json_pack("{ss so sI sb sb sb sb}", "base", handle ? "record" : base_name(canonical),
                  "base_spelling", plain_spelling(base), "size", size < 0 ? 0 : size, "is_const",
                  clang_isConstQualifiedType(canonical), "is_signed",
                  kind >= CXType_Char_S && kind <= CXType_LongLong, "is_char",
                  kind == CXType_Char_S || kind == CXType_Char_U, "is_bool", kind == CXType_Bool));
    if (handle || kind == CXType_Record)
        json_object_set_new(
            json, "record",
            add_record(handle ? handle : plain_spelling(clang_getCursorType(declaration)),
                       canonical, records));
    if (kind == CXType_FunctionProto)
        json_object_set_new(json, "signature", signature_json(base));
    if (canonical.kind == CXType_Enum) {
        json_object_set_new(json, "enumerators", json_array());
        clang_visitChildren(declaration, add_enumerator, json_object_get(json, "enumerators"));
    }
}

json_t *type_json(CXType type, json_t *records)
{
    json_t *json = json_pack("{so}", "spelling", plain_spelling(type));
    CXType base = type, last_pointer = type;
    json_int_t depth = 0;
    for (; leads_on(base); depth++) {
        last_pointer = base;
        base = target_of(base);
        if (depth == 0)
            json_object_set_new(json, "target_spelling", plain_spelling(base));
        if (is_array(clang_getCanonicalType(base)))
            json_object_set_new(json, "has_rows", json_true());
    }
    if (clang_getCanonicalType(type).kind == CXType_ConstantArray)
        json_object_set_new(json, "extent",
                            json_integer(clang_getArraySize(clang_getCanonicalType(type))));
    json_t *handle = NULL;
    if (depth && clang_getCanonicalType(base).kind == CXType_Void) {
        handle = handle_name(base);
        handle = handle ? handle : handle_name(last_pointer);
    }
    json_object_set_new(json, "depth", json_integer(depth));
    describe_base(json, base, handle, records);
    return json;
}
