/* The gates of the guarded hooks. A gate finds the arguments on the stack, calls its hook as C
 * wants it, and leaves the result in their place, with every register as it was. */
#include "runtime/runtime.h"

__asm__(".macro gate name, count\n"
        "    .pushsection .text.gates, \"ax\"\n"
        "    .globl \\name\\()_gate\n"
        "    .type \\name\\()_gate, @function\n"
        "    .p2align 4\n"
        "\\name\\()_gate:\n"
        "    push %rbp\n"
        "    mov %rsp, %rbp\n"
        "    .irp register, rax, rdi, rsi, rdx, rcx, r8, r9, r10, r11\n"
        "    push %\\register\n"
        "    .endr\n"
        "    and $-16, %rsp\n"
        "    mov 8(%rbp), %rax\n"
        "    mov %rax, gate_caller(%rip)\n"
        "    .set place, 16\n"
        "    .irp register, rdi, rsi, rdx, rcx, r8, r9\n"
        "    .if place < 16 + 8 * \\count\n"
        "    mov place(%rbp), %\\register\n"
        "    .endif\n"
        "    .set place, place + 8\n"
        "    .endr\n"
        "    call \\name\n"
        "    mov %rax, 8 + 8 * \\count(%rbp)\n"
        "    lea -72(%rbp), %rsp\n"
        "    .irp register, r11, r10, r9, r8, rcx, rdx, rsi, rdi, rax, rbp\n"
        "    pop %\\register\n"
        "    .endr\n"
        "    ret $8 * (\\count - 1)\n"
        "    .size \\name\\()_gate, . - \\name\\()_gate\n"
        "    .popsection\n"
        ".endm\n");

/* Only inside a function can assembly take operands. */
__attribute__((used)) static void define_gates(void)
{
#define PLAIN(name, result, parameters, types)
#define GUARDED(name, result, parameters, roles) \
    __asm__("gate " HOOK_PREFIX #name ", %c0" : : "i"(sizeof(roles) - 1));
    HOOKS(PLAIN, GUARDED)
}
