#pragma once
// Cuts the region that closed paths enclose into triangles, without adding vertices.

#include "shape/lattice.h"
#include "shape/mesh.h"

// The edges may come in any order and direction, and are rearranged. They meet only at their ends, an even number
// at each. A point is inside where an odd number lie to its left. Coordinates are multiplied by `unit`.
Mesh triangulate(Segments *edges, float unit, Arena *arena);

// Points each edge downward, or rightward, and sorts by its start and then from left to right.
void segments_sort(Segments *edges);
