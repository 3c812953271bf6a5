#include "compiler/library.h"

#include "base/path.h"

#define LIBRARY "pathsmith-library"

static bool is_from_installed_header(LLVMValueRef function)
{
    uint32_t folder_length = 0, name_length = 0;
    const char *folder = LLVMGetDebugLocDirectory(function, &folder_length);
    const char *name = LLVMGetDebugLocFilename(function, &name_length);
    char *path = memory_format("%.*s/%.*s", *name == '/' ? 0 : (int)folder_length, folder,
                               (int)name_length, name);
    const bool is = path_is_installed_header(path, strlen(path));
    free(path);
    return is;
}

void library_mark(const value_array *functions)
{
    ARRAY_EACH(function, *functions)
        if (!LLVMGetDebugLocLine(*function) || is_from_installed_header(*function))
            ir_mark(*function, LIBRARY);
}

bool library_has(LLVMValueRef function)
{
    return ir_is_marked(function, LIBRARY);
}
