#include <math.h>

#include "layout/mask_scan.h"
#include "shape/lattice.h"

enum { CHOSEN_PROBES = 8, CHOICE_POOL = 64, SHORT_REACH = 2, MAX_REACH = 32 };

typedef struct {
    int x, y, plane;
} Piece;

typedef ARRAY(Piece) Pieces;

// Covers each run by overlapping pieces whose length is a power of two.
static Pieces cut_into_pieces(const Mask *mask) {
    Pieces pieces = {0};
    for (int y = 0; y < mask->size.height; y++)
        for (uint32_t i = mask->rows[y]; i < mask->rows[y + 1]; i++) {
            Run run = mask->runs[i];
            int plane = MIN(31 - __builtin_clz((unsigned)(run.end - run.start)), PLANE_COUNT - 1);
            for (int x = run.start; x < run.end; x += 1 << plane)
                ARRAY_PUSH(pieces, (Piece){MIN(x, run.end - (1 << plane)), y, plane});
        }
    return pieces;
}

// Steps of the golden section through the pieces leave any prefix spread over the whole mask.
static Piece *scattered(const Pieces *pieces) {
    size_t step = pieces->count * 382 / 1000 + 1;
    while (pieces->count && common_divisor((int32_t)pieces->count, (int32_t)step) != 1)
        step++;
    Piece *result = NEW(Piece, pieces->count);
    for (size_t i = 0, at = 0; i < pieces->count; i++) {
        result[i] = pieces->items[at];
        at += step;
        at -= at >= pieces->count ? pieces->count : 0;
    }
    return result;
}

// Long pieces far from one another fail most often, and most independently.
static void bring_best_forward(Piece *pieces, size_t count) {
    int distances[CHOICE_POOL];
    for (size_t i = 0; i < count; i++)
        distances[i] = 2 * MASK_MAX_SIDE;
    for (size_t done = 0; done < MIN(count, CHOSEN_PROBES); done++) {
        size_t best = done;
        for (size_t i = done; i < count; i++)
            if (distances[i] << pieces[i].plane > distances[best] << pieces[best].plane)
                best = i;
        Piece chosen = pieces[best];
        pieces[best] = pieces[done];
        distances[best] = distances[done];
        pieces[done] = chosen;
        for (size_t i = done + 1; i < count; i++)
            distances[i] = MIN(distances[i], abs(pieces[i].x - chosen.x) / 2 + abs(pieces[i].y - chosen.y));
    }
}

static void draw_layer(Halo *halo, const Mask *mask, int layer, int reach) {
    size_t rows = (size_t)halo->rows;
    int margin = halo->reach - reach;
    for (int y = 0; y < mask->size.height; y++)
        for (uint32_t i = mask->rows[y]; i < mask->rows[y + 1]; i++) {
            int start = mask->runs[i].start + margin, end = mask->runs[i].end + margin + 2 * reach;
            for (int strip = start / 64; strip * 64 < end; strip++)
                halo->words[(size_t)(2 * strip + layer) * rows + (size_t)(y + margin)] |= strip_bits(strip, start, end);
        }
    for (int strip = 0; strip < halo->strips; strip++) {
        uint64_t *column = halo->words + (size_t)(2 * strip + layer) * rows;
        for (int reached = 0, step = 1; reached < 2 * reach; reached += step) {
            step = MIN(reached + 1, 2 * reach - reached);
            for (int y = halo->rows - 1; y >= step; y--)
                column[y] |= column[y - step];
        }
        for (size_t y = 0; y < rows; y++)
            halo->area += __builtin_popcountll(column[y]);
    }
}

static Halo halo_new(const Mask *mask) {
    int64_t area = mask_area(mask);
    Halo halo = {.reach = MIN((int)sqrt((double)area) / 10 + SHORT_REACH + 1, MAX_REACH), .area = (int32_t)(-2 * area)};
    halo.strips = (mask->size.width + 2 * halo.reach + 63) / 64;
    halo.rows = mask->size.height + 2 * halo.reach;
    halo.words = NEW(uint64_t, 2 * (size_t)halo.strips * (size_t)halo.rows);
    draw_layer(&halo, mask, 0, SHORT_REACH);
    draw_layer(&halo, mask, 1, halo.reach);
    return halo;
}

Footprint footprint_new(Mask mask) {
    Pieces pieces = cut_into_pieces(&mask);
    Piece *ordered = scattered(&pieces);
    bring_best_forward(ordered, MIN(pieces.count, CHOICE_POOL));
    size_t count = (pieces.count + PROBE_BATCH - 1) / PROBE_BATCH * PROBE_BATCH;
    Footprint footprint = {.mask = mask, .probes = NEW(Probe, count), .probe_count = (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        Piece piece = ordered[i < pieces.count ? i : 0];
        footprint.probes[i] =
            (Probe){(uint16_t)piece.y, (uint16_t)(piece.x / 64 * PLANE_COUNT + piece.plane), (uint16_t)(piece.x % 64)};
    }
    free(ordered);
    free(pieces.items);
    return footprint;
}

void footprint_add_halo(Footprint *footprint) {
    footprint->halo = halo_new(&footprint->mask);
}

void footprint_free(Footprint *footprint) {
    mask_free(&footprint->mask);
    free(footprint->probes);
    free(footprint->halo.words);
}
