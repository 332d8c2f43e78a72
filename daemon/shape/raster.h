#pragma once
// Draws meshes into bitmaps. The bitmap's top left is the texel at x and y; what lies outside it is left out.

#include "shape/bitmap.h"

// Adds the texels that mask_of_mesh gives.
void raster_cover(Bitmap *bitmap, const Mesh *mesh, int x, int y);

// The bitmap stands for every `step`th texel of every `step`th row. Adds those whose centre is in just one triangle.
// `box` holds the mesh. `scratch` is an empty bitmap of the same size, and is left so.
void raster_sample(Bitmap *bitmap, Bitmap *scratch, const Mesh *mesh, Rect box, int x, int y, int step);
