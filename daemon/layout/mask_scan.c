#include "layout/mask_scan.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { LANES = 8 };

// Adds to `closed` the places of `count` rows that LEADING_PROBES probes rule out. Gives the places closed in all rows.
INLINE uint64_t apply_probes(const uint64_t *origin, size_t rows, const Probe *probes, uint64_t *restrict closed,
                             int count) {
    const uint64_t *left[LEADING_PROBES];
    for (int i = 0; i < LEADING_PROBES; i++)
        left[i] = origin + probes[i].column * rows + probes[i].y;
    uint64_t everywhere = UINT64_MAX;
#pragma GCC unroll 1
    for (int y = 0; y < count; y++) {
        uint64_t bits = closed[y];
        for (int i = 0; i < LEADING_PROBES; i++)
            bits |= left[i][y] >> probes[i].shift | left[i][PLANE_COUNT * rows + y] << 1 << (63 - probes[i].shift);
        closed[y] = bits;
        everywhere &= bits;
    }
    return everywhere;
}

INLINE bool scan(const MaskPage *page, const Footprint *footprint, int strip, int top, Spot last, Tile *tile) {
    const uint64_t *origin = page_column(page, strip, 0) + top;
    size_t rows = (size_t)page->rows;
    uint64_t beyond = last.x - strip * 64 >= 63 ? 0 : UINT64_MAX << (last.x - strip * 64 + 1);
    for (int y = 0; y < TILE_ROWS; y++)
        tile->rows[y] = y > last.y - top ? UINT64_MAX : beyond;
    if (footprint->probe_count && apply_probes(origin, rows, footprint->probes, tile->rows, TILE_ROWS) == UINT64_MAX)
        return false;
    bool any = false;
    for (int y = 0; y < TILE_ROWS; y += LANES) {
        uint64_t everywhere = UINT64_MAX;
        for (int lane = 0; lane < LANES; lane++)
            everywhere &= tile->rows[y + lane];
        for (uint32_t i = LEADING_PROBES; i < footprint->probe_count && everywhere != UINT64_MAX; i += LEADING_PROBES)
            everywhere = apply_probes(origin + y, rows, footprint->probes + i, tile->rows + y, LANES);
        any |= everywhere != UINT64_MAX;
    }
    for (int y = 0; y < TILE_ROWS; y++)
        tile->rows[y] = ~tile->rows[y];
    return any;
}

#ifdef __x86_64__
__attribute__((target("avx2,bmi2"))) static bool scan_avx2(const MaskPage *page, const Footprint *footprint, int strip,
                                                           int top, Spot last, Tile *tile) {
    return scan(page, footprint, strip, top, last, tile);
}
#endif

Vectors vectors_available(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return VECTORS_AVX2;
#endif
    return VECTORS_PORTABLE;
}

bool scan_tile(const MaskPage *page, const Footprint *footprint, int strip, int top, Spot last, Tile *tile) {
#ifdef __x86_64__
    if (page->vectors == VECTORS_AVX2)
        return scan_avx2(page, footprint, strip, top, last, tile);
#endif
    return scan(page, footprint, strip, top, last, tile);
}
