#include "exec/capture.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

bool capture_open(struct capture *capture, struct sandbox *sandbox, struct error *err)
{
    bool ok = capture->is_open = true;
    for (int32_t i = 0; i < STREAM_COUNT; i++) {
        capture->files[i] = memfd_create("pathsmith-output", MFD_CLOEXEC);
        sandbox_hand_over(sandbox, capture->files[i], STDOUT_FILENO + i);
        ok &= capture->files[i] >= 0;
    }
    return ok || FAIL(err, "cannot keep the program's output: %s", strerror(errno));
}

void capture_close(struct capture *capture)
{
    for (size_t i = 0; capture->is_open && i < STREAM_COUNT; i++)
        if (capture->files[i] >= 0)
            close(capture->files[i]);
}

/* The program shares the file's position, and goes on from where this leaves it. */
static uint32_t drain(int32_t file, byte_array *bytes)
{
    const off_t end = lseek(file, 0, SEEK_END);
    if (end <= 0)
        return 0;
    const size_t size = (size_t)MIN(end, MAX_FILE_SIZE);
    ARRAY_RESERVE(*bytes, bytes->count + size);
    const ssize_t got = pread(file, bytes->items + bytes->count, size, 0);
    (void)!ftruncate(file, 0);
    lseek(file, 0, SEEK_SET);
    return (uint32_t)MAX(got, 0);
}

void capture_take(const struct capture *capture, byte_array *bytes, struct stream_part *streams)
{
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        streams[i] = (struct stream_part){(uint32_t)bytes->count,
                                          capture->is_open ? drain(capture->files[i], bytes) : 0};
        bytes->count += streams[i].size;
    }
}
