#include "compiler/arguments.h"

#include "base/file.h"
#include "compiler/flags.h"

#include <ctype.h>

enum { MAX_RESPONSE_DEPTH = 16 };

/* Cuts the next word out of `*text`, in place, with gcc's rules for quotes. NULL at the end. */
static char *next_word(char **text)
{
    char *from = *text;
    while (isspace((unsigned char)*from))
        from++;
    if (!*from)
        return NULL;
    char *word = from, *to = from, quote = 0;
    for (; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (quote ? *from == quote : *from == '"' || *from == '\'')
            quote = quote ? 0 : *from;
        else
            *to++ = *from;
    }
    *text = from + (*from != 0);
    *to = 0;
    return word;
}

/* As with gcc, @NAME is an ordinary word if there is no such file. */
static bool expand(struct arguments *arguments, const char *word, uint32_t depth, word_array *words,
                   struct error *err)
{
    byte_array file = {0};
    if (word[0] != '@' || !file_read(word + 1, &file, err)) {
        ARRAY_FREE(file);
        ARRAY_PUSH(*words, word);
        return true;
    }
    char *text = (char *)file.items;
    ARRAY_PUSH(arguments->owned, text);
    if (depth == MAX_RESPONSE_DEPTH)
        return FAIL(err, "the response file %s includes itself", word + 1);
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    for (const char *inner; (inner = next_word(&text));)
        if (!expand(arguments, inner, depth + 1, words, err))
            return false;
    return true;
}

/* The suffixes end with spaces. A compiler of C++ takes C for that too. */
static const char *language_by_suffix(const char *path, bool is_cxx_mode)
{
    static const struct {
        const char *suffixes, *language, *in_cxx_mode;
    } rows[] = {
        {".c ", "c", "c++"},
        {".i ", "cpp-output", "c++-cpp-output"},
        {".h ", "c-header", "c++-header"},
        {".cc .cpp .cxx .c++ .cp .C .CC .CPP .CXX ", "c++", "c++"},
        {".ii ", "c++-cpp-output", "c++-cpp-output"},
        {".hh .hpp .hxx .H ", "c++-header", "c++-header"},
    };
    const char *dot = strrchr(path, '.'), *language = "none";
    char *suffix = memory_format("%s ", dot ? dot : "none");
    for (size_t i = 0; i < LENGTH(rows); i++)
        if (strstr(rows[i].suffixes, suffix))
            language = is_cxx_mode ? rows[i].in_cxx_mode : rows[i].language;
    free(suffix);
    return language;
}

/* `language` is what -x said. */
static void add_file(struct arguments *arguments, const char *path, const char *language)
{
    if (strcmp(language, "none") == 0)
        language = language_by_suffix(path, arguments_have(arguments, CXX_MODE));
    struct argument file = {path, ROLE_INPUT, language};
    if (strcmp(language, "c") == 0 || strcmp(language, "cpp-output") == 0 ||
        strcmp(language, "c++") == 0 || strcmp(language, "c++-cpp-output") == 0)
        file.role = ROLE_SOURCE;
    ARRAY_PUSH(arguments->list, file);
    arguments->has_cxx |= argument_is_cxx(&file);
    arguments->file_count++;
}

static void add_for_clang(struct arguments *arguments, const char *flag, const char *value)
{
    const enum role role = flag_is_for_dependencies(flag) ? ROLE_DEPENDENCY : ROLE_FLAG;
    arguments->needs_passes |= flag_needs_passes(flag);
    ARRAY_PUSH(arguments->list, (struct argument){flag, role, NULL});
    if (value)
        ARRAY_PUSH(arguments->list, (struct argument){value, role, NULL});
}

/* `value` is the next word, if the flag takes it. */
static void add_flag(struct arguments *arguments, const char *flag, const char *value,
                     const char **language)
{
    if (flag_matches(flag, "-o*"))
        arguments->output = value ? value : flag + 2;
    else if (flag_matches(flag, "-x*"))
        *language = value ? value : flag + 2;
    else if (flag_matches(flag, "-c") || flag_matches(flag, "-S"))
        arguments->goal = MIN(arguments->goal, flag[1] == 'c' ? GOAL_OBJECT : GOAL_ASSEMBLY);
    else if (flag_asks_for_no_code(flag))
        arguments->goal = GOAL_OTHER;
    else
        add_for_clang(arguments, flag, value);
}

static void classify(struct arguments *arguments)
{
    const word_array *words = &arguments->words;
    const char *language = "none";
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (word[0] != '-' || !word[1]) {
            add_file(arguments, word, language);
        } else if (!flag_takes_value(word)) {
            add_flag(arguments, word, NULL, &language);
        } else if (i + 1 < words->count) {
            add_flag(arguments, word, words->items[++i], &language);
        } else {
            arguments->goal = GOAL_OTHER; /* clang will say what is missing. */
            arguments->lacks_value = true;
        }
    }
}

/* What clang should get in place of a word that is no flag's value; NULL for nothing. */
static const char *adapt(struct arguments *arguments, const char *word)
{
    if (word[0] != '-' && strcmp(basename(word), "libpathsmith.a") == 0)
        return NULL; /* As a build's fuzzing engine: every link gets the runtime anyway. */
    if (!flag_matches(word, "-fsanitize=*"))
        return word[0] == '-' && word[1] && flag_is_dropped(word) ? NULL : word;
    char *rest = flag_without_fuzzer(word);
    arguments->is_for_fuzzer |= !rest || strcmp(rest, word) != 0;
    ARRAY_PUSH(arguments->owned, rest);
    return rest;
}

static void keep_words(struct arguments *arguments, const word_array *words)
{
    bool is_value = false;
    ARRAY_EACH(word, *words) {
        const char *kept = is_value ? *word : adapt(arguments, *word);
        if (kept)
            ARRAY_PUSH(arguments->words, kept);
        is_value = !is_value && flag_takes_value(*word);
    }
}

static bool only_precompiles(const struct arguments *arguments)
{
    ARRAY_EACH(file, arguments->list)
        if (file->language && !strstr(file->language, "-header"))
            return false;
    return arguments->file_count;
}

bool arguments_parse(struct arguments *arguments, char *const *words, struct error *err)
{
    *arguments = (struct arguments){.goal = GOAL_LINK};
    bool ok = true;
    for (; ok && *words; words++)
        ok = expand(arguments, *words, 0, &arguments->given, err);
    keep_words(arguments, &arguments->given);
    classify(arguments);
    /* Objects may also hide in linker flags. */
    const bool links = arguments->output &&
                       (arguments_have(arguments, "-Wl,*") || arguments_have(arguments, "-l*"));
    if ((!arguments->file_count && !links) || only_precompiles(arguments))
        arguments->goal = GOAL_OTHER;
    return ok;
}

void arguments_free(struct arguments *arguments)
{
    strings_free(&arguments->owned);
    ARRAY_FREE(arguments->given);
    ARRAY_FREE(arguments->words);
    ARRAY_FREE(arguments->list);
}

bool arguments_sanitize(const struct arguments *arguments, const char *name)
{
    ARRAY_EACH(argument, arguments->list)
        if (flag_matches(argument->text, "-fsanitize=*") && strstr(argument->text, name))
            return true;
    return false;
}

bool arguments_have(const struct arguments *arguments, const char *pattern)
{
    ARRAY_EACH(argument, arguments->list)
        if (!argument->language && flag_matches(argument->text, pattern))
            return true;
    return false;
}

void arguments_for_linker(struct arguments *arguments, word_array *words)
{
    struct error ignored; /* The linker will say what is wrong with its files. */
    for (size_t i = 0; i < arguments->words.count; i++) {
        const char *word = arguments->words.items[i];
        if (flag_takes_value(word) && ++i < arguments->words.count) {
            if (flag_matches(word, "-Xlinker") || flag_matches(word, "--for-linker"))
                ARRAY_PUSH(*words, arguments->words.items[i]);
        } else if (flag_matches(word, "--for-linker=*")) {
            expand(arguments, strchr(word, '=') + 1, 0, words, &ignored);
        } else if (flag_matches(word, "-Wl,*")) {
            char *list = memory_format("%s", word + strlen("-Wl,"));
            ARRAY_PUSH(arguments->owned, list);
            for (const char *part; (part = strsep(&list, ","));)
                expand(arguments, part, 0, words, &ignored);
        }
    }
}

bool arguments_write(const char *path, const char *const *words, size_t count, struct error *err)
{
    byte_array text = {0};
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(text, '"');
        for (const char *at = words[i]; *at; at++) {
            if (*at == '"' || *at == '\\')
                ARRAY_PUSH(text, '\\');
            ARRAY_PUSH(text, (uint8_t)*at);
        }
        ARRAY_PUSH(text, '"');
        ARRAY_PUSH(text, '\n');
    }
    const bool ok = file_write(path, text.items, text.count, err);
    ARRAY_FREE(text);
    return ok;
}
