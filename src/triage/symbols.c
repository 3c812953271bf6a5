/* Only the mapped files themselves are read: no separate debug files, and no debuginfod. */
#include "triage/symbols.h"

#include "base/demangle.h"
#include "base/hash.h"
#include "base/path.h"
#include "protocol/hooks.h"
#include "protocol/models.h"

#include <dwarf.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

static uint64_t hash_name(const char *name)
{
    return hash_bytes(name, strlen(name));
}

void symbols_open(struct symbols *symbols, const struct program *program)
{
    *symbols = (struct symbols){0};
    ARRAY_EACH(function, program->functions)
        map_add(&symbols->functions, hash_name(function->name));
    ARRAY_EACH(unit, program->units)
        map_add(&symbols->sources,
                hash_name(basename(unit->module.strings + unit->module.header->source)));
}

void symbols_close(struct symbols *symbols)
{
    dwfl_end(symbols->dwfl);
    map_free(&symbols->functions);
    map_free(&symbols->sources);
}

static int find_file(Dwfl_Module *module, void **data, const char *path, Dwarf_Addr base,
                     char **name, Elf **elf)
{
    (void)module, (void)data, (void)base, (void)name, (void)elf;
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC)
                                                               : -1;
}

static int find_no_debug_file(Dwfl_Module *module, void **data, const char *path, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word checksum, char **name)
{
    (void)module, (void)data, (void)path, (void)base;
    (void)file, (void)link, (void)checksum, (void)name;
    return -1;
}

/* Of the lines for executable memory: the heap and the stack differ from run to run. */
static uint64_t hash_code(const char *text, size_t size)
{
    uint64_t hash = 1;
    for (const char *end; (end = memchr(text, '\n', size)); text = end + 1) {
        const size_t length = (size_t)(end - text);
        if (memmem(text, length, " r-xp ", 6))
            hash = hash_combine(hash, hash_bytes(text, length));
        size -= length + 1;
    }
    return hash;
}

bool symbols_load(struct symbols *symbols, const struct crash_context *crash)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = find_file,
                                             .find_debuginfo = find_no_debug_file};
    const size_t size = MIN(crash->mappings_size, sizeof crash->mappings);
    const uint64_t hash = hash_code(crash->mappings, size);
    if (symbols->dwfl && hash == symbols->code_hash)
        return true;
    dwfl_end(symbols->dwfl);
    symbols->code_hash = hash;
    symbols->dwfl = NULL;
    FILE *text = size ? fmemopen((void *)crash->mappings, size, "r") : NULL;
    if (!text)
        return false;
    symbols->dwfl = dwfl_begin(&callbacks);
    dwfl_linux_proc_maps_report(symbols->dwfl, text);
    dwfl_report_end(symbols->dwfl, NULL, NULL);
    fclose(text);
    return symbols->dwfl != NULL;
}

/* dwfl_module_addrdie needs .debug_aranges, which clang does not write. */
static Dwarf_Die *unit_at(Dwfl_Module *module, uint64_t address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = NULL;
    while ((unit = dwfl_module_nextcu(module, unit, bias)) &&
           dwarf_haspc(unit, address - *bias) <= 0)
        continue;
    return unit;
}

/* The runtime was compiled from beside this room. */
static bool is_runtime(Dwarf_Die *unit)
{
    const size_t shared = strlen(__FILE__) - strlen("triage/symbols.c");
    const char *name = unit ? dwarf_diename(unit) : NULL;
    return name && strncmp(name, __FILE__, shared) == 0 &&
           (strncmp(name + shared, "runtime/", 8) == 0 ||
            strncmp(name + shared, "protocol/", 9) == 0);
}

static void set_place(struct frame *frame, Dwarf_Die *unit, const char *file, uint64_t line)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    const size_t length = folder ? strlen(folder) : 0;
    if (file && length && strncmp(file, folder, length) == 0 && file[length] == '/')
        file += length + 1;
    snprintf(frame->file, sizeof frame->file, "%s", file ? file : "");
    snprintf(frame->folder, sizeof frame->folder, "%s", folder ? folder : "");
    frame->line = (uint32_t)line;
}

/* Code that the compiler made up has line 0, and belongs with what comes before it. */
static void set_line(struct frame *frame, Dwarf_Die *unit, uint64_t address)
{
    enum { REACH = 256 };
    Dwarf_Line *row = NULL;
    int line = 0;
    for (uint64_t back = 0; !line && back < REACH && (row = dwarf_getsrc_die(unit, address - back));
         back++)
        dwarf_lineno(row, &line);
    set_place(frame, unit, row ? dwarf_linesrc(row, NULL, NULL) : NULL, (uint64_t)line);
}

static void set_call_site(struct frame *frame, Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0, line = 0;
    Dwarf_Files *files = NULL;
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file);
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line);
    dwarf_getsrcfiles(unit, &files, NULL);
    set_place(frame, unit, dwarf_filesrc(files, file, NULL, NULL), line);
}

static bool is_cxx(Dwarf_Die *unit)
{
    const int language = unit ? dwarf_srclang(unit) : 0;
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
           language == DW_LANG_C_plus_plus_14;
}

/* An inlined function of C++ has only its short name, so there it is the files that tell. */
static bool is_own(struct symbols *symbols, Dwarf_Die *unit, const struct frame *frame)
{
    if (!frame->line || !is_cxx(unit))
        return frame->line &&
               (frame->is_own || map_find(&symbols->functions, hash_name(frame->function)));
    const char *source = dwarf_diename(unit);
    return !path_is_installed_header(frame->file, strlen(frame->file)) &&
           (frame->is_own || (source && map_find(&symbols->sources, hash_name(basename(source)))));
}

/* A compiler's copy of a function has a suffix, such as ".cold". */
static void add_frame(struct symbols *symbols, Dwarf_Die *unit, struct frame frame,
                      const char *name, frame_array *frames)
{
    char *symbol = memory_format("%.*s", name ? (int)strcspn(name, ".@") : 0, name ? name : "");
    char *function = demangle(symbol);
    snprintf(frame.function, sizeof frame.function, "%s", function);
    frame.is_own = is_own(symbols, unit, &frame);
    ARRAY_PUSH(*frames, frame);
    free(function);
    free(symbol);
}

/* Adds the functions inlined at `address` below `scope`, and moves `frame` to the outermost call.
 */
static void add_inlined(struct symbols *symbols, Dwarf_Die *unit, Dwarf_Die *scope,
                        uint64_t address, struct frame *frame, frame_array *frames)
{
    Dwarf_Die child;
    int status = dwarf_child(scope, &child);
    while (status == 0 && dwarf_haspc(&child, address) <= 0)
        status = dwarf_siblingof(&child, &child);
    if (status != 0)
        return;
    add_inlined(symbols, unit, &child, address, frame, frames);
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) {
        add_frame(symbols, unit, *frame, dwarf_diename(&child), frames);
        set_call_site(frame, unit, &child);
    }
}

static bool find_local(Dwarf_Die *scope, uint64_t address, const char *name, Dwarf_Die *local)
{
    Dwarf_Die child;
    bool is_found = false;
    for (int status = dwarf_child(scope, &child); status == 0;
         status = dwarf_siblingof(&child, &child)) {
        if ((dwarf_haspc(&child, address) > 0 || dwarf_tag(&child) == DW_TAG_namespace) &&
            find_local(&child, address, name, local))
            return true;
        if (dwarf_diename(&child) && strcmp(dwarf_diename(&child), name) == 0) {
            *local = child;
            is_found = true;
        }
    }
    return is_found;
}

bool symbols_find_local(struct symbols *symbols, uint64_t address, const char *name,
                        Dwarf_Die *local)
{
    Dwfl_Module *module = symbols->dwfl ? dwfl_addrmodule(symbols->dwfl, address) : NULL;
    Dwarf_Addr bias;
    Dwarf_Die *unit = module ? unit_at(module, address, &bias) : NULL;
    return unit && find_local(unit, address - bias, name, local);
}

/* A library that pathsmith-cc built. If it was loaded late, the program lacks its functions. */
static bool is_instrumented_library(Dwfl_Module *module)
{
    GElf_Sym symbol;
    for (int i = dwfl_module_getsymtab(module); i-- > 0;) {
        const char *name = dwfl_module_getsym(module, i, &symbol, NULL);
        if (name && strcmp(name, HOOK_PREFIX "enrol") == 0)
            return symbol.st_shndx == SHN_UNDEF;
    }
    return false;
}

void symbols_describe(struct symbols *symbols, uint64_t address, frame_array *frames)
{
    Dwfl_Module *module = dwfl_addrmodule(symbols->dwfl, address);
    if (!module)
        return;
    struct frame frame = {0};
    Dwarf_Addr bias;
    Dwarf_Die *unit = unit_at(module, address, &bias);
    const char *name = dwfl_module_addrname(module, address);
    if (is_runtime(unit)) {
        if (name && strncmp(name, MODEL_PREFIX, strlen(MODEL_PREFIX)) == 0)
            add_frame(symbols, unit, frame, name + strlen(MODEL_PREFIX), frames);
        return;
    }
    snprintf(frame.module, sizeof frame.module, "%s",
             basename(dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, NULL)));
    if (unit) {
        frame.is_own = is_instrumented_library(module);
        set_line(&frame, unit, address - bias);
        add_inlined(symbols, unit, unit, address - bias, &frame, frames);
    }
    add_frame(symbols, unit, frame, name, frames);
}
