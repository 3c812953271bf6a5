#include "exec/command.h"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

command_line command_words(const struct command *command)
{
    command_line words = {0};
    const struct source *next = command->layout.sources, *end = layout_variables(&command->layout);
    for (const char *const *text = command->argv; *text; text++) {
        while (next < end && next->kind != SOURCE_ARG && next->kind != SOURCE_COUNT)
            next++;
        if (next == end || text == command->argv ||
            (!starts_with(*text, ARGUMENT_PREFIX) && !starts_with(*text, ARGUMENTS_PREFIX))) {
            ARRAY_PUSH(words, (struct word){*text, NULL});
            continue;
        }
        for (uint32_t left = next->kind == SOURCE_COUNT ? (next++)->rank : 1; left; left--)
            ARRAY_PUSH(words, (struct word){NULL, next++});
    }
    return words;
}

const struct source *command_take_mark(const struct layout *layout, const char **text)
{
    const char *end = **text == '@' ? strchr(*text + 1, '@') : NULL;
    if (!end)
        return NULL;
    const int length = (int)(end - *text - 1);
    char *name = memory_format("file%s%.*s", length ? "." : "", length, *text + 1);
    const struct source *source = layout_named(layout, name);
    free(name);
    *text = source ? end + 1 : *text;
    return source;
}

char *command_fill_in(const struct layout *layout, const char *text, const char *folder)
{
    for (const char *at = text, *rest; *(rest = at); at++) {
        const struct source *file = command_take_mark(layout, &rest);
        if (!file)
            continue;
        char *tail = command_fill_in(layout, rest, folder);
        char *whole = memory_format("%.*s%s%s%s", (int)(at - text), text, folder,
                                    source_file_name(file), tail);
        free(tail);
        return whole;
    }
    return memory_format("%s", text);
}
