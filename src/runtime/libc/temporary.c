/* glibc puts a temporary file in /tmp, whatever TMPDIR says. Without overlays a confined program
 * cannot write there, and few programs expect tmpfile to fail. */
#include "runtime/libc/model.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

MODEL(FILE *, tmpfile, (void))
{
    ENTER(tmpfile);
    const char *folder = runtime.channel ? getenv("TMPDIR") : NULL;
    const int32_t fd = folder ? open(folder, O_RDWR | O_TMPFILE | O_EXCL, 0600) : -1;
    return fd < 0 ? tmpfile() : fdopen(fd, "w+");
}
