#pragma once
// The block compressors behind one call. A block's bytes depend on its own texels and the settings alone.

#include "texture/astc.h"
#include "texture/texture.h"

// Both pointers are borrowed. The owner calls codec_free.
typedef struct {
    const TextureSettings *settings;
    const Workers *workers;
    AstcEncoder *astc; // made when it is first needed, which takes a while
} Codec;

// `texels` holds `count` blocks one after another, each row by row; so will `out`.
bool codec_encode(Codec *codec, const Texel *texels, size_t count, uint8_t *out, Error *error);
void codec_free(Codec *codec);
