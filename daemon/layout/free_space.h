#pragma once
// What is left of a page, as every maximal free rectangle (Jylänki, "A Thousand Ways to Pack the Bin").

#include "common/geometry.h"

typedef struct {
    int32_t left, top, right, bottom;
} Box;

typedef ARRAY(Box) Boxes;

typedef struct {
    Boxes boxes;
    int32_t least_short, least_long; // boxes with a shorter side than these are of no use, and are forgotten
    Boxes parts, neighbours;         // scratch
} FreeSpace;

static inline Size box_size(Box box) {
    return (Size){box.right - box.left, box.bottom - box.top};
}

// An empty page. Nothing smaller than `least`, turned or not, will be put on it.
FreeSpace free_space_new(Size page, Size least);
FreeSpace free_space_copy(const FreeSpace *space);
void free_space_take(FreeSpace *space, Box taken); // which may overlap what was taken before, or leave the page
void free_space_free(FreeSpace *space);
