/* stdio calls the kernel itself, so its waits are not seen, and its answers would fill the socket.
 */
#include "runtime/kernel.h"
#include "runtime/peer/script.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define PRINTS(text, first) __attribute__((format(printf, text, first)))

static ssize_t read_stream(void *fd, char *buffer, size_t size)
{
    return real()->read((int)(intptr_t)fd, buffer, size);
}

static ssize_t write_stream(void *fd, const char *bytes, size_t size)
{
    return write((int)(intptr_t)fd, bytes, size);
}

static int seek_stream(void *fd, off64_t *offset, int whence)
{
    return (int)lseek((int)(intptr_t)fd, *offset, whence);
}

static int close_stream(void *fd)
{
    return close((int)(intptr_t)fd);
}

INTERPOSE(FILE *, fdopen, (int fd, const char *mode))
{
    struct endpoint *endpoint = endpoint_behind(fd);
    if (endpoint && strpbrk(mode, "r+"))
        script_send_all(endpoint);
    if (!endpoint || !strpbrk(mode, "wa+"))
        return real()->fdopen(fd, mode);
    FILE *stream =
        fopencookie((void *)(intptr_t)fd, mode,
                    (cookie_io_functions_t){read_stream, write_stream, seek_stream, close_stream});
    if (stream)
        stream->_fileno = fd;
    return stream;
}

/* Standard output goes straight to where the answers do. */
INTERPOSE(int, dup2, (int fd, int other))
{
    struct endpoint *endpoint = endpoint_behind(fd);
    if (endpoint && other == STDIN_FILENO)
        script_send_all(endpoint);
    if (!endpoint || endpoint != network()->connection || fd == other ||
        (other != STDOUT_FILENO && other != STDERR_FILENO))
        return real()->dup2(fd, other);
    const int outlet =
        network()->answers < 0 ? open("/dev/null", O_WRONLY) : dup(network()->answers);
    const int result = real()->dup2(outlet, other);
    if (outlet != other)
        close(outlet);
    return result;
}

PRINTS(2, 0)
INTERPOSE(int, vdprintf, (int fd, const char *format, va_list arguments))
{
    char *text;
    if (!endpoint_behind(fd))
        return real()->vdprintf(fd, format, arguments);
    const int length = vasprintf(&text, format, arguments);
    if (length >= 0) {
        (void)!write(fd, text, (size_t)length);
        free(text);
    }
    return length;
}

PRINTS(3, 0)
INTERPOSE(int, __vdprintf_chk, (int fd, int level, const char *format, va_list arguments))
{
    (void)level;
    return own_vdprintf(fd, format, arguments);
}

#define PRINT_REST()                                        \
    va_list arguments;                                      \
    va_start(arguments, format);                            \
    const int length = own_vdprintf(fd, format, arguments); \
    va_end(arguments);                                      \
    return length

PRINTS(2, 3) INTERPOSE(int, dprintf, (int fd, const char *format, ...))
{
    PRINT_REST();
}

PRINTS(3, 4) INTERPOSE(int, __dprintf_chk, (int fd, int level, const char *format, ...))
{
    (void)level;
    PRINT_REST();
}
