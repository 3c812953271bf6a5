/* Reads a PNG as a viewer would, into 8-bit RGBA, and again as it is stored, to write it back. */
#include "harness.h"

#if __has_include(<png.h>)
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 4096, MAX_CHUNK_BYTES = 1 << 16 };

struct reader {
    const uint8_t *next;
    size_t left;
    png_structp png;
    png_infop info;
    png_bytep row;
};

static void on_error(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep out, size_t size)
{
    struct reader *reader = png_get_io_ptr(png);
    if (size > reader->left)
        png_error(png, "the file ends early");
    memcpy(out, reader->next, size);
    reader->next += size;
    reader->left -= size;
}

static void discard_bytes(png_structp png, png_bytep bytes, size_t size)
{
    (void)png;
    (void)bytes;
    (void)size;
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void show(struct reader *reader)
{
    png_structp png = reader->png;
    png_read_info(png, reader->info);
    const png_uint_32 height = png_get_image_height(png, reader->info);
    if (png_get_image_width(png, reader->info) * height > MAX_PIXELS)
        png_error(png, "the image is too large");
    png_color_16p background;
    double gamma;
    if (png_get_bKGD(png, reader->info, &background))
        png_set_background(png, background, PNG_BACKGROUND_GAMMA_FILE, 1, 1.0);
    if (png_get_gAMA(png, reader->info, &gamma))
        png_set_gamma(png, 2.2, gamma);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->info);
    reader->row = png_calloc(png, png_get_rowbytes(png, reader->info));
    for (int pass = 0; pass < passes; pass++)
        for (png_uint_32 y = 0; y < height; y++)
            png_read_row(png, reader->row, NULL);
    png_read_end(png, reader->info);
}

static void copy(struct reader *reader)
{
    png_read_png(reader->png, reader->info, PNG_TRANSFORM_IDENTITY, NULL);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    if (!png)
        return;
    if (!setjmp(png_jmpbuf(png))) {
        png_set_write_fn(png, NULL, discard_bytes, flush_nothing);
        png_set_compression_level(png, 0); /* zlib is not under test. */
        png_write_png(png, reader->info, PNG_TRANSFORM_IDENTITY, NULL);
    }
    png_destroy_write_struct(&png, NULL);
}

/* False if libpng gave up. Checksums are usually ignored, or no fuzzer would get past them. */
static int attempt(void (*use)(struct reader *), struct reader *reader)
{
    if (setjmp(png_jmpbuf(reader->png)))
        return 0;
    png_set_read_fn(reader->png, reader, read_bytes);
#ifndef VERIFIES
    png_set_crc_action(reader->png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
#endif
#ifdef PNG_IGNORE_ADLER32 /* Later releases have it only if they are configured so. */
    png_set_option(reader->png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    png_set_user_limits(reader->png, MAX_SIDE, MAX_SIDE);
    png_set_chunk_malloc_max(reader->png, MAX_CHUNK_BYTES);
    use(reader);
    return 1;
}

static int read_with(void (*use)(struct reader *), const uint8_t *data, size_t size)
{
    struct reader reader = {.next = data, .left = size};
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    reader.info = png_create_info_struct(reader.png);
    const int is_read = reader.info && attempt(use, &reader);
    png_free(reader.png, reader.row);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    return is_read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (read_with(show, data, size))
        read_with(copy, data, size);
    return 0;
}
#endif
