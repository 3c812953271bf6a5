#include "unit/library.h"

#include "base/path.h"
#include "base/process.h"
#include "report/memstream.h"
#include "store/folder.h"
#include "unit/guess.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define READER "lib/pathsmith/pathsmith-declarations"

/* Many a header counts on these. */
#define STANDARD_HEADERS \
    "#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n"

static const char HELPERS[] = "void free(void *block);\nint fclose(FILE *stream);\n"
                              "FILE *stream_of(const void *bytes, size_t size);\n"
                              "char *stream_dump(FILE *stream);\n";

/* The shortest name under which a folder of -I has it, or NULL. */
static const char *searched_name(const struct library *library, const char *header)
{
    const char *name = NULL;
    for (const char *const *word = library->words; *word; word++) {
        const char *given = strncmp(*word, "-I", 2) != 0 ? NULL : (*word)[2] ? *word + 2 : word[1];
        char *folder = given ? realpath(given, NULL) : NULL;
        if (folder && folder[1] && path_is_within(header, folder))
            name = MAX(name ? name : header, header + strlen(folder) + 1);
        free(folder);
    }
    return name;
}

void library_put_includes(const struct library *library, const char *folder, FILE *out)
{
    char *from = folder ? realpath(folder, NULL) : NULL;
    fputs(STANDARD_HEADERS "\n", out);
    ARRAY_EACH(header, library->headers) {
        const char *name = from ? searched_name(library, *header) : *header;
        char *way = name ? NULL : path_relative(*header, from);
        fprintf(out, "#include \"%s\"\n", name ? name : way + (strncmp(way, "./", 2) == 0 ? 2 : 0));
        free(way);
    }
    free(from);
}

/* Reads all the headers so far. The message is the reader's own. */
static json_t *parse(const struct library *library, const char *reader, struct error *err)
{
    char *source = folder_join(library->scratch, "headers.c"),
         *listing = folder_join(library->scratch, "declarations.json");
    argument_array arguments = {0};
    byte_array output = {0};
    struct memstream text;
    library_put_includes(library, NULL, memstream_open(&text));
    fputs(HELPERS, text.out);
    ARRAY_ASSIGN(arguments, ((const char *[]){reader, listing, source}), 3);
    toolchain_list_flags(library->words, &arguments);
    ARRAY_PUSH(arguments, NULL);
    const bool ok = memstream_save(&text, library->scratch, "headers.c", err) &&
                    (process_run(arguments.items, &output) == 0 ||
                     FAIL(err, "%.*s", (int)strcspn((char *)output.items, "\n"), output.items));
    json_t *declarations = ok ? json_load_file(listing, 0, NULL) : NULL;
    ARRAY_FREE(output);
    ARRAY_FREE(arguments);
    free(listing);
    free(source);
    return declarations;
}

static bool add_header(struct library *library, const char *header, const char *reader,
                       json_t **declarations, struct error *err)
{
    char *path = realpath(header, NULL);
    if (!path || folder_exists(path) || strpbrk(path, "\"\n")) {
        error_set(err, "cannot read %s: %s", header,
                  !path ? strerror(errno) : "it is a folder, or #include cannot name it");
        free(path);
        return false;
    }
    ARRAY_PUSH(library->headers, path);
    json_t *more = parse(library, reader, err);
    if (more) {
        json_decref(*declarations);
        *declarations = more;
    } else {
        ARRAY_PUSH(library->complaints,
                   memory_format("%s does not parse: %s", header, err->message));
        free(library->headers.items[--library->headers.count]);
    }
    return true;
}

bool library_open(struct library *library, const char *const *headers, size_t count,
                  const char *const *words, struct error *err)
{
    char *reader = process_installed(READER);
    json_t *declarations = NULL;
    *library = (struct library){.words = words};
    bool ok = ((reader && access(reader, X_OK) == 0) ||
               FAIL(err, "this Pathsmith was built without libclang, which unit needs")) &&
              (library->scratch = file_temporary_folder(err));
    for (size_t i = 0; ok && i < count; i++)
        ok = add_header(library, headers[i], reader, &declarations, err);
    free(reader);
    api_init(&library->api, declarations);
    if (ok && !declarations)
        return FAIL(err, "%s; give the -I and -D that it needs after --, or a header before it",
                    library->complaints.items[0]);
    guess_rules(&library->api);
    return ok;
}

void library_close(struct library *library)
{
    if (library->scratch)
        file_remove_tree(AT_FDCWD, library->scratch);
    free(library->scratch);
    strings_free(&library->headers);
    strings_free(&library->complaints);
    api_free(&library->api);
}
