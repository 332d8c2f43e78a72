#pragma once
// A page of bits on which masks find their places: the core of the mask packer, for sprites and UV islands alike.
// Searches only read, so threads may share a page that nobody stamps, and footprints at any time.

#include "shape/mask.h"

typedef enum { VECTORS_PORTABLE, VECTORS_AVX2, VECTORS_AVX512 } Vectors;

// Asks whether a run of 2^k texels is free: `column` picks the strip and the plane k, `shift` the texel in the strip.
typedef struct {
    uint16_t y, column, shift;
} Probe;

// One mask in one orientation, made ready for searching.
typedef struct {
    Mask mask;
    Probe *probes; // together they cover the mask; those likeliest to fail come first
    uint32_t probe_count;
} Footprint;

Footprint footprint_new(Mask mask); // takes over the mask
void footprint_free(Footprint *footprint);

// Bit x of plane k says that one of the 2^k texels from x on is closed to further masks. A plane is cut into strips
// of 64 texels whose rows follow one another, so that one vector tests 64 places in each of several rows.
typedef struct {
    Size size;
    int padding, block; // as in LayoutSettings
    Vectors vectors;    // the best that this processor has; all give the same results
    int strips, rows;
    uint64_t *words;
} MaskPage;

// The top left of a mask's box, and which of the footprints it is.
typedef struct {
    int32_t x, y;
    uint32_t choice;
} Spot;

MaskPage mask_page_new(Size size, int padding, int block);
void mask_page_free(MaskPage *page);

// Of all legal places of all the footprints, the one whose bottom edge is highest on the page; then the leftmost,
// then the earliest choice. Only the page's top left part of the size `within` is used.
bool mask_page_first(const MaskPage *page, const Footprint *choices, size_t count, Size within, Spot *spot);

// Closes the mask's texels, their padding and their blocks. It may reach beyond the page.
void mask_page_stamp(MaskPage *page, const Mask *mask, int x, int y);
