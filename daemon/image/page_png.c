// The chunks of a page, in order: IHDR; an IDAT with the zlib header; an IDAT for each band; an IDAT with the final
// block and the checksum; the private atLS; IEND. atLS holds the encoder's version, the effort and each band's
// Adler-32, from which a patch makes the stream's checksum without inflating the bands that it keeps.

#include "image/page_png.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

#include "image/byte_order.h"
#include "image/png_band.h"

enum {
    ENCODER_VERSION = 0, // rises whenever the same texels would give other bytes
    FAST_BAND_TEXELS = 64 * 2048,
    SMALLEST_BAND_TEXELS = 128 * 2048,
    CHUNK_FRAME = 12, // length, type and CRC
    INDEX_HEADER = 2,
};

typedef struct {
    Bytes chunk; // framed; it lies in `encoded` or in the earlier file
    uint32_t checksum;
    Buffer encoded;
    bool damaged;
} Band;

typedef struct {
    const Image *page;
    PngEffort effort;
    const bool *chosen; // NULL for all
    size_t count;
    Band *items;
} Bands;

int page_png_band_rows(int width, PngEffort effort) {
    return (effort == PNG_FAST ? FAST_BAND_TEXELS : SMALLEST_BAND_TEXELS) / MAX(width, 1);
}

static Bands bands_create(const Image *page, PngEffort effort, const bool *chosen) {
    int rows = page_png_band_rows(page->size.width, effort);
    size_t count = (size_t)(page->size.height + rows - 1) / rows;
    return (Bands){page, effort, chosen, count, NEW(Band, count)};
}

static void bands_free(Bands *bands) {
    for (size_t i = 0; i < bands->count; i++)
        buffer_free(&bands->items[i].encoded);
    free(bands->items);
}

// Borrows the page's texels.
static Image band_image(const Bands *bands, size_t index) {
    Size size = bands->page->size;
    int rows = page_png_band_rows(size.width, bands->effort), top = (int)index * rows;
    return (Image){{size.width, MIN(rows, size.height - top)}, image_row(bands->page, top)};
}

static size_t begin_chunk(Buffer *file, const char *type) {
    size_t start = file->size;
    big_endian_add(file, 0, 4);
    buffer_add_text(file, type);
    return start;
}

static void end_chunk(Buffer *file, size_t start) {
    big_endian_put(file->data + start, file->size - start - 8, 4);
    big_endian_add(file, libdeflate_crc32(0, file->data + start + 4, file->size - start - 4), 4);
}

static void add_head(Size size, Buffer *file) {
    buffer_add_text(file, "\x89PNG\r\n\x1A\n");
    size_t start = begin_chunk(file, "IHDR");
    big_endian_add(file, size.width, 4);
    big_endian_add(file, size.height, 4);
    buffer_add(file, (uint8_t[]){8, 6, 0, 0, 0}, 5); // 8-bit RGBA, not interlaced
    end_chunk(file, start);
    start = begin_chunk(file, "IDAT");
    big_endian_add(file, 0x7801, 2); // deflate with a 32 KiB window
    end_chunk(file, start);
}

static void add_tail(const Bands *bands, Buffer *file) {
    uLong checksum = 1;
    for (size_t i = 0; i < bands->count; i++)
        checksum = adler32_combine(checksum, bands->items[i].checksum,
                                   (z_off_t)png_band_filtered_size(band_image(bands, i).size));
    size_t start = begin_chunk(file, "IDAT");
    big_endian_add(file, PNG_BAND_FINAL_BLOCK, 2);
    big_endian_add(file, checksum, 4);
    end_chunk(file, start);
    start = begin_chunk(file, "atLS");
    buffer_add(file, (uint8_t[INDEX_HEADER]){ENCODER_VERSION, bands->effort}, INDEX_HEADER);
    for (size_t i = 0; i < bands->count; i++)
        big_endian_add(file, bands->items[i].checksum, 4);
    end_chunk(file, start);
    end_chunk(file, begin_chunk(file, "IEND"));
}

static void encode_band(void *context, size_t index) {
    const Bands *bands = context;
    if (bands->chosen && !bands->chosen[index])
        return;
    Band *band = &bands->items[index];
    Image image = band_image(bands, index);
    size_t start = begin_chunk(&band->encoded, "IDAT");
    band->checksum = png_band_encode(&image, bands->effort, &band->encoded);
    end_chunk(&band->encoded, start);
    band->chunk = buffer_bytes(&band->encoded);
}

static void write_file(Bands *bands, const Workers *workers, Buffer *file) {
    workers_run(workers, NULL, bands->count, encode_band, bands);
    add_head(bands->page->size, file);
    size_t size = 0;
    for (size_t i = 0; i < bands->count; i++)
        size += bands->items[i].chunk.size + sizeof(uint32_t);
    buffer_reserve(file, size + 4 * (size_t)CHUNK_FRAME);
    for (size_t i = 0; i < bands->count; i++)
        buffer_add(file, bands->items[i].chunk.data, bands->items[i].chunk.size);
    add_tail(bands, file);
}

static bool take_chunk(Bytes *rest, const char *type, Bytes *chunk) {
    if (rest->size < CHUNK_FRAME || memcmp(rest->data + 4, type, 4) != 0)
        return false;
    size_t length = big_endian_at(rest->data, 4);
    if (length > rest->size - CHUNK_FRAME)
        return false;
    *chunk = (Bytes){rest->data, length + CHUNK_FRAME};
    *rest = (Bytes){rest->data + chunk->size, rest->size - chunk->size};
    return libdeflate_crc32(0, chunk->data + 4, length + 4) == big_endian_at(chunk->data + 8 + length, 4);
}

static bool find_bands(Bytes rest, Bands *bands, Buffer *expected) {
    add_head(bands->page->size, expected);
    if (rest.size < expected->size || memcmp(rest.data, expected->data, expected->size) != 0)
        return false;
    rest = (Bytes){rest.data + expected->size, rest.size - expected->size};
    for (size_t i = 0; i < bands->count; i++)
        if (!take_chunk(&rest, "IDAT", &bands->items[i].chunk))
            return false;
    Bytes tail = rest, index;
    if (!take_chunk(&rest, "IDAT", &index) || !take_chunk(&rest, "atLS", &index) ||
        index.size != CHUNK_FRAME + INDEX_HEADER + 4 * bands->count)
        return false;
    for (size_t i = 0; i < bands->count; i++)
        bands->items[i].checksum = (uint32_t)big_endian_at(index.data + 8 + INDEX_HEADER + 4 * i, 4);
    expected->size = 0;
    add_tail(bands, expected);
    return tail.size == expected->size && memcmp(tail.data, expected->data, tail.size) == 0;
}

static bool refuse_file(Error *error) {
    return FAIL(error, ERROR_BAD_IMAGE, NULL, "the page is not as this version writes it with these settings");
}

static bool read_file(Bytes file, Bands *bands, Error *error) {
    Buffer expected = {0};
    bool found = find_bands(file, bands, &expected);
    buffer_free(&expected);
    return found || refuse_file(error);
}

static void decode_band(void *context, size_t index) {
    const Bands *bands = context;
    if (!bands->chosen[index])
        return;
    Band *band = &bands->items[index];
    Image image = band_image(bands, index);
    band->damaged = !png_band_decode((Bytes){band->chunk.data + 8, band->chunk.size - CHUNK_FRAME}, &image);
}

void page_png_encode(const Image *page, PngEffort effort, const Workers *workers, Buffer *file) {
    Bands bands = bands_create(page, effort, NULL);
    write_file(&bands, workers, file);
    bands_free(&bands);
}

bool page_png_decode_bands(Bytes file, PngEffort effort, const bool *chosen, const Workers *workers, Image *page,
                           Error *error) {
    Bands bands = bands_create(page, effort, chosen);
    bool valid = read_file(file, &bands, error);
    if (valid)
        workers_run(workers, NULL, bands.count, decode_band, &bands);
    for (size_t i = 0; valid && i < bands.count; i++)
        valid = !bands.items[i].damaged || refuse_file(error);
    bands_free(&bands);
    return valid;
}

bool page_png_patch(Bytes earlier, const Image *page, PngEffort effort, const bool *changed, const Workers *workers,
                    Buffer *file, Error *error) {
    Bands bands = bands_create(page, effort, changed);
    bool valid = read_file(earlier, &bands, error);
    if (valid)
        write_file(&bands, workers, file);
    bands_free(&bands);
    return valid;
}
