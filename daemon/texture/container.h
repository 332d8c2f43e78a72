#pragma once
// Each writes a whole file into the empty `file`, but with zeros in place of the levels, and says where those begin.

#include "texture/mips.h"

void container_write_ktx2(const TextureSettings *settings, const Mips *mips, Buffer *file, size_t offsets[MIPS_MAX]);
void container_write_dds(const TextureSettings *settings, const Mips *mips, Buffer *file, size_t offsets[MIPS_MAX]);

static inline size_t container_level_size(const TextureSettings *settings, const Image *level) {
    return (size_t)format_bytes(settings->format, level->size.width, level->size.height);
}
