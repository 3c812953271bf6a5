/* Reads a GIF and each image's control block, joins its colour maps, and writes a copy. */
#include "harness.h"

#if __has_include(<gif_lib.h>)
#include <gif_lib.h>
#include <string.h>

struct reader {
    const uint8_t *next;
    size_t left;
};

static int read_bytes(GifFileType *gif, GifByteType *out, int wanted)
{
    struct reader *reader = gif->UserData;
    const size_t size = (size_t)wanted < reader->left ? (size_t)wanted : reader->left;
    memcpy(out, reader->next, size);
    reader->next += size;
    reader->left -= size;
    return (int)size;
}

static int discard_bytes(GifFileType *gif, const GifByteType *bytes, int size)
{
    (void)gif;
    (void)bytes;
    return size;
}

static void inspect(GifFileType *gif, int index)
{
    GraphicsControlBlock control;
    GifPixelType translation[256];
    const ColorMapObject *own = gif->SavedImages[index].ImageDesc.ColorMap;
    if (DGifSavedExtensionToGCB(gif, index, &control) == GIF_OK)
        EGifGCBToSavedExtension(&control, gif, index);
    if (own && gif->SColorMap)
        GifFreeMapObject(GifUnionColorMap(gif->SColorMap, own, translation));
}

static void copy(const GifFileType *gif)
{
    int error;
    GifFileType *out = EGifOpen(NULL, discard_bytes, &error);
    if (!out)
        return;
    int is_well = EGifPutScreenDesc(out, gif->SWidth, gif->SHeight, gif->SColorResolution,
                                    gif->SBackGroundColor, gif->SColorMap);
    for (int i = 0; is_well && i < gif->ImageCount; i++) {
        const SavedImage *image = &gif->SavedImages[i];
        const GifImageDesc *place = &image->ImageDesc;
        is_well = EGifPutImageDesc(out, place->Left, place->Top, place->Width, place->Height,
                                   place->Interlace, place->ColorMap) &&
                  EGifPutLine(out, image->RasterBits, place->Width * place->Height);
    }
    EGifCloseFile(out, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct reader reader = {data, size};
    int error;
    GifFileType *gif = DGifOpen(&reader, read_bytes, &error);
    if (!gif)
        return 0;
    if (DGifSlurp(gif) == GIF_OK) {
        for (int i = 0; i < gif->ImageCount; i++)
            inspect(gif, i);
        copy(gif);
    }
    DGifCloseFile(gif, &error);
    return 0;
}
#endif
