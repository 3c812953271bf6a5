#include "compiler/mapper.h"

#include "base/demangle.h"
#include "base/hash.h"
#include "compiler/dictionary.h"
#include "compiler/library.h"
#include "compiler/origins.h"
#include "compiler/stretch.h"
#include "compiler/switches.h"
#include "compiler/traits.h"
#include "compiler/wording.h"
#include "protocol/branch_map.h"

struct mapper {
    struct sites *sites;
    ARRAY(struct map_decision) decisions;
    ARRAY(struct map_file) files;
    ARRAY(struct map_place) places;
    ARRAY(struct map_symbol) symbols;
    ARRAY(uint32_t) links;
    ARRAY(struct map_wording) wordings;
    byte_array strings;
    struct map_range dictionary;
    struct map symbol_indices, string_offsets; /* Each holds one more than the answer. */
    struct source_text text;
    struct switches switches;
    value_array found; /* Room for a stretch, or for origins. */
};

static void append(byte_array *bytes, const void *more, size_t size)
{
    ARRAY_RESERVE(*bytes, bytes->count + size);
    if (size)
        memcpy(bytes->items + bytes->count, more, size);
    bytes->count += size;
}

static uint32_t intern(struct mapper *mapper, const char *text, size_t length)
{
    uint64_t *offset = map_insert(&mapper->string_offsets, hash_bytes(text, length));
    if (!*offset) {
        *offset = mapper->strings.count + 1;
        append(&mapper->strings, text, length);
        ARRAY_PUSH(mapper->strings, 0);
    }
    return (uint32_t)*offset - 1;
}

static uint64_t hash_type(uint64_t hash, LLVMTypeRef type)
{
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    return hash_combine(hash, kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) << 8 : kind);
}

/* Whether it is variadic is left out: a call through an unprototyped pointer always is. */
static uint32_t signature_of(LLVMTypeRef type)
{
    const uint32_t count = LLVMCountParamTypes(type);
    LLVMTypeRef *parameters = memory_new(count, sizeof *parameters);
    LLVMGetParamTypes(type, parameters);
    uint64_t hash = hash_type(0, LLVMGetReturnType(type));
    for (uint32_t i = 0; i < count; i++)
        hash = hash_type(hash, parameters[i]);
    free(parameters);
    return (uint32_t)(hash >> 34);
}

static bool is_address_taken(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsABlockAddress(user))
            continue;
        if (ir_opcode(user) == LLVMBitCast
                ? is_address_taken(user)
                : !ir_is_call(user) || LLVMGetCalledValue(user) != function)
            return true;
    }
    return false;
}

static uint32_t symbol_of(struct mapper *mapper, LLVMValueRef function)
{
    uint64_t *index = map_insert(&mapper->symbol_indices, ir_key(function));
    if (!*index) {
        char *name = demangle(ir_name(function));
        const struct map_symbol symbol = {
            .name = intern(mapper, name, strlen(name)),
            .flags = (LLVMIsDeclaration(function) || library_has(function) ? 0u : SYMBOL_DEFINED) |
                     (LLVMGetLinkage(function) == LLVMInternalLinkage ? SYMBOL_LOCAL : 0u) |
                     (is_address_taken(function) ? SYMBOL_ADDRESS_TAKEN : 0u),
            .signature = signature_of(LLVMGlobalGetValueType(function)),
        };
        free(name);
        ARRAY_PUSH(mapper->symbols, symbol);
        *index = mapper->symbols.count;
    }
    return (uint32_t)*index - 1;
}

static struct map_range start_range(const struct mapper *mapper)
{
    return (struct map_range){.first = (uint32_t)mapper->links.count};
}

static void add_link(struct mapper *mapper, struct map_range *range, enum link_kind kind,
                     uint32_t payload)
{
    const uint32_t link = payload << 2 | kind;
    for (uint32_t i = 0; i < range->count; i++)
        if (mapper->links.items[range->first + i] == link)
            return;
    ARRAY_PUSH(mapper->links, link);
    range->count++;
}

static void link_call(struct mapper *mapper, struct map_range *range, LLVMValueRef call)
{
    LLVMValueRef callee = ir_callee(call);
    if (callee && !LLVMGetIntrinsicID(callee))
        add_link(mapper, range, LINK_CALL, symbol_of(mapper, callee));
    else if (!callee && !LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        add_link(mapper, range, LINK_INDIRECT, signature_of(LLVMGetCalledFunctionType(call)));
}

/* Links what lies between `instruction` and the first decision of its block. Returns the block's
 * terminator if there is no such decision. */
static LLVMValueRef link_to_block_end(struct mapper *mapper, struct map_range *range,
                                      LLVMValueRef instruction)
{
    for (;; instruction = LLVMGetNextInstruction(instruction)) {
        const struct site *site = sites_at(mapper->sites, instruction);
        if (site) {
            add_link(mapper, range, LINK_DECISION, site->first);
            return NULL;
        }
        if (ir_is_call(instruction))
            link_call(mapper, range, instruction);
        if (!LLVMGetNextInstruction(instruction))
            return instruction;
    }
}

/* What can come next from `start` on. */
static struct map_range links_from(struct mapper *mapper, LLVMValueRef start)
{
    struct map_range range = start_range(mapper);
    value_array pending = {0};
    struct map seen = {0};
    ARRAY_PUSH(pending, start);
    while (pending.count) {
        LLVMValueRef end = link_to_block_end(mapper, &range, pending.items[--pending.count]);
        for (uint32_t i = 0; end && i < LLVMGetNumSuccessors(end); i++)
            if (map_add(&seen, ir_key(LLVMGetSuccessor(end, i))))
                ARRAY_PUSH(pending, LLVMGetFirstInstruction(LLVMGetSuccessor(end, i)));
    }
    ARRAY_FREE(pending);
    map_free(&seen);
    return range;
}

static struct map_range links_of_edge(struct mapper *mapper, LLVMValueRef terminator,
                                      uint32_t successor)
{
    return links_from(mapper, LLVMGetFirstInstruction(LLVMGetSuccessor(terminator, successor)));
}

static uint32_t file_of(struct mapper *mapper, LLVMValueRef value)
{
    const char *name = source_text_file(&mapper->text, value)->name;
    return intern(mapper, name, strlen(name));
}

/* Most jumps are no statement, but only end one, and stand at a brace or on some earlier line. */
static bool is_statement(struct mapper *mapper, LLVMValueRef value)
{
    static const char *const jumps[] = {"break", "continue", "goto", "return"};
    if (!LLVMIsATerminatorInst(value) || ir_is_call(value))
        return !LLVMIsADbgInfoIntrinsic(value) && !LLVMIsAPHINode(value) &&
               (LLVMIsAFunction(value) || *source_text_at(&mapper->text, value, NULL) != '}' ||
                ir_is_call(value));
    const char *text = source_text_at(&mapper->text, value, NULL);
    for (size_t i = 0; i < LENGTH(jumps); i++)
        if (strncmp(text, jumps[i], strlen(jumps[i])) == 0)
            return true;
    return false;
}

static void add_place(struct mapper *mapper, struct map_range *range, LLVMValueRef value)
{
    if (!LLVMGetDebugLocLine(value) || !is_statement(mapper, value))
        return;
    LLVMValueRef callee = ir_is_call(value) ? ir_callee(value) : NULL;
    const struct map_place place = {
        file_of(mapper, value),
        LLVMGetDebugLocLine(value),
        callee && !LLVMGetIntrinsicID(callee) ? symbol_of(mapper, callee) : MAP_NO_CALLEE,
    };
    struct map_place *last = range->count ? &mapper->places.items[mapper->places.count - 1] : NULL;
    if (last && last->file == place.file && last->line == place.line &&
        MAX(last->callee, place.callee) == MAP_NO_CALLEE) {
        last->callee = MIN(last->callee, place.callee);
        return;
    }
    ARRAY_PUSH(mapper->places, place);
    range->count++;
}

/* The places of what was last found, after that of `function` if there is one. */
static struct map_range found_places(struct mapper *mapper, LLVMValueRef function)
{
    struct map_range range = {.first = (uint32_t)mapper->places.count};
    if (function)
        add_place(mapper, &range, function);
    ARRAY_EACH(value, mapper->found)
        add_place(mapper, &range, *value);
    return range;
}

static void describe_case(struct mapper *mapper, const struct site *site, uint32_t index,
                          struct map_decision *decision)
{
    decision->label = LLVMConstIntGetZExtValue(site_label(site, index));
    decision->case_position = index + 1;
    decision->next[0] = links_of_edge(mapper, site->anchor, index + 1);
    if (index + 1 == site->count) {
        decision->next[1] = links_of_edge(mapper, site->anchor, 0);
    } else {
        decision->next[1] = start_range(mapper);
        add_link(mapper, &decision->next[1], LINK_DECISION, site->first + index + 1);
    }
}

static void describe_test(struct mapper *mapper, const struct site *site,
                          struct map_decision *decision)
{
    LLVMValueRef anchor = site->anchor;
    const bool is_select = LLVMIsASelectInst(anchor);
    decision->next[0] = is_select ? links_from(mapper, LLVMGetNextInstruction(anchor))
                                  : links_of_edge(mapper, anchor, 0);
    decision->next[1] =
        is_select || site->merge ? decision->next[0] : links_of_edge(mapper, anchor, 1);
}

static void locate(struct mapper *mapper, const struct site *site, struct map_decision *decision)
{
    LLVMValueRef place = site_condition(site);
    if (!LLVMIsAInstruction(place) || !LLVMGetDebugLocLine(place))
        place = site->anchor;
    decision->file = file_of(mapper, place);
    decision->line = LLVMGetDebugLocLine(place);
    decision->column = LLVMGetDebugLocColumn(place);
}

/* The source may have a macro's name for it. That is taken if the label starts its line. */
static struct map_wording word_case(struct mapper *mapper, const struct text_file *file,
                                    const struct case_label *label, bool is_first)
{
    const char *text = source_text_line(file, label->line);
    text += strspn(text, " \t");
    if (!is_first || !label->length || strncmp(text, "case ", strlen("case ")) != 0)
        return (struct map_wording){0, label->line, intern(mapper, label->text, label->length)};
    text += strlen("case ");
    return (struct map_wording){0, label->line, intern(mapper, text, switches_label_length(text))};
}

static void word_cases(struct mapper *mapper, const struct site *site, uint32_t file_name)
{
    const bool is_there = file_of(mapper, site->anchor) == file_name;
    const struct text_file *file = source_text_file(&mapper->text, site->anchor);
    const struct case_label *labels =
        is_there ? switches_find(&mapper->switches, file->name, LLVMGetDebugLocLine(site->anchor),
                                 site->count)
                 : NULL;
    for (uint32_t i = 0, next = 0; i < site->count; i++) {
        const struct case_label *label =
            labels ? switches_match(labels, site->count,
                                    (uint32_t)LLVMConstIntGetSExtValue(site_label(site, i)), &next)
                   : NULL;
        ARRAY_PUSH(
            mapper->wordings,
            label ? word_case(mapper, file, label, label == labels || label[-1].line != label->line)
                  : (struct map_wording){0});
    }
}

static void describe_site(struct mapper *mapper, const struct site *site, uint32_t function,
                          struct flow *flow)
{
    struct traits traits = traits_of(site, flow, &mapper->text);
    struct map_decision decision = {
        .function = function,
        .features = {traits.features[0], traits.features[1]},
        .calls = start_range(mapper),
    };
    ARRAY_EACH(callee, traits.callees)
        add_link(mapper, &decision.calls, LINK_CALL, symbol_of(mapper, *callee));
    ARRAY_FREE(traits.callees);
    locate(mapper, site, &decision);
    origins_find(site_condition(site), &mapper->found);
    decision.origins = found_places(mapper, NULL);
    for (uint32_t i = 0; i < site->count; i++) {
        if (LLVMIsASwitchInst(site->anchor))
            describe_case(mapper, site, i, &decision);
        else
            describe_test(mapper, site, &decision);
        for (uint32_t side = 0; side < 2; side++) {
            stretch_from_branch(mapper->sites, site, i, side == 0, &mapper->found);
            decision.stretches[side] = found_places(mapper, NULL);
        }
        ARRAY_PUSH(mapper->decisions, decision);
    }
    if (LLVMIsASwitchInst(site->anchor))
        word_cases(mapper, site, decision.file);
    else
        ARRAY_PUSH(mapper->wordings, (struct map_wording){.flags = wording_flags(site)});
}

static void describe_function(struct mapper *mapper, LLVMValueRef function)
{
    struct flow flow;
    flow_build(&flow, function);
    const size_t first = mapper->sites->list.count;
    sites_find(mapper->sites, function, &flow);
    const uint32_t symbol = symbol_of(mapper, function);
    const struct map_range entry =
        links_from(mapper, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    stretch_from_entry(mapper->sites, function, &mapper->found);
    const struct map_range stretch = found_places(mapper, function);
    mapper->symbols.items[symbol].entry = entry;
    mapper->symbols.items[symbol].stretch = stretch;
    for (size_t i = first; i < mapper->sites->list.count; i++)
        describe_site(mapper, &mapper->sites->list.items[i], symbol, &flow);
    flow_free(&flow);
}

static void describe_file(struct mapper *mapper, const struct text_file *text)
{
    struct map_file file = {.name = intern(mapper, text->name, strlen(text->name))};
    file.directory = intern(mapper, text->directory, strlen(text->directory));
    file.hash = text->bytes.count ? hash_bytes(text->bytes.items, text->bytes.count) : 0;
    ARRAY_PUSH(mapper->files, file);
}

#define APPEND_ARRAY(bytes, array) \
    append(bytes, (array).items, (array).count * sizeof *(array).items)

static void serialise(const struct mapper *mapper, uint32_t source, uint64_t hash, byte_array *map)
{
    struct map_header header = {
        .magic = MAP_MAGIC,
        .version = MAP_VERSION,
        .decision_count = (uint32_t)mapper->decisions.count,
        .symbol_count = (uint32_t)mapper->symbols.count,
        .link_count = (uint32_t)mapper->links.count,
        .strings_size = (uint32_t)mapper->strings.count,
        .file_count = (uint32_t)mapper->files.count,
        .place_count = (uint32_t)mapper->places.count,
        .source = source,
        .dictionary = mapper->dictionary,
        .hash = hash,
    };
    ARRAY_RESIZE(*map, sizeof header);
    APPEND_ARRAY(map, mapper->decisions);
    APPEND_ARRAY(map, mapper->files);
    APPEND_ARRAY(map, mapper->places);
    APPEND_ARRAY(map, mapper->symbols);
    APPEND_ARRAY(map, mapper->links);
    APPEND_ARRAY(map, mapper->wordings);
    APPEND_ARRAY(map, mapper->strings);
    while (map->count % 8)
        ARRAY_PUSH(*map, 0);
    header.size = (uint32_t)map->count;
    memcpy(map->items, &header, sizeof header);
}

void mapper_run(LLVMModuleRef module, const value_array *functions,
                const struct provenance *provenance, struct sites *sites, byte_array *map)
{
    struct mapper mapper = {.sites = sites};
    size_t length;
    const char *name = LLVMGetSourceFileName(module, &length);
    const uint32_t source = intern(&mapper, name, length);
    switches_read(&mapper.switches, provenance->preprocessed);
    ARRAY_EACH(function, *functions)
        if (!library_has(*function))
            describe_function(&mapper, *function);
    EACH_FUNCTION(function, module)
        if (is_address_taken(function))
            symbol_of(&mapper, function);
    source_text_add_others(&mapper.text, provenance->files);
    ARRAY_EACH(file, mapper.text.files)
        describe_file(&mapper, file);
    mapper.dictionary.first = (uint32_t)mapper.strings.count;
    mapper.dictionary.count = dictionary_append(module, &mapper.strings);
    serialise(&mapper, source, provenance->hash, map);

    ARRAY_FREE(mapper.decisions);
    ARRAY_FREE(mapper.files);
    ARRAY_FREE(mapper.places);
    ARRAY_FREE(mapper.found);
    ARRAY_FREE(mapper.symbols);
    ARRAY_FREE(mapper.links);
    ARRAY_FREE(mapper.wordings);
    switches_free(&mapper.switches);
    ARRAY_FREE(mapper.strings);
    map_free(&mapper.symbol_indices);
    map_free(&mapper.string_offsets);
    source_text_free(&mapper.text);
}
