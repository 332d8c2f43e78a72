#include "texture/texture.h"

#include <string.h>

#include "texture/blocks.h"
#include "texture/container.h"
#include "texture/plain.h"

// Without the settings that do not apply, which a container would otherwise state.
static TextureSettings effective_settings(TextureSettings settings) {
    if (settings.alpha_as_grey || settings.format == FORMAT_ALPHA8)
        settings.srgb = settings.premultiplied = false;
    settings.quality = CLAMP(settings.quality, 0, 100);
    return settings;
}

// Whether the earlier file is laid out as this one, whose levels begin at `offsets`.
static bool is_alike(const EarlierTexture *earlier, const Mips *mips, const Buffer *file, const size_t *offsets) {
    return earlier && memcmp(&earlier->page->size, &mips->levels[0].size, sizeof(Size)) == 0 &&
           earlier->file.size == file->size &&
           memcmp(earlier->file.data, file->data, MIN(offsets[0], offsets[mips->count - 1])) == 0;
}

static bool encode_levels(const Mips *mips, const TextureSettings *settings, const EarlierTexture *earlier,
                          const Workers *workers, Buffer *file, size_t *blocks_encoded, Error *error) {
    size_t offsets[MIPS_MAX];
    file->size = 0;
    if (settings->container == CONTAINER_KTX2)
        container_write_ktx2(settings, mips, file, offsets);
    else
        container_write_dds(settings, mips, file, offsets);

    if (!format_is_compressed(settings->format)) {
        for (int i = 0; i < mips->count; i++)
            plain_encode(&mips->levels[i], settings->format, settings->container, file->data + offsets[i]);
        return true;
    }
    if (!is_alike(earlier, mips, file, offsets))
        return blocks_encode(mips, NULL, settings, workers, file->data, offsets, blocks_encoded, error);
    memcpy(file->data, earlier->file.data, file->size);
    Mips earlier_mips;
    bool done = mips_create(earlier->page, settings, &earlier_mips, error) &&
                blocks_encode(mips, &earlier_mips, settings, workers, file->data, offsets, blocks_encoded, error);
    mips_free(&earlier_mips);
    return done;
}

bool texture_encode(const Image *page, const TextureSettings *settings, const EarlierTexture *earlier,
                    const Workers *workers, Buffer *file, size_t *blocks_encoded, Error *error) {
    if (settings->container == CONTAINER_NONE ||
        format_written_as(settings->format, settings->container) != settings->format)
        return FAIL(error, ERROR_UNSUPPORTED, NULL, "the container cannot hold texture format %d", settings->format);
    TextureSettings effective = effective_settings(*settings);
    Mips mips;
    bool done = mips_create(page, &effective, &mips, error) &&
                encode_levels(&mips, &effective, earlier, workers, file, blocks_encoded, error);
    mips_free(&mips);
    return done;
}
