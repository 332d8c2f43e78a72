#include "texture/blocks.h"

#include <limits.h>
#include <string.h>

#include "texture/codec.h"

enum { MAX_BLOCK_TEXELS = 12 * 12, BATCH_TEXELS = 1 << 18 }; // a cancel is noticed between two batches

// Blocks that wait to be compressed.
typedef struct {
    Codec codec;
    int side;
    size_t block_texels, block_bytes, count, capacity, encoded;
    Texel *texels;
    uint8_t *compressed, **destinations;
} Batch;

// Past the level's edge, its last texels are repeated.
static void cut_block(const Image *level, int left, int top, int side, Texel *block) {
    for (int y = 0; y < side; y++) {
        const Texel *row = image_row(level, MIN(top + y, level->size.height - 1));
        for (int x = 0; x < side; x++)
            *block++ = row[MIN(left + x, level->size.width - 1)];
    }
}

static bool is_same_block(const Image *level, const Image *earlier, int left, int top, int side) {
    size_t size = MIN(side, level->size.width - left) * sizeof(Texel);
    for (int y = top; y < MIN(top + side, level->size.height); y++)
        if (memcmp(image_row(level, y) + left, image_row(earlier, y) + left, size) != 0)
            return false;
    return true;
}

static bool is_blank(Texel texel) {
    return !(texel.r | texel.g | texel.b | texel.a);
}

// Beyond the bled ring a page is zero. Nobody sees that black, but it would take one of a block's few colours, so each
// such texel takes the nearest other's.
static void hide_blanks(Texel *block, int side) {
    int others[MAX_BLOCK_TEXELS], count = 0;
    for (int i = 0; i < side * side; i++)
        if (!is_blank(block[i]))
            others[count++] = i;
    for (int i = 0; count > 0 && i < side * side; i++) {
        if (!is_blank(block[i]))
            continue;
        int least = INT_MAX;
        for (int j = 0; j < count; j++) {
            int across = others[j] % side - i % side, down = others[j] / side - i / side;
            int ranked = (across * across + down * down) * MAX_BLOCK_TEXELS + others[j];
            least = MIN(least, ranked);
        }
        block[i] = block[least % MAX_BLOCK_TEXELS];
        block[i].a = 0;
    }
}

static bool flush(Batch *batch, Error *error) {
    if (!workers_may_continue(batch->codec.workers, error) ||
        (batch->count && !codec_encode(&batch->codec, batch->texels, batch->count, batch->compressed, error)))
        return false;
    for (size_t i = 0; i < batch->count; i++)
        memcpy(batch->destinations[i], batch->compressed + i * batch->block_bytes, batch->block_bytes);
    batch->encoded += batch->count;
    batch->count = 0;
    return true;
}

static bool add_level(Batch *batch, const Image *level, const Image *earlier, uint8_t *out, Error *error) {
    const TextureSettings *settings = batch->codec.settings;
    for (int top = 0; top < level->size.height; top += batch->side) {
        for (int left = 0; left < level->size.width; left += batch->side, out += batch->block_bytes) {
            if (earlier && is_same_block(level, earlier, left, top, batch->side))
                continue;
            Texel *block = batch->texels + batch->count * batch->block_texels;
            cut_block(level, left, top, batch->side, block);
            if (!settings->premultiplied && !settings->alpha_is_data)
                hide_blanks(block, batch->side);
            batch->destinations[batch->count++] = out;
            if (batch->count == batch->capacity && !flush(batch, error))
                return false;
        }
    }
    return true;
}

bool blocks_encode(const Mips *mips, const Mips *earlier, const TextureSettings *settings, const Workers *workers,
                   uint8_t *file, const size_t *offsets, size_t *encoded, Error *error) {
    Batch batch = {.codec = {.settings = settings, .workers = workers}, .side = format_block_side(settings->format)};
    batch.block_texels = (size_t)batch.side * batch.side;
    batch.block_bytes = (size_t)format_bytes(settings->format, 1, 1);
    batch.capacity = BATCH_TEXELS / batch.block_texels;
    batch.texels = NEW(Texel, BATCH_TEXELS);
    batch.compressed = NEW(uint8_t, batch.capacity * batch.block_bytes);
    batch.destinations = NEW(uint8_t *, batch.capacity);
    bool done = true;
    for (int i = 0; done && i < mips->count; i++)
        done = add_level(&batch, &mips->levels[i], earlier ? &earlier->levels[i] : NULL, file + offsets[i], error);
    done = done && flush(&batch, error);
    *encoded += batch.encoded;
    codec_free(&batch.codec);
    free(batch.texels);
    free(batch.compressed);
    free(batch.destinations);
    return done;
}
