#include "image/png_band.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

uint32_t png_band_encode(const Image *band, PngEffort effort, Buffer *deflated) {
    size_t size = png_band_filtered_size(band->size), stride = band->size.width * sizeof(Texel);
    uint8_t *filtered = NEW(uint8_t, size);
    for (int y = 0; y < band->size.height; y++)
        memcpy(filtered + y * (stride + 1) + 1, image_row(band, y), stride);
    z_stream stream = {.next_in = filtered, .avail_in = size, .avail_out = 2 * size + 64};
    stream.next_out = buffer_reserve(deflated, stream.avail_out);
    deflateInit2(&stream, effort == PNG_FAST ? 1 : 9, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_SYNC_FLUSH);
    deflated->size += stream.total_out;
    deflateEnd(&stream);
    uint32_t checksum = libdeflate_adler32(1, filtered, size);
    free(filtered);
    return checksum;
}

bool png_band_decode(Bytes deflated, Image *band) {
    size_t size = png_band_filtered_size(band->size), stride = band->size.width * sizeof(Texel);
    uint8_t *filtered = NEW(uint8_t, size);
    Buffer stream = {0};
    buffer_add(&stream, deflated.data, deflated.size);
    buffer_add(&stream, "\3", 2);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    bool valid = libdeflate_deflate_decompress(decompressor, stream.data, stream.size, filtered, size, NULL) == 0;
    for (int y = 0; valid && y < band->size.height; y++)
        memcpy(image_row(band, y), filtered + y * (stride + 1) + 1, stride);
    libdeflate_free_decompressor(decompressor);
    buffer_free(&stream);
    free(filtered);
    return valid;
}
