#pragma once
// The images that a texture's levels are encoded from.

#include "texture/texture.h"

enum { MIPS_MAX = 16 }; // from IMAGE_MAX_SIDE down to 1

// The owner calls mips_free, also after a failure.
typedef struct {
    int count;
    Image levels[MIPS_MAX];
    bool owns_base; // else the first level is the page itself
} Mips;

// The base level alone or, with mipmaps, every level down to 1 x 1.
bool mips_create(const Image *page, const TextureSettings *settings, Mips *mips, Error *error);
void mips_free(Mips *mips);
