/* The table of recipes.h. A function may have several. */
#include "recipes.h"

#include <stdio.h>
#include <string.h>

#define WORDS "a|b|A|B|ab|/|,|\n| |\xe9|7||"
#define NUMBERS "0|1|7|9|42|999999|9223372036854775807|-|+| |0x|f|Z|.||"
#define REALS "0|1|5|25|375|.|.|-|+|e|E1| |inf|inity|NaN|(|0x|p||"
#define FIELDS "0|1|9|42|-|+| |\n|,|.|a|f|x|%|]||"
#define UTF8 "a|Z|\n|\xc3\xa9|\xd0\x96|\xe2\x82\xac|\xf0\x9f\x98\x80|\xed\xa0\x80|\xe0|\x80|\xff||"
#define OPTIONS "-|-|--|-a|b|-n|o|--all|--name|--na|=|x|||"

#define SCANF(prefix, name) " " prefix name " __isoc99_" prefix name " __isoc23_" prefix name " "
#define STRTO(name) " strto" name " __isoc23_strto" name " "

// clang-format off
static const struct recipe recipes[] = {
    {" read ", "l:don", WORDS, "lseek"},
    {" __read_chk ", "l:donr", WORDS, "read"},
    {" readv ", "l:dv2", WORDS, "lseek"},
    {" pread pread64 __pread_chk __pread64_chk ", "l:donyr", WORDS, NULL},
    {" preadv preadv64 ", "l:dv2y", WORDS, NULL},
    {" lseek lseek64 ", "l:dyz", WORDS, NULL},
    {" mmap mmap64 ", "m:0r12d0", WORDS, NULL},
    {" fseek fseeko fseeko64 ", "i:fyz", WORDS, NULL},
    {" ftell ftello ftello64 ", "l:f", WORDS, "fseek"},
    {" fmemopen ", "F:snM", WORDS, NULL},
    {" fclose ", "C:f", WORDS, NULL},
    {" ungetc ", "i:cf", WORDS, "fgetc"},
    {" fgetc getc _IO_getc fgetc_unlocked getc_unlocked getchar getchar_unlocked ", "i:f", WORDS, NULL},
    {" fgetc ", "i:f", WORDS, "fseek"},
    {" fgetc ", "i:f", WORDS, "ungetc"},
    {" fread fread_unlocked ", "l:omnf", WORDS, "fseek"},
    {" fread ", "l:o1nf", WORDS, "fmemopen"},
    {" fread ", "l:o1nf", WORDS, "ungetc"},
    {" __fread_chk __fread_unlocked_chk ", "l:or2nf", WORDS, NULL},
    {" fgets fgets_unlocked ", "l:oNf", WORDS, "fgetc"},
    {" fgets ", "l:oNf", WORDS, "ungetc"},
    {" __fgets_chk __fgets_unlocked_chk ", "l:orNf", WORDS, NULL},
    {" getdelim __getdelim ", "l:gRcf", WORDS, "fgetc"},
    {" getline ", "l:gRf", WORDS, "fseek"},
    {" gets ", "l:o", WORDS, NULL},

    {SCANF("", "sscanf"), "i:sFABC", FIELDS, NULL},
    {SCANF("", "fscanf"), "i:fFABC", FIELDS, "ungetc"},
    {SCANF("", "scanf"), "i:FABC", FIELDS, NULL},
    {SCANF("v", "sscanf"), "i:sF[ABC", FIELDS, NULL},
    {SCANF("v", "fscanf"), "i:fF[ABC", FIELDS, "fmemopen"},
    {SCANF("v", "scanf"), "i:F[ABC", FIELDS, NULL},
    {" sprintf ", "i:oGiscl", WORDS, NULL},
    {" vsprintf ", "i:oG[iscl", WORDS, NULL},
    {" __sprintf_chk ", "i:o1rGiscl", WORDS, NULL},
    {" __vsprintf_chk ", "i:o1rG[iscl", WORDS, NULL},
    {" snprintf ", "i:onGiscl", WORDS, NULL},
    {" vsnprintf ", "i:onG[iscl", WORDS, NULL},
    {" __snprintf_chk ", "i:on1rGiscl", WORDS, NULL},
    {" __vsnprintf_chk ", "i:on1rG[iscl", WORDS, NULL},
    {" asprintf ", "i:aGiscl", WORDS, NULL},
    {" vasprintf ", "i:aG[iscl", WORDS, NULL},
    {" __asprintf_chk ", "i:a1Giscl", WORDS, NULL},
    {" __vasprintf_chk ", "i:a1G[iscl", WORDS, NULL},
    {STRTO("l") STRTO("ul") STRTO("ll") STRTO("ull") STRTO("imax") STRTO("umax") " atol atoll ",
     "l:seb", NUMBERS, NULL},
    {" atoi ", "i:s", NUMBERS, NULL},
    {" strtod atof ", "d:se", REALS, NULL},
    {" strtof ", "f:se", REALS, NULL},

    {" malloc ", "n:Q", WORDS, NULL},
    {" calloc ", "b:Q1", WORDS, NULL},
    {" realloc reallocarray ", "b:HQ1", WORDS, NULL},
    {" free ", "v:H", WORDS, NULL},
    {" malloc_usable_size ", "l:H", WORDS, NULL},
    {" aligned_alloc ", "n:rQ", WORDS, NULL},
    {" posix_memalign ", "i:ubQ", WORDS, NULL},
    {" stat stat64 lstat lstat64 ", "i:PS", WORDS, NULL},
    {" fstat fstat64 ", "i:dS", WORDS, NULL},
    {" fstatat fstatat64 ", "i:dPS0", WORDS, NULL},

    {" memcpy __memcpy_chk memmove __memmove_chk mempcpy __mempcpy_chk ", "l:osnr", WORDS, NULL},
    {" memset __memset_chk ", "l:ocnr", WORDS, NULL},
    {" bcopy ", "v:son", WORDS, NULL},
    {" bzero explicit_bzero ", "v:sn", WORDS, NULL},
    {" strcpy __strcpy_chk stpcpy __stpcpy_chk strcat __strcat_chk ", "l:osr", WORDS, NULL},
    {" strncpy __strncpy_chk stpncpy __stpncpy_chk strncat __strncat_chk ", "l:osnr", WORDS, NULL},
    {" strlcpy strlcat ", "l:osn", WORDS, NULL},
    {" regcomp ", "i:~^1", WORDS, NULL},
    {" regexec ", "i:~s000", WORDS, "regcomp"},
    {" strdup strndup ", "a:sn", WORDS, NULL},
    {" memccpy ", "l:oscn", WORDS, NULL},
    {" strcmp strncmp strcasecmp strncasecmp memcmp strcoll ", "s:stn", WORDS, NULL},
    {" bcmp ", "n:stn", WORDS, NULL},
    {" wcscmp wcsncmp wmemcmp ", "s:wxm", UTF8, NULL},
    {" strlen strnlen ", "l:sn", WORDS, NULL},
    {" strchr strrchr strchrnul index rindex memchr memrchr ", "l:scn", WORDS, NULL},
    {" rawmemchr ", "l:s0", WORDS, NULL},
    {" basename dirname __xpg_basename ", "l:s", WORDS, NULL},
    {" strspn strcspn strpbrk strstr strcasestr ", "l:st", WORDS, NULL},
    {" memmem ", "l:sntm", WORDS, NULL},
    {" strtok strtok_r ", "l:Ttp", WORDS, NULL},
    {" strtok ", "l:Ttp", WORDS, "strtok"},
    {" strtok_r ", "l:Ttp", WORDS, "strtok_r"},
    {" strsep ", "l:pt", WORDS, NULL},

    {" isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper"
     " isxdigit tolower toupper isascii toascii btowc ", "i:c", WORDS, NULL},
    {" iswalnum iswalpha iswblank iswcntrl iswdigit iswgraph iswlower iswprint iswpunct iswspace"
     " iswupper iswxdigit towlower towupper wctob wcwidth ", "i:W", UTF8, NULL},
    {" iswctype ", "i:WY", UTF8, NULL},
    {" towctrans ", "i:WX", UTF8, NULL},
    {" mbrtowc mbrtoc32 ", "l:osmq", UTF8, NULL},
    {" mbrtowc ", "l:otmq", UTF8, "mbrtowc"},
    {" mbrlen __mbrlen ", "l:smq", UTF8, NULL},
    {" mbtowc ", "i:osm", UTF8, NULL},
    {" mblen ", "i:sm", UTF8, NULL},
    {" mbstowcs ", "l:Osn", UTF8, NULL},
    {" mbsrtowcs ", "l:Opnq", UTF8, NULL},
    {" mbsnrtowcs ", "l:Opnmq", UTF8, NULL},
    {" wcrtomb c32rtomb ", "l:oWq", UTF8, NULL},
    {" wctomb ", "i:oW", UTF8, NULL},
    {" wcstombs ", "l:Own", UTF8, NULL},
    {" wcsrtombs ", "l:OVnq", UTF8, NULL},
    {" fgetwc getwc getwchar ", "i:f", UTF8, NULL},
    {" fgetws ", "l:oNf", UTF8, "fgetwc"},
    {" wcslen wcsnlen ", "l:wm", UTF8, NULL},
    {" wcschr wcsrchr wmemchr ", "l:xWm", UTF8, NULL},
    {" wcscpy wcsncpy wcscat wmemcpy wmemmove ", "l:owm", UTF8, NULL},
    {" wcsdup ", "w:w", UTF8, NULL},

    {" qsort qsort_r ", "v:sn1<0", WORDS, NULL},
    {" bsearch ", "l:tsn1<", WORDS, NULL},
    {" getopt __posix_getopt getopt_long getopt_long_only ", "i:3DELA", OPTIONS, NULL},
    {" getopt ", "i:3DE", OPTIONS, "getopt"},
    {" getopt_long ", "i:3DELA", OPTIONS, "getopt_long"},
    {" getsubopt ", "i:pUg", "ro|size|,|=|7|r||", NULL},
    {" abs htonl ntohl ffs ", "i:i", WORDS, NULL},
    {" labs llabs imaxabs ", "l:l", WORDS, NULL},
    {" ffsl ffsll ", "i:l", WORDS, NULL},
    {" htons ntohs ", "h:h", WORDS, NULL},
    {" div ", "l:ij", WORDS, NULL},
    {" ldiv lldiv imaxdiv ", "2:lk", WORDS, NULL},

    {" signal bsd_signal ssignal sysv_signal __sysv_signal sigset ", "v:b1", WORDS, NULL},
    {" signal bsd_signal ssignal sysv_signal __sysv_signal sigset ", "l:b1", WORDS, "signal"},
    {" sigaction ", "i:b0u", WORDS, NULL},
    {" pthread_create ", "i:J0>l", WORDS, NULL},
    {" pthread_join ", "i:Io", WORDS, "pthread_create"},
    {" thrd_create ", "i:J=l", WORDS, NULL},
    {" thrd_join ", "i:Io", WORDS, "thrd_create"},
    {" pthread_exit thrd_exit ", "t:r", WORDS, NULL},
    /* What these give is meant to differ from glibc's, so only their success is compared. */
    {" getenv secure_getenv ", "l:s", WORDS, NULL},
    {" time getpid tmpfile tmpfile64 ", "n:u", WORDS, NULL},
    {" clock arc4random arc4random_buf ", "v:ur", WORDS, NULL},
    {" arc4random_uniform ", "i:1", WORDS, NULL},
    {" gettimeofday ", "i:u0", WORDS, NULL},
    {" clock_gettime ", "i:bu", WORDS, NULL},
    {" getrandom ", "l:urb", WORDS, NULL},
    {" getentropy ", "i:ub", WORDS, NULL},
    {" sleep usleep poll ", "i:000", WORDS, NULL},
    {" nanosleep ", "i:Z0", WORDS, NULL},
    {" clock_nanosleep ", "i:00Z0", WORDS, NULL},
    {" select ", "i:0000u", WORDS, NULL},
    {" kill ", "i:K0", WORDS, NULL},
};
// clang-format on

const struct recipe *recipe_next(const char *name, const struct recipe *previous)
{
    char spaced[64];
    snprintf(spaced, sizeof spaced, " %s ", name);
    const struct recipe *const end = recipes + sizeof recipes / sizeof *recipes;
    for (const struct recipe *recipe = previous ? previous + 1 : recipes; recipe < end; recipe++)
        if (strstr(recipe->names, spaced))
            return recipe;
    return NULL;
}
