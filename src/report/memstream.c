#include "report/memstream.h"

#include "store/folder.h"

FILE *memstream_open(struct memstream *buffer)
{
    buffer->out = open_memstream(&buffer->text, &buffer->size);
    if (!buffer->out)
        abort(); /* Out of memory. */
    return buffer->out;
}

char *memstream_take(struct memstream *buffer)
{
    if (fclose(buffer->out) != 0)
        abort();
    return buffer->text;
}

bool memstream_save(struct memstream *buffer, const char *folder, const char *name,
                    struct error *err)
{
    char *text = memstream_take(buffer), *path = folder_join(folder, name);
    const bool ok = file_write(path, text, buffer->size, err);
    free(path);
    free(text);
    return ok;
}
