/* A module is known by its preprocessed source, and the flags that change what that means. Bitcode
 * would not do: it has the build's folder in it, and changes with our own flags and with clang. */
#include "compiler/identity.h"

#include "base/hash.h"
#include "base/path.h"
#include "compiler/flags.h"

#include <ctype.h>
#include <unistd.h>

const char *const identity_flags[] = {
    "-w",
    "-D__FILE__=\"\"",
    "-D__BASE_FILE__=\"\"",
    "-D__DATE__=\"\"",
    "-D__TIME__=\"\"",
    "-D__TIMESTAMP__=\"\"",
    ("-D__PATHSMITH_MARK(variable)=" IDENTITY_MARK "variable), sizeof(variable))"),
    NULL,
};

/* The folder that the source and the build have in common, or NULL if that is the root. */
static char *find_tree(const char *source)
{
    char *folder = getcwd(NULL, 0), *path = realpath(source, NULL);
    const size_t length = folder && path ? path_shared_start(folder, path) : 0;
    char *tree = length ? memory_format("%.*s", (int)length, folder) : NULL;
    free(path);
    free(folder);
    return tree;
}

char *identity_neutral_flag(const char *flag, const char *source)
{
    char *neutral = memory_format("%s", flag);
    char *tree = flag_matches(flag, "-D*") && strchr(flag, '/') ? find_tree(source) : NULL;
    for (char *at = neutral; tree && (at = strstr(at, tree));) {
        const char *rest = at + strlen(tree);
        if (strchr("\"=", at[-1]) && strchr("/\"", *rest))
            memmove(at, rest, strlen(rest) + 1);
        else
            at++;
    }
    free(tree);
    return neutral;
}

/* A line marker is `# LINE "FILE" FLAGS`, where the flag 3 means a system header. The machine's
 * headers and ours change with upgrades; what the program uses of their macros counts anyway. */
static bool marks_installed_header(const char *marker, const char *end)
{
    const size_t length = (size_t)(end - marker);
    const char *flags = memrchr(marker, '"', length);
    return flags && memchr(flags, '3', (size_t)(end - flags)) &&
           path_is_installed_header(marker, length);
}

static bool is_marker(const char *line)
{
    return line[0] == '#' && line[1] == ' ' && isdigit((unsigned char)line[2]);
}

static uint64_t hash_text(uint64_t hash, const byte_array *text)
{
    uint64_t number = 1;
    bool is_installed = false;
    for (const char *line = (const char *)text->items, *end; *line; line = end + (*end != 0)) {
        end = strchrnul(line, '\n');
        line += strspn(line, " \t");
        if (is_marker(line)) {
            number = strtoull(line + 2, NULL, 10);
            is_installed = marks_installed_header(line, end);
            continue;
        }
        if (!is_installed && line < end)
            hash = hash_combine(hash + number, hash_bytes(line, (size_t)(end - line)));
        number++;
    }
    return hash;
}

uint64_t identity_of(const byte_array *text, const char *source, const struct arguments *arguments)
{
    const char *name = basename(source);
    uint64_t hash = hash_bytes(name, strlen(name));
    ARRAY_EACH(flag, arguments->list)
        if (flag->role == ROLE_FLAG && flag_changes_meaning(flag->text))
            hash = hash_combine(hash, hash_bytes(flag->text, strlen(flag->text)));
    return hash_text(hash, text);
}

/* The marker at which a file is entered has the line 1. */
void identity_list_files(const byte_array *text, string_array *paths)
{
    static const char entry[] = "# 1 \"";
    for (const char *line = (const char *)text->items, *end; *line; line = end + (*end != 0)) {
        end = strchrnul(line, '\n');
        if (strncmp(line, entry, strlen(entry)) != 0 || marks_installed_header(line, end))
            continue;
        const char *start = line + strlen(entry);
        char *name = memory_format("%.*s", (int)strcspn(start, "\"\n"), start);
        char *path = realpath(name, NULL);
        if (path)
            ARRAY_PUSH(*paths, path);
        free(name);
    }
}
