/* libdw takes the crash context for a process with one thread, whose memory is the copy of its
 * stack. */
#include "triage/unwind.h"

enum { THREAD = 1, MAX_CALLS = 160 };

struct walk {
    struct symbols *symbols;
    const struct crash_context *crash;
    frame_array *frames;
    uint32_t calls;
};

/* libdw keeps the first argument that it is given for its callbacks, so that is this. */
static struct walk current;

static pid_t next_thread(Dwfl *dwfl, void *walk, void **thread)
{
    (void)dwfl;
    const bool is_first = !*thread;
    *thread = walk;
    return is_first ? THREAD : 0;
}

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *walk)
{
    (void)dwfl;
    const struct crash_context *crash = ((const struct walk *)walk)->crash;
    const uint64_t size = MIN(crash->stack_size, sizeof crash->stack);
    const uint64_t offset = address - crash->stack_start;
    if (offset >= size || size - offset < sizeof *word)
        return false;
    memcpy(word, crash->stack + offset, sizeof *word);
    return true;
}

/* After a call through a bad pointer, the caller's address is on top of the stack. */
static bool set_registers(Dwfl_Thread *thread, void *walk)
{
    Dwfl *dwfl = dwfl_thread_dwfl(thread);
    Dwarf_Word registers[REGISTER_COUNT];
    memcpy(registers, ((const struct walk *)walk)->crash->registers, sizeof registers);
    if (!dwfl_addrmodule(dwfl, registers[REGISTER_PC]) &&
        read_word(dwfl, registers[REGISTER_SP], &registers[REGISTER_PC], walk)) {
        registers[REGISTER_PC]--;
        registers[REGISTER_SP] += sizeof *registers;
    }
    return dwfl_thread_state_registers(thread, 0, REGISTER_COUNT, registers);
}

/* A return address lies after its call, perhaps on the next line. */
static int on_frame(Dwfl_Frame *frame, void *context)
{
    struct walk *walk = context;
    Dwarf_Addr address;
    bool is_exact;
    if (!dwfl_frame_pc(frame, &address, &is_exact))
        return DWARF_CB_ABORT;
    symbols_describe(walk->symbols, address - !is_exact, walk->frames);
    return ++walk->calls < MAX_CALLS ? DWARF_CB_OK : DWARF_CB_ABORT;
}

void unwind_stack(struct symbols *symbols, const struct crash_context *crash, frame_array *frames)
{
    static const Dwfl_Thread_Callbacks callbacks = {
        .next_thread = next_thread,
        .memory_read = read_word,
        .set_initial_registers = set_registers,
    };
    current = (struct walk){.symbols = symbols, .crash = crash, .frames = frames};
    if (dwfl_pid(symbols->dwfl) == THREAD ||
        dwfl_attach_state(symbols->dwfl, NULL, THREAD, &callbacks, &current))
        dwfl_getthread_frames(symbols->dwfl, THREAD, on_frame, &current);
    current = (struct walk){0};
}
