/* The functions of libc that have a model. The compiler sends calls of them to the runtime.
 *
 * MODEL(name, parameters) has a model of its own; ALIAS(name, parameters, model) uses another's.
 * `parameters` counts the named ones: a function declared with another count is not libc's. */
#pragma once

#define MODEL_PREFIX "__pathsmith_libc_"

#define LIBC_MODELS(MODEL, ALIAS) \
    ACTING_MODELS(MODEL, ALIAS) SYSTEM_MODELS(MODEL, ALIAS) DESCRIBING_MODELS(MODEL, ALIAS)

// clang-format off
/* These act too, but need more around them than libc: a peer, or the library of C++. */
#define SYSTEM_MODELS(MODEL, ALIAS)                                                                \
    /* descriptors.c */                                                                            \
    MODEL(socket, 3)    MODEL(recv, 4)      MODEL(__recv_chk, 5)    MODEL(recvmsg, 3)              \
    MODEL(recvfrom, 6)  MODEL(__recvfrom_chk, 7)                    MODEL(recvmmsg, 5)             \
    /* heap.c: new, new[], and delete and delete[] without and with a size */                      \
    MODEL(_Znwm, 1)     MODEL(_Znam, 1)     MODEL(_ZdlPv, 1)    MODEL(_ZdaPv, 1)                   \
    MODEL(_ZdlPvm, 2)   MODEL(_ZdaPvm, 2)

/* These keep a limit, make runs repeat, or may be made to fail. */
#define ACTING_MODELS(MODEL, ALIAS)                                                                \
    /* descriptors.c */                                                                            \
    MODEL(read, 3)      MODEL(__read_chk, 4)        MODEL(readv, 3)                                \
    MODEL(pread, 4)     ALIAS(pread64, 4, pread)                                                   \
    MODEL(__pread_chk, 5)   ALIAS(__pread64_chk, 5, __pread_chk)                                   \
    MODEL(preadv, 4)    ALIAS(preadv64, 4, preadv)                                                 \
    MODEL(lseek, 3)     ALIAS(lseek64, 3, lseek)                                                   \
    MODEL(mmap, 6)      ALIAS(mmap64, 6, mmap)                                                     \
    /* stream.c */                                                                                 \
    MODEL(fseek, 3)     MODEL(fseeko, 3)            ALIAS(fseeko64, 3, fseeko)                     \
    MODEL(ftell, 1)     MODEL(ftello, 1)            ALIAS(ftello64, 1, ftello)                     \
    MODEL(fmemopen, 3)  MODEL(fclose, 1)            MODEL(ungetc, 2)                               \
    /* stdio.c */                                                                                  \
    MODEL(fgetc, 1)     ALIAS(getc, 1, fgetc)           ALIAS(_IO_getc, 1, fgetc)                  \
                        ALIAS(fgetc_unlocked, 1, fgetc) ALIAS(getc_unlocked, 1, fgetc)             \
    MODEL(getchar, 0)   ALIAS(getchar_unlocked, 0, getchar)                                        \
    MODEL(fread, 4)     ALIAS(fread_unlocked, 4, fread)                                            \
    MODEL(__fread_chk, 5)   ALIAS(__fread_unlocked_chk, 5, __fread_chk)                            \
    MODEL(fgets, 3)     ALIAS(fgets_unlocked, 3, fgets)                                            \
    MODEL(__fgets_chk, 4)   ALIAS(__fgets_unlocked_chk, 4, __fgets_chk)                            \
    MODEL(getdelim, 4)  ALIAS(__getdelim, 4, getdelim)                                             \
    MODEL(getline, 3)   MODEL(gets, 1)                                                             \
    /* heap.c */                                                                                   \
    MODEL(malloc, 1)    MODEL(calloc, 2)    MODEL(realloc, 2)   MODEL(reallocarray, 3)             \
    MODEL(free, 1)      MODEL(aligned_alloc, 2)                 MODEL(posix_memalign, 3)           \
    /* copy.c */                                                                                   \
    MODEL(strdup, 1)    MODEL(strndup, 2)                                                          \
    /* signals.c */                                                                                \
    MODEL(sigaction, 3) MODEL(signal, 2)    MODEL(__sysv_signal, 2)                                \
    ALIAS(bsd_signal, 2, signal)    ALIAS(ssignal, 2, signal)                                      \
    ALIAS(sysv_signal, 2, __sysv_signal)    MODEL(sigset, 2)                                       \
    /* process.c */                                                                                \
    MODEL(getenv, 1)    MODEL(secure_getenv, 1)     MODEL(_exit, 1)     MODEL(_Exit, 1)            \
    /* temporary.c */                                                                              \
    MODEL(tmpfile, 0)   ALIAS(tmpfile64, 0, tmpfile)                                               \
    /* threads.c */                                                                                \
    MODEL(pthread_create, 4)    MODEL(pthread_exit, 1)  MODEL(pthread_join, 2)                     \
    MODEL(thrd_create, 3)       MODEL(thrd_exit, 1)     MODEL(thrd_join, 2)                        \
    /* clock.c, random.c, pid.c */                                                                 \
    MODEL(time, 1)      MODEL(gettimeofday, 2)  MODEL(clock_gettime, 2) MODEL(clock, 0)            \
    MODEL(sleep, 1)     MODEL(usleep, 1)        MODEL(nanosleep, 2)     MODEL(clock_nanosleep, 4)  \
    MODEL(select, 5)    MODEL(poll, 3)          MODEL(getpid, 0)        MODEL(kill, 2)             \
    MODEL(getrandom, 3) MODEL(getentropy, 2)                                                       \
    MODEL(arc4random, 0) MODEL(arc4random_buf, 2) MODEL(arc4random_uniform, 1)

/* These only say what libc did, so a fast body goes past them. */
#define DESCRIBING_MODELS(MODEL, ALIAS)                                                            \
    /* scanf.c */                                                                                  \
    MODEL(sscanf, 2)    MODEL(__isoc99_sscanf, 2)   MODEL(__isoc23_sscanf, 2)                      \
    MODEL(fscanf, 2)    MODEL(__isoc99_fscanf, 2)   MODEL(__isoc23_fscanf, 2)                      \
    MODEL(scanf, 1)     MODEL(__isoc99_scanf, 1)    MODEL(__isoc23_scanf, 1)                       \
    MODEL(vsscanf, 3)   MODEL(__isoc99_vsscanf, 3)  MODEL(__isoc23_vsscanf, 3)                     \
    MODEL(vfscanf, 3)   MODEL(__isoc99_vfscanf, 3)  MODEL(__isoc23_vfscanf, 3)                     \
    MODEL(vscanf, 2)    MODEL(__isoc99_vscanf, 2)   MODEL(__isoc23_vscanf, 2)                      \
    /* printf.c */                                                                                 \
    MODEL(sprintf, 2)   MODEL(__sprintf_chk, 4)     MODEL(vsprintf, 3)  MODEL(__vsprintf_chk, 5)   \
    MODEL(snprintf, 3)  MODEL(__snprintf_chk, 5)    MODEL(vsnprintf, 4) MODEL(__vsnprintf_chk, 6)  \
    MODEL(asprintf, 2)  MODEL(__asprintf_chk, 3)    MODEL(vasprintf, 3) MODEL(__vasprintf_chk, 4)  \
    /* numbers.c */                                                                                \
    MODEL(strtol, 3)    MODEL(__isoc23_strtol, 3)   MODEL(strtoul, 3)  MODEL(__isoc23_strtoul, 3)  \
    MODEL(strtoll, 3)   MODEL(__isoc23_strtoll, 3)  MODEL(strtoull, 3) MODEL(__isoc23_strtoull, 3) \
    MODEL(strtoimax, 3) MODEL(__isoc23_strtoimax, 3)                                               \
    MODEL(strtoumax, 3) MODEL(__isoc23_strtoumax, 3)                                               \
    MODEL(atoi, 1)      MODEL(atol, 1)      MODEL(atoll, 1)                                        \
    MODEL(strtod, 2)    MODEL(strtof, 2)    MODEL(atof, 1)                                         \
    /* status.c */                                                                                 \
    MODEL(stat, 2)      ALIAS(stat64, 2, stat)                                                     \
    MODEL(lstat, 2)     ALIAS(lstat64, 2, lstat)                                                   \
    MODEL(fstat, 2)     ALIAS(fstat64, 2, fstat)                                                   \
    MODEL(fstatat, 4)   ALIAS(fstatat64, 4, fstatat)                                               \
    /* heap.c */                                                                                   \
    MODEL(malloc_usable_size, 1)                                                                   \
    /* memory.c */                                                                                 \
    MODEL(memcpy, 3)    MODEL(__memcpy_chk, 4)  MODEL(memmove, 3)   MODEL(__memmove_chk, 4)        \
    MODEL(mempcpy, 3)   MODEL(__mempcpy_chk, 4) MODEL(memset, 3)    MODEL(__memset_chk, 4)         \
    MODEL(bcopy, 3)     MODEL(bzero, 2)         MODEL(explicit_bzero, 2)                           \
    /* copy.c */                                                                                   \
    MODEL(strcpy, 2)    MODEL(__strcpy_chk, 3)  MODEL(strncpy, 3)   MODEL(__strncpy_chk, 4)        \
    MODEL(stpcpy, 2)    MODEL(__stpcpy_chk, 3)  MODEL(stpncpy, 3)   MODEL(__stpncpy_chk, 4)        \
    MODEL(strcat, 2)    MODEL(__strcat_chk, 3)  MODEL(strncat, 3)   MODEL(__strncat_chk, 4)        \
    MODEL(strlcpy, 3)   MODEL(strlcat, 3)       MODEL(memccpy, 4)                                  \
    /* regex.c */                                                                                  \
    MODEL(regcomp, 3)   MODEL(regexec, 5)                                                          \
    /* compare.c */                                                                                \
    MODEL(strcmp, 2)    MODEL(strncmp, 3)   MODEL(strcasecmp, 2)    MODEL(strncasecmp, 3)          \
    MODEL(memcmp, 3)    MODEL(bcmp, 3)      MODEL(strcoll, 2)                                      \
    MODEL(wcscmp, 2)    MODEL(wcsncmp, 3)   MODEL(wmemcmp, 3)                                      \
    /* find.c */                                                                                   \
    MODEL(strlen, 1)    MODEL(strnlen, 2)                                                          \
    MODEL(strchr, 2)    MODEL(strrchr, 2)   MODEL(strchrnul, 2)                                    \
    MODEL(index, 2)     MODEL(rindex, 2)                                                           \
    MODEL(memchr, 3)    MODEL(memrchr, 3)   MODEL(rawmemchr, 2)                                    \
    MODEL(basename, 1)  MODEL(dirname, 1)   MODEL(__xpg_basename, 1)                               \
    /* span.c */                                                                                   \
    MODEL(strspn, 2)    MODEL(strcspn, 2)   MODEL(strpbrk, 2)                                      \
    MODEL(strsep, 2)    MODEL(strtok, 2)    MODEL(strtok_r, 3)                                     \
    /* substring.c */                                                                              \
    MODEL(strstr, 2)    MODEL(strcasestr, 2)    MODEL(memmem, 4)                                   \
    /* ctype.c */                                                                                  \
    MODEL(isalnum, 1)   MODEL(isalpha, 1)   MODEL(isblank, 1)   MODEL(iscntrl, 1)                  \
    MODEL(isdigit, 1)   MODEL(isgraph, 1)   MODEL(islower, 1)   MODEL(isprint, 1)                  \
    MODEL(ispunct, 1)   MODEL(isspace, 1)   MODEL(isupper, 1)   MODEL(isxdigit, 1)                 \
    MODEL(iswalnum, 1)  MODEL(iswalpha, 1)  MODEL(iswblank, 1)  MODEL(iswcntrl, 1)                 \
    MODEL(iswdigit, 1)  MODEL(iswgraph, 1)  MODEL(iswlower, 1)  MODEL(iswprint, 1)                 \
    MODEL(iswpunct, 1)  MODEL(iswspace, 1)  MODEL(iswupper, 1)  MODEL(iswxdigit, 1)                \
    MODEL(tolower, 1)   MODEL(toupper, 1)   MODEL(towlower, 1)  MODEL(towupper, 1)                 \
    MODEL(isascii, 1)   MODEL(toascii, 1)   MODEL(iswctype, 2)  MODEL(towctrans, 2)                \
    MODEL(btowc, 1)     MODEL(wctob, 1)     MODEL(wcwidth, 1)                                      \
    /* multibyte.c */                                                                              \
    MODEL(mbrtowc, 4)   MODEL(mbrtoc32, 4)  MODEL(mbrlen, 3)    MODEL(mbtowc, 3)                   \
    MODEL(mblen, 2)     MODEL(mbstowcs, 3)  MODEL(mbsrtowcs, 4)                                    \
    MODEL(wcrtomb, 3)   MODEL(c32rtomb, 3)  MODEL(wctomb, 2)    MODEL(mbsnrtowcs, 5)               \
    MODEL(wcstombs, 3)  MODEL(wcsrtombs, 4) MODEL(fgetws, 3)    MODEL(getwchar, 0)                 \
    MODEL(fgetwc, 1)    ALIAS(getwc, 1, fgetwc)             ALIAS(__mbrlen, 3, mbrlen)             \
    /* wide.c */                                                                                   \
    MODEL(wcslen, 1)    MODEL(wcsnlen, 2)   MODEL(wcschr, 2)    MODEL(wcsrchr, 2)                  \
    MODEL(wcscpy, 2)    MODEL(wcsncpy, 3)   MODEL(wcscat, 2)    MODEL(wcsdup, 1)                   \
    MODEL(wmemchr, 3)   MODEL(wmemcpy, 3)   MODEL(wmemmove, 3)                                     \
    /* sort.c */                                                                                   \
    MODEL(qsort, 4)     MODEL(qsort_r, 5)   MODEL(bsearch, 5)                                      \
    /* getopt.c */                                                                                 \
    MODEL(getopt, 3)    MODEL(__posix_getopt, 3)    MODEL(getsubopt, 3)                            \
    MODEL(getopt_long, 5)   MODEL(getopt_long_only, 5)                                             \
    /* integers.c */                                                                               \
    MODEL(abs, 1)       MODEL(labs, 1)      MODEL(llabs, 1)     MODEL(imaxabs, 1)                  \
    MODEL(div, 2)       MODEL(ldiv, 2)      MODEL(lldiv, 2)     MODEL(imaxdiv, 2)                  \
    MODEL(htons, 1)     MODEL(ntohs, 1)     MODEL(htonl, 1)     MODEL(ntohl, 1)                    \
    MODEL(ffs, 1)       MODEL(ffsl, 1)      MODEL(ffsll, 1)
// clang-format on
