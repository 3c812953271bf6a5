/* The functions of libc that the peer stands in front of. */
#pragma once

#include "runtime/runtime.h"

#include <poll.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

// clang-format off
#define REAL_FUNCTIONS(X)                                                                          \
    X(bind) X(listen) X(connect) X(accept4) X(getsockname) X(getpeername) X(getsockopt)            \
    X(setsockopt) X(read) X(readv) X(recvmsg) X(recvmmsg) X(write) X(writev) X(sendto) X(sendmsg)  \
    X(sendmmsg) X(sendfile) X(fdopen) X(dup2) X(ioctl) \
    X(vdprintf) X(ppoll) X(pselect) X(select) X(epoll_pwait)
// clang-format on

struct real_functions {
#define X(name) __typeof__(name) *(name);
    REAL_FUNCTIONS(X)
#undef X
};

const struct real_functions *real(void);

/* Opens the definition of a function that takes the place of libc's. The label spares it the types
 * that the headers give to addresses. */
#define INTERPOSE(result, name, parameters)             \
    EXPORT result own_##name parameters __asm__(#name); \
    result own_##name parameters
