/* Files of the tree that travel inside the executable. */
#pragma once

/* Defines the string `name` as the content of a file of the tree. */
#define EMBED_FILE(name, path)                                                           \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" PATHSMITH_TREE "/" path "\"\n" \
            ".byte 0\n.popsection");                                                     \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses) */
