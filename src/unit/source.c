#include "unit/source.h"

#include "base/process.h"
#include "protocol/failures.h"
#include "report/embed.h"
#include "report/memstream.h"
#include "unit/render.h"

/* A line that starts with @ has the text whose use calls for the lines that follow it. */
EMBED_FILE(unit_helpers, "src/unit/text/helpers.txt");
EMBED_FILE(unit_main, "src/unit/text/main.txt");

static const char TESTS_HEAD[] =
    "/* Unit tests, written by `pathsmith unit`.\n *\n"
    " * They record what the library does today, which may not be what it should do. A test that\n"
    " * fails shows that something has changed.\n *\n"
    " * Build this file with the library. It prints TAP, and exits with 0 if all is well.\n"
    " * Names of tests, as arguments, run only those. */\n";

static const char LEAK_OPTIONS[] =
    "/* A dead frame on the stack must not pass for the block's owner. */\n"
    "const char *__lsan_default_options(void)\n"
    "{\n    return \"use_stacks=0:use_registers=0\";\n}\n\n";

/* One that is not used would earn a warning. */
static void put_helpers(FILE *out, const char *body)
{
    for (const char *at = unit_helpers; *at;) {
        const size_t length = strcspn(at, "\n");
        const char *text = at + length + 1, *end = strchrnul(text, '@');
        if (memmem(body, strlen(body), at + 1, length - 1))
            fwrite(text, 1, (size_t)(end - text), out);
        at = end;
    }
}

static void put_prelude(FILE *out, const struct library *library, const char *folder,
                        const struct rendering *rendering, const char *body)
{
    if (strstr(body, RENDER_FAIL_CALLS))
        fputs("#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n"
              "/* Makes calls of libc fail, such as the next but one that allocates: \"alloc 2\". "
              "*/\n"
              "void " RENDER_FAIL_CALLS "(const char *plan);\n\n",
              out);
    fputs("#include <math.h>\n#include <string.h>\n", out);
    library_put_includes(library, folder, out);
    putc('\n', out);
    put_helpers(out, body);
    stubs_put(&rendering->stubs, out);
}

static bool put_injector(FILE *out, const char *body, struct error *err)
{
    char *path = process_installed("lib/pathsmith/" INJECTOR_SOURCE);
    byte_array text = {0};
    const bool ok = !strstr(body, RENDER_FAIL_CALLS) || file_read(path, &text, err);
    if (text.count)
        fprintf(out, "\n%s", text.items);
    ARRAY_FREE(text);
    free(path);
    return ok;
}

/* The lines are offsets, as yet. */
static void put_test(struct rendering *rendering, struct unit_test *test, mark_array *marks)
{
    ARRAY_PUSH(*marks, (struct source_mark){(uint32_t)ftell(rendering->out), test, NULL});
    fprintf(rendering->out, "static void test_%s(void)\n{\n", test->name);
    rendering->assertions.count = 0;
    render_script(rendering, &test->script);
    fputs("}\n\n", rendering->out);
    ARRAY_EACH(assertion, rendering->assertions)
        ARRAY_PUSH(*marks,
                   (struct source_mark){(uint32_t)assertion->offset, test, assertion->fact});
}

static void number_lines(mark_array *marks, const char *text, size_t body_start)
{
    uint32_t line = 1;
    size_t at = 0;
    ARRAY_EACH(mark, *marks) {
        for (; at < body_start + mark->line; at++)
            line += text[at] == '\n';
        mark->line = line;
    }
}

bool source_write_tests(const struct library *library, const test_array *tests, const char *folder,
                        mark_array *marks, struct error *err)
{
    struct memstream body, file;
    struct rendering rendering = {memstream_open(&body), &library->api, .asserts = true};
    marks->count = 0;
    ARRAY_EACH(test, *tests)
        if (!test->is_dropped)
            put_test(&rendering, test, marks);
    ARRAY_PUSH(*marks, (struct source_mark){.line = (uint32_t)ftell(body.out)});
    fputs("static const struct {\n    const char *name;\n    void (*run)(void);\n} unit_tests[] = "
          "{\n",
          body.out);
    ARRAY_EACH(test, *tests)
        if (!test->is_dropped)
            fprintf(body.out, "    {\"%s\", test_%s},\n", test->name, test->name);
    fputs(unit_main, body.out);
    char *text = memstream_take(&body);
    fputs(TESTS_HEAD, memstream_open(&file));
    put_prelude(file.out, library, folder, &rendering, text);
    const size_t body_start = (size_t)ftell(file.out);
    fputs(text, file.out);
    fflush(file.out);
    number_lines(marks, file.text, body_start);
    const bool ok = put_injector(file.out, text, err);
    free(text);
    stubs_free(&rendering.stubs);
    ARRAY_FREE(rendering.assertions);
    return memstream_save(&file, folder, SOURCE_TESTS, err) && ok;
}

bool source_write_finding(const struct library *library, const struct script *script,
                          const char *what, const char *folder, const char *name, struct error *err)
{
    struct memstream body, file;
    struct rendering rendering = {memstream_open(&body), .api = &library->api};
    fputs(script->leaks ? LEAK_OPTIONS : "", body.out);
    fputs("int main(void)\n{\n", body.out);
    render_script(&rendering, script);
    fputs("    return 0;\n}\n", body.out);
    char *text = memstream_take(&body);
    fputs("/* ", memstream_open(&file));
    for (const char *at = what; *at; at++)
        fputs(at > what && at[-1] == '*' && *at == '/' ? " /" : (char[]){*at, 0}, file.out);
    fputs("\n *\n * Written by `pathsmith unit`. Build it with the library, and with"
          " -fsanitize=address,undefined. */\n",
          file.out);
    put_prelude(file.out, library, folder, &rendering, text);
    fputs(text, file.out);
    const bool ok = put_injector(file.out, text, err);
    free(text);
    stubs_free(&rendering.stubs);
    return memstream_save(&file, folder, name, err) && ok;
}
