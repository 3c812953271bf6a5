#include "unit/toolchain.h"

#include "base/clock.h"
#include "base/process.h"

#include <fnmatch.h>

static bool matches(const char *word, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, word, 0) != 0)
        patterns++;
    return *patterns;
}

static bool is_source(const char *const *words, size_t index)
{
    static const char *const sources[] = {"[!-]*.[csS]", NULL};
    return matches(words[index], sources) && (!index || strcmp(words[index - 1], "-include") != 0);
}

void toolchain_list_flags(const char *const *words, argument_array *arguments)
{
    static const char *const for_linker[] = {"-[lL]*",   "-Wl,*",      "[!-]*.[ao]",
                                             "[!-]*.so", "[!-]*.so.*", NULL};
    for (size_t i = 0; words[i]; i++) {
        if (!matches(words[i], for_linker) && !is_source(words, i))
            ARRAY_PUSH(*arguments, words[i]);
        i += words[i + 1] && (strcmp(words[i], "-L") == 0 || strcmp(words[i], "-l") == 0);
    }
}

static void add(argument_array *arguments, const char *const *words)
{
    for (; *words; words++)
        ARRAY_PUSH(*arguments, *words);
}

static argument_array begin_command(const struct toolchain *toolchain)
{
    argument_array arguments = {0};
    ARRAY_PUSH(arguments, toolchain->compiler);
    add(&arguments, toolchain->flags);
    return arguments;
}

bool toolchain_run(struct toolchain *toolchain, const char *const *argv, struct error *err)
{
    static const char *const marks[] = {"undefined reference", "multiple definition", "cannot find",
                                        "error"};
    if (process_run(argv, &toolchain->output) == 0)
        return true;
    const char *text = (const char *)toolchain->output.items, *line = NULL;
    for (size_t i = 0; !line && i < LENGTH(marks); i++)
        line = strstr(text, marks[i]);
    for (line = line ? line : text; line > text && line[-1] != '\n';)
        line--;
    return FAIL(err, "%s failed: %.*s", basename(argv[0]), (int)strcspn(line, "\n"), line);
}

static bool finish_command(struct toolchain *toolchain, argument_array *arguments,
                           const char *output, struct error *err)
{
    add(arguments, (const char *[]){"-o", output, NULL});
    ARRAY_PUSH(*arguments, NULL);
    const bool ok = toolchain_run(toolchain, arguments->items, err);
    ARRAY_FREE(*arguments);
    return ok;
}

bool toolchain_compile(struct toolchain *toolchain, struct error *err)
{
    const double began = clock_now();
    for (size_t i = 0; toolchain->words[i]; i++) {
        if (!is_source(toolchain->words, i))
            continue;
        char *object = memory_format("%s%zu.o", toolchain->prefix, i);
        argument_array arguments = begin_command(toolchain);
        ARRAY_PUSH(toolchain->objects, object);
        toolchain_list_flags(toolchain->words, &arguments);
        add(&arguments, (const char *[]){"-w", "-c", toolchain->words[i], NULL});
        if (!finish_command(toolchain, &arguments, object, err))
            return false;
    }
    toolchain->seconds = clock_now() - began;
    return true;
}

bool toolchain_link(struct toolchain *toolchain, const char *const *inputs, const char *program,
                    struct error *err)
{
    argument_array arguments = begin_command(toolchain);
    add(&arguments, inputs);
    for (size_t i = 0, objects = 0; toolchain->words[i]; i++)
        ARRAY_PUSH(arguments, is_source(toolchain->words, i) ? toolchain->objects.items[objects++]
                                                             : toolchain->words[i]);
    return finish_command(toolchain, &arguments, program, err);
}

/* As GNU's linkers and LLVM's say it. */
bool toolchain_lacks(const struct toolchain *toolchain, const char *symbol)
{
    char *forms[] = {memory_format("undefined reference to `%s'", symbol),
                     memory_format("undefined reference to '%s'", symbol),
                     memory_format("undefined symbol: %s\n", symbol)};
    bool lacks = false;
    for (size_t i = 0; i < LENGTH(forms); i++) {
        lacks |= strstr((const char *)toolchain->output.items, forms[i]) != NULL;
        free(forms[i]);
    }
    return lacks;
}

void toolchain_free(struct toolchain *toolchain)
{
    strings_free(&toolchain->objects);
    ARRAY_FREE(toolchain->output);
}
