#pragma once
// Items and pages as the mask packer sees them, for packing and for patching.

#include "layout/mask_page.h"
#include "layout/page_size.h"

// An item in each of its turns that looks different, lowest turn first.
typedef struct {
    Footprint footprints[TURN_COUNT];
    Turn turns[TURN_COUNT];
    uint32_t count;
} Poses;

Poses poses_new(const LayoutItem *item);
void poses_free(Poses *poses);

typedef struct {
    uint32_t item;
    uint32_t group; // parts of one group above 0 are next to one another once sorted
    int64_t area;   // what it takes, with its share of padding and blocks
    double rank, group_rank;
} Part;

typedef ARRAY(Part) Parts;

Parts parts_new(const LayoutItem *items, size_t count, const LayoutSettings *settings);
int64_t parts_area(const Part *parts, size_t count);
// Highest rank first, a group ranking as the sum of its parts.
void parts_sort(Parts *parts);
// How many parts from `first` on must share a page.
size_t parts_together(const Parts *parts, size_t first);

// A page that is being filled. `bits` is as large as the page may grow.
typedef struct {
    MaskPage bits;
    Size size;   // places within this cost nothing
    Size extent; // of what was placed
} Sheet;

typedef enum { GROW_NEVER, GROW_DOWN, GROW_CHEAPEST } Growth;

typedef struct {
    const LayoutItem *items;
    const LayoutSettings *settings;
    const Workers *workers;
    Diligence diligence;
    Growth growth;
} Placer;

// Places all of the parts or, returning false, none; `first` is the first one's. Sets their placements, which are
// indexed by item, but for the page.
bool sheet_place(Sheet *sheet, const Placer *placer, const Part *parts, size_t count, const Poses *first,
                 Placement *placements);
