#pragma once
// Cuts the levels of a texture into blocks, and compresses those that have changed.

#include "texture/mips.h"

// Writes each level at its offset in `file`. A block that is the same in `earlier`, which may be NULL, is left as the
// file has it. Adds the number of the others to *encoded.
bool blocks_encode(const Mips *mips, const Mips *earlier, const TextureSettings *settings, const Workers *workers,
                   uint8_t *file, const size_t *offsets, size_t *encoded, Error *error);
