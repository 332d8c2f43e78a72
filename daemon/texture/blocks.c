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
    size_t passed, total; // of the blocks of all levels, encoded or not
    Texel *texels;
    uint8_t *compressed, **destinations;
} Batch;

static Rect within(const Image *level, Rect area) {
    return rect_intersection(area, (Rect){0, 0, level->size.width, level->size.height});
}

static bool is_same_area(const Image *level, const Image *earlier, Rect area) {
    for (int y = area.y; y < area.y + area.height; y++)
        if (memcmp(image_row(level, y) + area.x, image_row(earlier, y) + area.x, area.width * sizeof(Texel)) != 0)
            return false;
    return true;
}

// Past the level's edge, its last texels are repeated.
static void cut_block(const Image *level, Rect area, Texel *block) {
    for (int y = area.y; y < area.y + area.height; y++) {
        const Texel *row = image_row(level, MIN(y, level->size.height - 1));
        for (int x = area.x; x < area.x + area.width; x++)
            *block++ = row[MIN(x, level->size.width - 1)];
    }
}

static bool holds_visible(const Image *level, Rect area) {
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            if (image_row(level, y)[x].a)
                return true;
    return false;
}

static int nearest_of(const int *candidates, int count, int texel, int side) {
    int least = INT_MAX;
    for (int i = 0; i < count; i++) {
        int across = candidates[i] % side - texel % side, down = candidates[i] / side - texel / side;
        int ranked = (across * across + down * down) * MAX_BLOCK_TEXELS + candidates[i];
        least = MIN(least, ranked);
    }
    return least % MAX_BLOCK_TEXELS;
}

// Filtering reads visible texels and the ring around them. What lies beyond is black or another sprite's colour, and
// would take one of a block's few colours, so it takes that of the nearest texel that is read. Looks a texel past the
// block.
static void recolour_unread(const Image *level, Rect area, Texel *block) {
    if (!holds_visible(level, within(level, rect_grown(area, 1))))
        return;
    int side = area.width, read[MAX_BLOCK_TEXELS], unread[MAX_BLOCK_TEXELS], read_count = 0, unread_count = 0;
    for (int i = 0; i < side * side; i++) {
        Rect around = {area.x + i % side - 1, area.y + i / side - 1, 3, 3};
        if (block[i].a || holds_visible(level, within(level, around)))
            read[read_count++] = i;
        else
            unread[unread_count++] = i;
    }
    for (int i = 0; i < unread_count; i++) {
        block[unread[i]] = block[nearest_of(read, read_count, unread[i], side)];
        block[unread[i]].a = 0;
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
    workers_report(batch->codec.workers, "encoding", batch->passed, batch->total);
    return true;
}

static bool add_level(Batch *batch, const Image *level, const Image *earlier, uint8_t *out, Error *error) {
    const TextureSettings *settings = batch->codec.settings;
    bool recolours = !settings->premultiplied && !settings->alpha_is_data;
    for (int top = 0; top < level->size.height; top += batch->side) {
        for (int left = 0; left < level->size.width; left += batch->side, out += batch->block_bytes) {
            Rect area = {left, top, batch->side, batch->side};
            batch->passed++;
            if (earlier && is_same_area(level, earlier, within(level, rect_grown(area, recolours))))
                continue;
            Texel *block = batch->texels + batch->count * batch->block_texels;
            cut_block(level, area, block);
            if (recolours)
                recolour_unread(level, area, block);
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
    for (const Image *level = mips->levels; level < mips->levels + mips->count; level++)
        batch.total +=
            (size_t)format_bytes(settings->format, level->size.width, level->size.height) / batch.block_bytes;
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
