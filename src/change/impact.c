/* This reads tokens, and knows neither types nor scopes. So it errs towards more lines: a member of
 * a struct stands for all that have its name. */
#include "change/impact.h"

#include "base/hash.h"

#define ENDS_STATEMENT " ; { } "

enum { MOST_STEPS = 4 }; /* From a name to one that is defined by it, and so on. */

/* A lexeme of a sheet, and how the search came there. */
struct spot {
    uint32_t file;
    const struct lexeme *at;
    const struct lexeme *through; /* The first name on the way, or NULL. */
    uint32_t steps;
};

/* Where a name may be used. */
struct scope {
    bool is_global, is_member;
    uint32_t body; /* If not 0, only in that function. */
};

static bool add_spot(struct impact *impact, struct spot spot);

static const struct lexed *lexed_of(const struct impact *impact, uint32_t file)
{
    return &impact->sheets->list.items[file].lexed;
}

/* False if the line has none. A line that was itself edited needs no other reason. */
static bool add_code(struct impact *impact, struct spot spot, uint32_t line)
{
    const struct source_line place = {spot.file, line};
    if (!sheets_have_code(impact->sheets, place))
        return false;
    const uint64_t *index = map_find(&impact->listed, source_line_key(place));
    if (!index) {
        *map_insert(&impact->listed, source_line_key(place)) = impact->lines->count;
        char *name = spot.through
                         ? memory_format("%.*s", (int)spot.through->size, spot.through->text)
                         : NULL;
        ARRAY_PUSH(*impact->lines, (struct changed_line){place, name});
    } else if (!spot.through) {
        free(impact->lines->items[*index].through);
        impact->lines->items[*index].through = NULL;
    }
    return true;
}

/* Uses */

static bool is_use(const struct lexeme *at, const struct lexeme *name, struct scope scope)
{
    const bool is_defined = at->directive && lexeme_is(at - 1, " define undef ");
    return at != name && lexemes_equal(at, name) && (!scope.body || at->body == scope.body) &&
           !is_defined && scope.is_member == lexeme_is(at - 1, " . -> ");
}

static bool add_uses_in(struct impact *impact, uint32_t file, struct spot origin,
                        struct scope scope)
{
    const struct sheet *sheet = sheets_read(impact->sheets, file);
    bool has_code = false;
    for (size_t i = 1; sheet && i + 1 < sheet->lexed.lexemes.count; i++) {
        const struct lexeme *at = &sheet->lexed.lexemes.items[i];
        if (is_use(at, origin.at, scope))
            has_code |= add_spot(impact, (struct spot){file, at,
                                                       origin.through ? origin.through : origin.at,
                                                       origin.steps + 1});
    }
    return has_code;
}

static bool is_included(const struct source_file *file)
{
    const char *suffix = strrchr(file->path, '.');
    return !suffix || (suffix[1] != 'c' && suffix[1] != 'C');
}

/* `name.at` is where it is defined. */
static bool add_uses(struct impact *impact, struct spot name, struct scope scope)
{
    scope.is_global =
        !scope.body && (scope.is_global || is_included(impact->sheets->list.items[name.file].file));
    const uint64_t key = hash_combine(hash_bytes(name.at->text, name.at->size),
                                      (uint64_t)name.file << 32 | scope.body);
    if (name.steps >= MOST_STEPS || name.at->kind != LEXEME_NAME)
        return false;
    if (!map_add(&impact->followed, key))
        return *map_find(&impact->followed, key);
    bool has_code = false;
    for (uint32_t file = 0; file < impact->sheets->list.count; file++)
        if (scope.is_global || file == name.file)
            has_code |= add_uses_in(impact, file, name, scope);
    *map_find(&impact->followed, key) = has_code;
    return has_code;
}

/* Directives */

static bool add_conditional(struct impact *impact, struct spot spot)
{
    const struct lexed *lexed = lexed_of(impact, spot.file);
    const struct lexeme *last = lexed->lexemes.items + lexed->lexemes.count - 1;
    bool has_code = false;
    for (uint32_t open = 1; open && ++spot.at < last;) {
        if (!spot.at->directive)
            has_code |= add_code(impact, spot, spot.at->line);
        else if (spot.at - 1 == lexed->lexemes.items + spot.at->directive)
            open = open + lexeme_is(spot.at, " if ifdef ifndef ") - lexeme_is(spot.at, " endif ");
    }
    return has_code;
}

static bool add_directive(struct impact *impact, struct spot spot)
{
    spot.at = lexed_of(impact, spot.file)->lexemes.items + spot.at->directive + 1;
    if (lexeme_is(spot.at, " if ifdef ifndef elif else "))
        return add_conditional(impact, spot);
    return lexeme_is(spot.at++, " define undef ") && add_uses(impact, spot, (struct scope){0});
}

/* Statements */

/* The compiler puts a statement's code on only some of its lines. */
static bool add_statement(struct impact *impact, struct spot spot)
{
    const struct lexeme *at = spot.at;
    bool has_code = false;
    if (lexeme_is(at, " { } ") || (lexeme_is(at, " ; ") && lexeme_is(at - 1, ENDS_STATEMENT)))
        return false;
    while (!lexeme_is(at - 1, ENDS_STATEMENT) && !at[-1].directive)
        at--;
    for (; !lexeme_is(at, ENDS_STATEMENT) && !at->directive; at++)
        has_code |= add_code(impact, spot, at->line);
    return has_code;
}

/* Declarations */

static const struct lexeme *name_before(const struct lexeme *equals)
{
    const struct lexeme *at = equals - 1;
    for (uint32_t open = 0; at->line && (open || lexeme_is(at, " ] ")); at--)
        open = open + lexeme_is(at, " ] ") - lexeme_is(at, " [ ");
    return at;
}

/* The = of the initialiser that `at` is in, or NULL. Those of an enum's constants are none. */
static const struct lexeme *initialiser_of(const struct lexeme *at)
{
    const struct lexeme *equals = NULL;
    for (uint32_t depth = at->depth; at->line; at--) {
        const struct lexeme *before = at - 1;
        if (before->directive || before->depth > depth)
            continue;
        if (lexeme_is(before, " ; "))
            break;
        if (before->depth < depth && !lexeme_is(before - 1, " = , { "))
            return before->body || lexeme_is(before - 1, " ) ") ? equals : NULL;
        depth = before->depth;
        equals = lexeme_is(before, " = ") ? before : equals;
    }
    return equals;
}

static bool is_declared(const struct lexeme *at)
{
    const struct lexeme *before = at - 1;
    while (lexeme_is(before, " * "))
        before--;
    const bool is_pointed_to = before < at - 1 && lexeme_is(before, " ( ") && !at->body;
    const bool follows_type =
        (before->kind == LEXEME_NAME && !lexeme_is(before, " return goto else case ")) ||
        lexeme_is(before, at->body ? " , " : " , { } ");
    return at->kind == LEXEME_NAME &&
           (is_pointed_to || (follows_type && lexeme_is(at + 1, " ; , [ = : } ")));
}

static bool is_in_parentheses(const struct lexeme *at)
{
    int32_t open = 0;
    for (const struct lexeme *before = at - 1; !lexeme_is(before, ENDS_STATEMENT); before--)
        open += lexeme_is(before, " ( ") - lexeme_is(before, " ) ");
    return open > (lexeme_is(at - 1, " * ") && lexeme_is(at - 2, " ( "));
}

/* `spot.at` is a name that is declared. */
static bool add_declared(struct impact *impact, struct spot spot)
{
    const struct lexeme *first = spot.at, *last = spot.at;
    bool is_static = false;
    for (; !lexeme_is(first - 1, ENDS_STATEMENT); first--)
        is_static |= lexeme_is(first - 1, " static typedef ");
    while (!lexeme_is(last, ENDS_STATEMENT))
        last++;
    return add_uses(
        impact, spot,
        (struct scope){.is_global = !is_static && !spot.at->depth,
                       .is_member = spot.at->depth && !spot.at->body && lexeme_is(last, " ; "),
                       .body = spot.at->body});
}

/* A type that is only used does not lead on to all that has it. A size or a value does. */
static bool add_declaration(struct impact *impact, struct spot spot)
{
    const struct lexeme *equals = initialiser_of(spot.at), *name = spot.at;
    if (equals) {
        spot.at = name_before(equals);
        return add_declared(impact, spot);
    }
    while (spot.through && !lexeme_is(name, " [ = ; { } , "))
        name--;
    spot.at = lexeme_is(name, " [ = ") && spot.through ? name_before(name) : spot.at;
    return (!spot.through || lexeme_is(name, " [ = ")) && is_declared(spot.at) &&
           !is_in_parentheses(spot.at) && add_declared(impact, spot);
}

static bool add_spot(struct impact *impact, struct spot spot)
{
    if (spot.at->directive)
        return add_directive(impact, spot);
    return add_code(impact, spot, spot.at->line) || add_statement(impact, spot) ||
           add_declaration(impact, spot);
}

/* The lexemes of one line mostly lead to the same place, which is cheap the second time. */
bool impact_add_line(struct impact *impact, struct source_line line)
{
    const struct lexed *lexed = lexed_of(impact, line.file);
    bool has_code = false;
    for (uint32_t i = lexed->starts.items[line.line]; i < lexed->starts.items[line.line + 1]; i++) {
        const struct lexeme *at = &lexed->lexemes.items[i];
        has_code |= add_spot(impact, (struct spot){line.file, at, .steps = 0});
        if (at->directive || (has_code && initialiser_of(at)))
            break;
    }
    return has_code;
}

/* What was removed ran just before the next statement of its block, or else after the last. */
bool impact_add_gap(struct impact *impact, uint32_t file, uint32_t lexeme)
{
    const struct lexeme *next = &lexed_of(impact, file)->lexemes.items[lexeme];
    struct spot spot = {file, next, .steps = 0};
    if (next->directive && next->directive != lexeme)
        return add_directive(impact, spot);
    if (!next->body || initialiser_of(next))
        return next->depth && add_declaration(impact, spot);
    const ptrdiff_t step = lexeme_is(next, " } ") ? -1 : 1;
    for (const struct lexeme *at = next; at->line && at->body == next->body; at += step)
        if (at->depth <= next->depth && add_code(impact, spot, at->line))
            return true;
    spot.at = lexed_of(impact, file)->lexemes.items + next->body - 1; /* The function's head. */
    return add_statement(impact, spot);
}

bool impact_add_macro(struct impact *impact, uint32_t file, const struct lexeme *name)
{
    return add_uses(impact, (struct spot){file, name, .steps = 0}, (struct scope){0});
}

/* The first directive in that direction; NULL if code comes first. */
static const struct lexeme *seek_directive(struct impact *impact, uint32_t file,
                                           const struct lexeme *at, ptrdiff_t step)
{
    const struct lexed *lexed = lexed_of(impact, file);
    for (const uint32_t body = at->body; !at->directive; at += step)
        if (at->body != body ||
            sheets_have_code(impact->sheets, (struct source_line){file, at->line}))
            return NULL;
    return lexed->lexemes.items + at->directive + 1;
}

bool impact_is_left_out(struct impact *impact, uint32_t file, const struct lexeme *at)
{
    const struct lexeme *above = seek_directive(impact, file, at, -1);
    return above && lexeme_is(above, " if ifdef ifndef elif else ") &&
           seek_directive(impact, file, at, 1);
}

void impact_free(struct impact *impact)
{
    map_free(&impact->listed);
    map_free(&impact->followed);
}
