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

// Parts that share a page: a group, or one that has none.
typedef struct {
    const Part *parts;
    size_t count;
    Poses leader; // of the first part, which is tried on many pages; the caller sets and frees it
} Party;

Party party_at(const Parts *sorted, size_t first);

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

// Puts an item where it is known to have room.
void sheet_keep(Sheet *sheet, const LayoutItem *item, Placement at);

// The size that sheet_place would leave the sheet with, or none where it would fail. Only the naps change.
Size sheet_size_with(Sheet *sheet, const Placer *placer, const Party *party);

// Places all of the party or, returning false, none. Sets their placements, which are indexed by item, but for the
// page.
bool sheet_place(Sheet *sheet, const Placer *placer, const Party *party, Placement *placements);
