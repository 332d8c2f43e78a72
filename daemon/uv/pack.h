#pragma once
// Gives each island its move. The result depends on the triangles and the settings alone.

#include "base/buffer.h"
#include "common/hash.h"
#include "layout/layout.h"
#include "uv/density.h"
#include "uv/silhouette.h"

enum {
    PACK_MIN_SIZE = 8,
    PACK_MAX_SIZE = 16384,
    PACK_MAX_MARGIN = 256,
    UDIM_COLUMNS = 10,
    UDIM_MAX_TILES = 100,
    UDIM_FIRST = 1001
};

typedef enum { OVERFLOW_SCALE, OVERFLOW_TILES, OVERFLOW_REFUSE } Overflow;
typedef enum { STACK_NONE, STACK_EQUAL, STACK_IN_PLACE } Stacking;

typedef struct {
    int size, margin; // in texels
    DensityRules density;
    Overflow overflow; // for a fixed or the reference density; the others always fit
    bool page_per_material;
    Stacking stacking;
    IslandTurns turns;
    Effort effort;
} PackSettings;

// One square of texels. It has no padding, so it can be stored as bytes.
typedef struct {
    uint32_t family; // the first material that is drawn from it; 0 where all share their pages
    uint32_t tile;   // from 0, for UDIM_FIRST
    double efficiency, effective_efficiency;
} UvPage;

// The caller calls packing_free.
typedef struct {
    Similarity *moves; // for each island, from its old UVs to the new
    uint32_t *page_of;
    uint32_t *leaders; // the island that it is stacked on, or itself
    ARRAY(UvPage) pages;
    double density; // of an island without weight or override; for DENSITY_KEEP, of all as a whole
} Packing;

// Errors carry no path.
bool pack_islands(const Surface *surface, const Islands *islands, const PackSettings *settings, const Workers *workers,
                  Packing *packing, Error *error);
void packing_free(Packing *packing);

// Where a tile lies in UV. Rows go up, and so towards -v.
static inline Vec2 tile_origin(uint32_t tile) {
    uint32_t row = tile / UDIM_COLUMNS;
    return (Vec2){tile % UDIM_COLUMNS, 0.0 - row};
}

// For a cache: a hash of all that pack_islands reads, and a packing as bytes.
Hash packing_key(const Surface *surface, const Islands *islands, const PackSettings *settings);
void packing_write(const Packing *packing, const Islands *islands, Buffer *bytes);
bool packing_read(Bytes bytes, const Islands *islands, Packing *packing);
