/* The checking forms that _FORTIFY_SOURCE calls, which glibc declares only for such builds.
 *
 * pathsmith-cc switches that macro off, so these come only from sources that another compiler has
 * preprocessed. `room` is the size of the destination. */
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <sys/socket.h>

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room);
void *__memmove_chk(void *to, const void *from, size_t size, size_t room);
void *__mempcpy_chk(void *to, const void *from, size_t size, size_t room);
void *__memset_chk(void *to, int byte, size_t size, size_t room);

char *__strcpy_chk(char *to, const char *from, size_t room);
char *__stpcpy_chk(char *to, const char *from, size_t room);
char *__strcat_chk(char *to, const char *from, size_t room);
char *__strncpy_chk(char *to, const char *from, size_t limit, size_t room);
char *__stpncpy_chk(char *to, const char *from, size_t limit, size_t room);
char *__strncat_chk(char *to, const char *from, size_t limit, size_t room);

int __vsprintf_chk(char *to, int level, size_t room, const char *format, va_list list);
int __vsnprintf_chk(char *to, size_t size, int level, size_t room, const char *format,
                    va_list list);
int __vasprintf_chk(char **to, int level, const char *format, va_list list);

ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room);
ssize_t __pread_chk(int fd, void *buffer, size_t size, off_t position, size_t room);
ssize_t __recv_chk(int fd, void *buffer, size_t size, size_t room, int flags);
ssize_t __recvfrom_chk(int fd, void *buffer, size_t size, size_t room, int flags,
                       struct sockaddr *from, socklen_t *length);
size_t __fread_chk(void *buffer, size_t room, size_t size, size_t count, FILE *stream);
char *__fgets_chk(char *line, size_t room, int size, FILE *stream);
