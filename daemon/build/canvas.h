#pragma once
// Draws one layer of one page and encodes it as PNG: from nothing, or by changing the page that is there. Both ways
// give the same bytes.

#include "build/draft.h"

typedef ARRAY(size_t) Indexes;

typedef struct {
    const Draft *draft;
    size_t page, layer;
    Bytes earlier_file; // empty to draw from nothing
    Size earlier_size;
    Indexes erased;  // sprites of the base
    Indexes painted; // sprites of the atlas, all loaded
    bool whole;      // the caller needs every row of both images
} Drawing;

// The caller frees both images. Unless the drawing is `whole`, they may lack rows, and `earlier` may be empty.
bool canvas_draw(const Drawing *drawing, const Workers *workers, Image *earlier, Image *image, Buffer *file,
                 Error *error);
