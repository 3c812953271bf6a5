#include "compiler/exits.h"

#include "compiler/externals.h"
#include "compiler/losses.h"

/* `roles` has a letter for each argument that matters, and - for the others before it.
 *   d  a descriptor    s  a stream    b  the data    n  a factor of its size    p  a position */
// clang-format off
static const struct writer {
    const char *names;
    enum written_form form;
    const char *roles;
} writers[] = {
    {" write send sendto ", WRITTEN_BYTES, "dbn"},
    {" pwrite pwrite64 ", WRITTEN_BYTES, "dbnp"},
    {" writev ", WRITTEN_VECTOR, "dbn"},
    {" pwritev pwritev64 pwritev2 pwritev64v2 ", WRITTEN_VECTOR, "dbnp"},
    {" sendmsg ", WRITTEN_MESSAGE, "db"},
    {" sendmmsg vmsplice ", WRITTEN_OPAQUE, "db"},
    {" sendfile sendfile64 ", WRITTEN_COPY, "db"},
    {" splice copy_file_range ", WRITTEN_COPY, "b-d"},
    {" tee ", WRITTEN_COPY, "bd"},
    {" fwrite fwrite_unlocked ", WRITTEN_BYTES, "bnns"},
    {" fputs fputs_unlocked ", WRITTEN_TEXT, "bs"},
    {" puts ", WRITTEN_LINE, "b"},
    {" putc putc_unlocked fputc fputc_unlocked ", WRITTEN_CHARACTER, "bs"},
    {" putchar putchar_unlocked ", WRITTEN_CHARACTER, "b"},
    {" printf vprintf ", WRITTEN_OPAQUE, "b"},
    {" fprintf vfprintf ", WRITTEN_OPAQUE, "sb"},
    {" dprintf vdprintf ", WRITTEN_OPAQUE, "db"},
};

/* Here w is a word, and l a list of them. The last letter stands for any more arguments. */
static const struct starter {
    const char *names, *roles;
} starters[] = {
    {" execl execlp execle ", "w"},
    {" execv execvp execve execvpe ", "wl-"},
    {" fexecve ", "-l-"},
    {" posix_spawn posix_spawnp ", "-w--l-"},
    {" system popen ", "w-"},
};
// clang-format on

static void emit_place(struct emitter *emitter, LLVMValueRef call, const char *what)
{
    emit_put(emitter, FIELD(place), losses_place(emitter, call, what));
    emit_put(emitter, FIELD(line), ir_u32(LLVMGetDebugLocLine(call)));
}

static LLVMValueRef emit_word(struct emitter *emitter, LLVMValueRef value)
{
    return LLVMBuildIntCast2(emitter->builder, emit_bits(emitter, value), LLVMInt64Type(), false,
                             "");
}

static void emit_write(struct shadows *shadows, LLVMValueRef call, const struct writer *writer)
{
    struct emitter *emitter = shadows->emitter;
    const uint32_t count = (uint32_t)strlen(writer->roles);
    LLVMValueRef data = NULL, size = ir_u64(1), to = ir_u64(0), position = ir_u64(UINT64_MAX);
    for (uint32_t i = 0; i < count; i++) {
        LLVMValueRef argument = i < LLVMGetNumArgOperands(call) ? LLVMGetOperand(call, i) : NULL;
        if (!argument || !shadow_is_scalar(shadows, argument))
            return;
        if (writer->roles[i] == 'b')
            data = argument;
        else if (writer->roles[i] == 'n')
            size = LLVMBuildMul(emitter->builder, size, emit_word(emitter, argument), "");
        else if (writer->roles[i] != '-')
            *(writer->roles[i] == 'p' ? &position : &to) = argument;
    }
    const bool is_plain = writer->form == WRITTEN_OPAQUE && LLVMGetNumArgOperands(call) == count;
    const uint32_t form = (is_plain ? WRITTEN_TEXT : writer->form) |
                          (strchr(writer->roles, 'd') ? 0 : WRITTEN_TO_STREAM);
    emit_place(emitter, call, ir_name(ir_callee(call)));
    EMIT(emitter, written, ir_u32(form), data,
         writer->form == WRITTEN_CHARACTER ? shadow_of(shadows, data) : size, to, position);
}

static void emit_start(struct emitter *emitter, LLVMValueRef call, const char *roles)
{
    emit_place(emitter, call, ir_name(ir_callee(call)));
    for (uint32_t i = 0; i < LLVMGetNumArgOperands(call); i++) {
        const char role = roles[MIN(i, strlen(roles) - 1)];
        if (role != '-' && ir_is_pointer(LLVMGetOperand(call, i)))
            EMIT(emitter, passes_words, LLVMGetOperand(call, i), ir_u32(role == 'l'));
    }
    emit_place(emitter, call, "the start of a program that is not instrumented");
    EMIT(emitter, starts_program, NULL);
}

void exits_instrument_call(struct shadows *shadows, LLVMValueRef call)
{
    for (const struct writer *writer = writers; writer < writers + LENGTH(writers); writer++)
        if (externals_is_among(call, writer->names))
            emit_write(shadows, call, writer);
    for (size_t i = 0; i < LENGTH(starters); i++)
        if (externals_is_among(call, starters[i].names))
            emit_start(shadows->emitter, call, starters[i].roles);
}
