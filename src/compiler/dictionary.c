/* Messages and formats have spaces or per cent signs, and the names that assert quotes are long or
 * marked as such. What is left is mostly what the program compares its input with. */
#include "compiler/dictionary.h"

#include "base/hash.h"
#include "base/map.h"

enum { SHORTEST = 2, LONGEST = 24, MOST_WORDS = 4096 };

struct collector {
    byte_array *strings;
    struct map seen;
    uint32_t count;
};

static bool is_word(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] == ' ' || text[i] == '%' || text[i] == '\n')
            return false;
    const bool is_source_file = length > 2 && memcmp(text + length - 2, ".c", 2) == 0;
    return length >= SHORTEST && length <= LONGEST && !is_source_file;
}

/* A table of keywords may hold its strings in place. */
static void collect(struct collector *collector, LLVMValueRef constant)
{
    if (LLVMIsAConstantArray(constant) || LLVMIsAConstantStruct(constant))
        for (int32_t i = 0; i < LLVMGetNumOperands(constant); i++)
            collect(collector, LLVMGetOperand(constant, (uint32_t)i));
    if (!LLVMIsAConstantDataSequential(constant) || !LLVMIsConstantString(constant))
        return;
    size_t size;
    const char *text = LLVMGetAsString(constant, &size);
    const size_t length = strnlen(text, size);
    if (size > 2 * (size_t)LONGEST || !is_word(text, length) || collector->count == MOST_WORDS ||
        !map_add(&collector->seen, hash_bytes(text, length)))
        return;
    for (size_t i = 0; i <= length; i++)
        ARRAY_PUSH(*collector->strings, i < length ? (uint8_t)text[i] : 0);
    collector->count++;
}

uint32_t dictionary_append(LLVMModuleRef module, byte_array *strings)
{
    struct collector collector = {.strings = strings};
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMGetInitializer(global) && strncmp(ir_name(global), "__", 2) != 0 &&
            !ir_is_of_classes(global))
            collect(&collector, LLVMGetInitializer(global));
    map_free(&collector.seen);
    return collector.count;
}
