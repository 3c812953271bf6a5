/* Only the library and calls.c are instrumented, so the driver's branches are no coverage. */
#include "unit/builder.h"

#include "base/process.h"
#include "store/folder.h"
#include "unit/harness.h"

#define DRIVER "lib/pathsmith/driver"

/* UBSan's checks of each pointer would make compiling three times as slow. */
static const char *const FLAGS[] = {
    "-g",
    "-fsanitize=address,signed-integer-overflow,integer-divide-by-zero,shift,float-cast-overflow,"
    "nonnull-attribute,array-bounds",
    NULL};

static bool copy_driver(const char *folder, struct error *err)
{
    char *origin = process_installed(DRIVER);
    string_array names = {0};
    byte_array text = {0};
    bool ok = folder_make(folder, err) && folder_list(origin, &names, err);
    ARRAY_EACH(name, names) {
        char *from = folder_join(origin, *name), *to = folder_join(folder, *name);
        ok = ok && file_read(from, &text, err) && file_write(to, text.items, text.count, err);
        free(from);
        free(to);
    }
    ARRAY_FREE(text);
    strings_free(&names);
    free(origin);
    return ok;
}

/* One of the two generated sources, into `object`. */
static bool compile(struct builder *builder, const char *name, const char *object,
                    struct error *err)
{
    const bool is_instrumented = strcmp(name, HARNESS_CALLS) == 0;
    char *source = folder_join(builder->folder, name);
    argument_array arguments = {0};
    ARRAY_PUSH(arguments, is_instrumented ? builder->compiler : PATHSMITH_CLANG);
    toolchain_list_flags(builder->library->words, &arguments);
    const char *const rest[] = {"-g", "-w", "-fPIC", "-c", source, "-o", object, NULL};
    for (size_t i = 0; i < LENGTH(rest); i++)
        ARRAY_PUSH(arguments, rest[i]);
    const bool ok = toolchain_run(&builder->toolchain, arguments.items, err);
    ARRAY_FREE(arguments);
    free(source);
    return ok;
}

static bool compile_calls(struct builder *builder, struct error *err)
{
    char *object = memory_format("%scalls.o", builder->prefix);
    const bool ok = harness_write_calls(builder->library, builder->folder, err) &&
                    compile(builder, HARNESS_CALLS, object, err);
    free(object);
    return ok;
}

bool builder_build(struct builder *builder, struct error *err)
{
    char *calls = memory_format("%scalls.o", builder->prefix),
         *table = memory_format("%stable.o", builder->prefix),
         *driver = process_installed(DRIVER ".o");
    const bool ok =
        harness_write_table(builder->library, builder->folder, err) &&
        compile(builder, HARNESS_TABLE, table, err) &&
        toolchain_link(&builder->toolchain,
                       (const char *[]){"-fsanitize=fuzzer", calls, table, driver, NULL},
                       builder->program, err);
    free(driver);
    free(table);
    free(calls);
    return ok;
}

bool builder_move(struct builder *builder, const char *folder, struct error *err)
{
    free(builder->folder);
    free(builder->program);
    builder->folder = memory_format("%s", folder);
    builder->program = folder_join(folder, BUILDER_PROGRAM);
    return copy_driver(folder, err) && compile_calls(builder, err);
}

static bool drop_undefined(const struct builder *builder)
{
    bool has_dropped = false;
    ARRAY_EACH(function, builder->library->api.functions) {
        if (!function->obstacle && toolchain_lacks(&builder->toolchain, function->name)) {
            function->obstacle = "it does not link; add its source or library after --";
            has_dropped = true;
        }
    }
    return has_dropped;
}

bool builder_open(struct builder *builder, struct library *library, struct error *err)
{
    *builder = (struct builder){library, .compiler = process_installed("bin/pathsmith-cc"),
                                .prefix = folder_join(library->scratch, "ours-")};
    builder->toolchain =
        (struct toolchain){builder->compiler, FLAGS, library->words, .prefix = builder->prefix};
    char *folder = folder_join(library->scratch, "harness");
    bool ok = toolchain_compile(&builder->toolchain, err) && builder_move(builder, folder, err);
    while (ok && !builder_build(builder, err))
        ok = drop_undefined(builder) && compile_calls(builder, err);
    free(folder);
    return ok;
}

void builder_close(struct builder *builder)
{
    toolchain_free(&builder->toolchain);
    free(builder->compiler);
    free(builder->prefix);
    free(builder->folder);
    free(builder->program);
}
