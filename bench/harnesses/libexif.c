/* Loads a photograph's EXIF data, formats each tag and maker's note, and saves the data again. */
#include "harness.h"

#if __has_include(<libexif/exif-data.h>)
#include <libexif/exif-data.h>
#include <libexif/exif-loader.h>
#include <stdlib.h>

enum { TEXT_BYTES = 256 };

static void format_entry(ExifEntry *entry, void *context)
{
    (void)context;
    char text[TEXT_BYTES];
    (void)shown(exif_tag_get_title_in_ifd(entry->tag, exif_entry_get_ifd(entry)));
    (void)shown(exif_entry_get_value(entry, text, sizeof text));
}

static void format_directory(ExifContent *directory, void *context)
{
    exif_content_foreach_entry(directory, format_entry, context);
}

static void format_notes(ExifMnoteData *notes)
{
    const unsigned count = exif_mnote_data_count(notes);
    for (unsigned i = 0; i < count; i++) {
        char text[TEXT_BYTES];
        (void)shown(exif_mnote_data_get_title(notes, i));
        (void)shown(exif_mnote_data_get_value(notes, i, text, sizeof text));
    }
}

static void save(ExifData *exif)
{
    unsigned char *bytes = NULL;
    unsigned size = 0;
    exif_data_save_data(exif, &bytes, &size);
    SHOW(bytes, bytes ? size : 0);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ExifLoader *loader = exif_loader_new();
    exif_loader_write(loader, (unsigned char *)data, (unsigned)size); /* It only reads them. */
    ExifData *exif = exif_loader_get_data(loader);
    exif_loader_unref(loader);
    if (!exif)
        return 0;
    exif_data_foreach_content(exif, format_directory, NULL);
    format_notes(exif_data_get_mnote_data(exif));
    save(exif);
    exif_data_unref(exif);
    return 0;
}
#endif
