#include "change/sheets.h"

static void add_code(struct sheets *sheets, uint32_t file, uint32_t line)
{
    map_add(&sheets->code, source_line_key((struct source_line){file, line}));
}

static void add_span(struct sheets *sheets, struct place_span span)
{
    for (const struct place *place = span.items; place < span.items + span.count; place++)
        add_code(sheets, place->file, place->line);
}

void sheets_init(struct sheets *sheets, const struct program *program,
                 const struct source_map *sources)
{
    *sheets = (struct sheets){0};
    ARRAY_EACH(file, sources->files)
        ARRAY_PUSH(sheets->list, (struct sheet){.file = file});
    ARRAY_EACH(file, sources->headers)
        ARRAY_PUSH(sheets->list, (struct sheet){.file = file});
    for (size_t function = 0; function < program->functions.count; function++)
        add_span(sheets, sources->entries[function]);
    for (uint32_t branch = 0; branch < program->branch_count; branch++) {
        add_span(sheets, sources->stretches[branch]);
        add_code(sheets, sources->decision_files[branch / 2],
                 program_decision(program, branch)->line);
    }
}

void sheets_free(struct sheets *sheets)
{
    ARRAY_EACH(sheet, sheets->list) {
        lexed_free(&sheet->lexed);
        ARRAY_FREE(sheet->lines);
        ARRAY_FREE(sheet->text);
    }
    ARRAY_FREE(sheets->list);
    map_free(&sheets->code);
}

const struct sheet *sheets_read(struct sheets *sheets, uint32_t file)
{
    struct sheet *sheet = &sheets->list.items[file];
    if (!sheet->was_sought && (sheet->is_read = source_file_read(sheet->file, &sheet->text))) {
        revision_init(&sheet->lines, (char *)sheet->text.items);
        lexer_read(&sheet->lexed, &sheet->lines);
    }
    sheet->was_sought = true;
    return sheet->is_read ? sheet : NULL;
}
