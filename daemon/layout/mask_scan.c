#include "layout/mask_scan.h"

#define INLINE static inline __attribute__((always_inline))

enum { LANES = 8 };

// Adds the places that PROBE_BATCH probes rule out to some rows of `closed`, a multiple of LANES.
INLINE void apply_probes(const uint64_t *origin, size_t rows, const Probe *probes, uint64_t *restrict closed,
                         size_t first, size_t end) {
    const uint64_t *left[PROBE_BATCH];
    uint64_t shifts[PROBE_BATCH];
    for (int i = 0; i < PROBE_BATCH; i++) {
        left[i] = origin + probes[i].column * rows + probes[i].y;
        shifts[i] = probes[i].shift;
    }
    for (size_t y = first; y < end; y += LANES)
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            uint64_t from_left = 0, from_right = 0;
            for (int i = 0; i < PROBE_BATCH; i++) {
                from_left |= left[i][y + lane] >> shifts[i];
                from_right |= left[i][PLANE_COUNT * rows + y + lane] << (63 - shifts[i]);
            }
            closed[y + lane] |= from_left | from_right << 1;
        }
}

INLINE bool all_closed(const uint64_t *closed, size_t count) {
    uint64_t everywhere = UINT64_MAX;
#pragma GCC unroll 1
    for (size_t i = 0; i < count; i++)
        everywhere &= closed[i];
    return everywhere == UINT64_MAX;
}

INLINE bool scan(const MaskPage *page, const Footprint *footprint, int strip, int top, Spot last, Tile *tile) {
    const uint64_t *origin = page_column(page, strip, 0) + top;
    uint64_t *closed = tile->rows, beyond = ~strip_bits(strip, 0, last.x + 1);
    for (int64_t y = 0; y < TILE_ROWS; y++)
        closed[y] = y > last.y - top ? UINT64_MAX : beyond;
    size_t first = 0, end = TILE_ROWS;
    // Rows that last through many probes will probably last through all, so they are looked at ever more rarely.
    for (uint32_t done = 0; done < footprint->probe_count;) {
        for (uint32_t stop = MIN(done + done / 2 + 1, footprint->probe_count); done < stop; done += PROBE_BATCH)
            apply_probes(origin, (size_t)page->rows, footprint->probes + done, closed, first, end);
        if (all_closed(closed, TILE_ROWS))
            return false;
        while (all_closed(closed + first, LANES))
            first += LANES;
        while (all_closed(closed + end - LANES, LANES))
            end -= LANES;
    }
    for (int y = 0; y < TILE_ROWS; y++)
        tile->rows[y] = ~closed[y];
    return true;
}

INLINE int64_t count(const MaskPage *page, const Halo *halo, int x, int y, Size within) {
    int left = x - halo->reach, top = y - halo->reach, shift = left & 63;
    int first = MAX(-top, 0), end = MIN(halo->rows, within.height - top);
    int64_t open = 0;
    for (int strip = 0; strip < halo->strips && left + strip * 64 < within.width; strip++) {
        uint64_t inside = strip_bits(strip, -left, within.width - left);
        const uint64_t *near = halo->words + (size_t)(2 * strip) * (size_t)halo->rows, *far = near + halo->rows;
        const uint64_t *low = page_column(page, (left - shift) / 64 + strip, 0);
        const uint64_t *high = low + PLANE_COUNT * (size_t)page->rows;
        for (ptrdiff_t row = first; row < end; row++) {
            uint64_t bits = ~(low[top + row] >> shift | high[top + row] << 1 << (63 - shift)) & inside;
            open += (int64_t)__builtin_popcountll(bits & near[row]) + (int64_t)__builtin_popcountll(bits & far[row]);
        }
    }
    return open;
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,bmi2,popcnt")))
#define AVX512 __attribute__((target("avx512f,avx512vl,avx512vpopcntdq,bmi2,popcnt")))
#else
#define AVX2
#define AVX512
#endif

AVX2 static bool scan_avx2(const MaskPage *page, const Footprint *footprint, int strip, int top, Spot last,
                           Tile *tile) {
    return scan(page, footprint, strip, top, last, tile);
}

AVX512 static bool scan_avx512(const MaskPage *page, const Footprint *footprint, int strip, int top, Spot last,
                               Tile *tile) {
    return scan(page, footprint, strip, top, last, tile);
}

AVX2 static int64_t count_avx2(const MaskPage *page, const Halo *halo, int x, int y, Size within) {
    return count(page, halo, x, y, within);
}

AVX512 static int64_t count_avx512(const MaskPage *page, const Halo *halo, int x, int y, Size within) {
    return count(page, halo, x, y, within);
}

Vectors vectors_available(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vpopcntdq") ? VECTORS_AVX512
                                                                                               : VECTORS_AVX2;
#endif
    return VECTORS_PORTABLE;
}

bool scan_tile(const MaskPage *page, const Footprint *footprint, int strip, int top, Spot last, Tile *tile) {
    return page->vectors == VECTORS_AVX512 ? scan_avx512(page, footprint, strip, top, last, tile)
           : page->vectors == VECTORS_AVX2 ? scan_avx2(page, footprint, strip, top, last, tile)
                                           : scan(page, footprint, strip, top, last, tile);
}

int64_t count_open(const MaskPage *page, const Halo *halo, int x, int y, Size within) {
    return page->vectors == VECTORS_AVX512 ? count_avx512(page, halo, x, y, within)
           : page->vectors == VECTORS_AVX2 ? count_avx2(page, halo, x, y, within)
                                           : count(page, halo, x, y, within);
}
