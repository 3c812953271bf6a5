#include "exec/executable.h"

#include "protocol/hooks.h"

#include <elf.h>

static bool holds(const byte_array *file, const char *text)
{
    return file->count && memmem(file->items, file->count, text, strlen(text));
}

static bool is_script(const byte_array *file)
{
    return file->count >= 2 && memcmp(file->items, "#!", 2) == 0;
}

/* What libtool leaves under a program's name is a script, which runs the one in .libs. */
static byte_array read_program(const char *program, bool looks_behind)
{
    char *path = process_locate(program);
    const char *name = basename(path);
    char *wrapped = memory_format("%.*s.libs/%s", (int)(name - path), path, name);
    byte_array file = {0};
    if (file_read_regular(path, &file) && looks_behind && is_script(&file))
        file_read_regular(wrapped, &file);
    free(wrapped);
    free(path);
    return file;
}

static bool read_header(const byte_array *file, Elf64_Ehdr *header)
{
    return file->count >= sizeof *header && memcmp(file->items, ELFMAG, SELFMAG) == 0 &&
           memcpy(header, file->items, sizeof *header);
}

bool executable_is_library(const byte_array *file)
{
    Elf64_Ehdr header;
    return read_header(file, &header) && header.e_type == ET_DYN &&
           !holds(file, "__libc_start_main");
}

static uint64_t static_bytes(const byte_array *file)
{
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    if (!read_header(file, &header))
        return 0;
    uint64_t bytes = 0;
    for (uint64_t i = 0, at = header.e_phoff;
         i < header.e_phnum && at <= file->count - sizeof segment; i++, at += sizeof segment) {
        memcpy(&segment, file->items + at, sizeof segment);
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_W)
            bytes += segment.p_memsz;
    }
    return bytes;
}

static bool has_sanitizers_heap(const byte_array *file)
{
    return holds(file, "__asan_version_mismatch_check") || holds(file, "__msan_retval_tls") ||
           holds(file, "__lsan_do_leak_check") || holds(file, "liblsan.so");
}

struct executable_traits executable_traits(const char *program)
{
    byte_array file = read_program(program, true);
    Elf64_Ehdr header;
    const struct executable_traits traits = {
        .is_program = is_script(&file) || read_header(&file, &header),
        .may_be_ours = holds(&file, HOOK_PREFIX "enrol"),
        .checks_addresses = holds(&file, "__asan_version_mismatch_check"),
        .checks_initialisation = holds(&file, "__msan_retval_tls"),
        .checks_leaks =
            holds(&file, "__asan_version_mismatch_check") || holds(&file, "__lsan_do_leak_check"),
        .checks_undefined = holds(&file, "__ubsan_handle_"),
    };
    ARRAY_FREE(file);
    return traits;
}

/* A sanitizer maps terabytes, so the limit is left to it and to the watchdog. */
uint64_t executable_memory_limit(const char *program, uint64_t bytes)
{
    byte_array file = read_program(program, true);
    const uint64_t limit = has_sanitizers_heap(&file) ? 0 : bytes + static_bytes(&file);
    ARRAY_FREE(file);
    return limit;
}

static bool is_loaders(int32_t status, const char *said)
{
    if (status == PROCESS_CANNOT_RUN)
        return strstr(said, ": error while loading shared libraries: ") ||
               strstr(said, ": symbol lookup error: ");
    return status == 1 && strstr(said, "' not found (required by ");
}

/* A shell under test ends in the same way if its input names no command. So a wrapper that is no
 * script, such as env, must name a path among its own arguments as what it could not find. */
static bool is_wrappers(const struct command *command, const char *said)
{
    byte_array file = read_program(command_executable(command), false);
    const char *own = basename(is_script(&file) ? command_executable(command) : command->argv[0]);
    const char *name = strstr(said, own), *colon = strchr(said, ':');
    bool names_it = is_script(&file);
    for (const char *const *word = command->argv + 1; *word; word++)
        names_it |= colon && strchr(*word, '/') && strstr(colon, *word);
    ARRAY_FREE(file);
    return names_it && name && name + strlen(own) == colon;
}

bool executable_never_started(const struct command *command, int32_t status, const char *said)
{
    return is_loaders(status, said) ||
           ((status == PROCESS_CANNOT_RUN || status == CANNOT_EXECUTE) &&
            is_wrappers(command, said));
}
