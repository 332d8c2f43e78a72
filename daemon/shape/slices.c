#include "shape/slices.h"

#include <math.h>

enum { VERTICES_PER_SLICE = 4 };

// A row that has visible texels, and the cheapest slicing of all the rows above it.
typedef struct {
    int32_t y, left, right;
    uint32_t band_start; // the row at which that slicing's last band starts
    double cost;
} Row;

typedef struct {
    Row *rows; // and one more, for the slicing of them all
    uint32_t count;
    SliceCosts costs;
} Profile;

static Profile profile_new(const Mask *visible, SliceCosts costs) {
    Profile profile = {NEW(Row, (size_t)visible->size.height + 1), 0, costs};
    for (int32_t y = 0; y < visible->size.height; y++) {
        uint32_t first = visible->rows[y], end = visible->rows[y + 1];
        if (first < end)
            profile.rows[profile.count++] =
                (Row){.y = y, .left = visible->runs[first].start, .right = visible->runs[end - 1].end};
    }
    return profile;
}

static Rect row_rect(const Row *row) {
    return (Rect){row->left, row->y, row->right - row->left, 1};
}

static Rect joined(Rect a, Rect b) {
    if (rect_is_empty(b))
        return a;
    int32_t x = MIN(a.x, b.x), y = MIN(a.y, b.y);
    return (Rect){x, y, MAX(a.x + a.width, b.x + b.width) - x, MAX(a.y + a.height, b.y + b.height) - y};
}

// The cell of the band that has the rows from `start` up to `end`.
static Rect cell_around(const Profile *profile, Rect quad, uint32_t start, uint32_t end) {
    Rect cell = rect_grown(quad, profile->costs.extrude), seam = rect_grown(quad, profile->costs.seam_rows);
    for (uint32_t i = start; i > 0 && profile->rows[i - 1].y >= seam.y; i--)
        cell = joined(cell, rect_intersection(seam, row_rect(&profile->rows[i - 1])));
    for (uint32_t i = end; i < profile->count && profile->rows[i].y < seam.y + seam.height; i++)
        cell = joined(cell, rect_intersection(seam, row_rect(&profile->rows[i])));
    return cell;
}

double slice_cost(Size cell, SliceCosts costs) {
    return (double)(cell.width + costs.padding) * (cell.height + costs.padding) +
           VERTICES_PER_SLICE * ((double)costs.vertex_memory + costs.vertex_tax);
}

// Tries each start for a band that ends before the row `end`. Of equal costs the taller band wins.
static void choose_band(Profile *profile, uint32_t end) {
    SliceCosts costs = profile->costs;
    Row *rows = profile->rows, *result = &rows[end];
    Rect quad = row_rect(&rows[end - 1]);
    result->cost = HUGE_VAL;
    for (uint32_t start = end; start-- > 0;) {
        quad = joined(quad, row_rect(&rows[start]));
        // A taller band costs at least the best slicing above this row, and these rows at this width.
        if (rows[start].cost + (double)(quad.width + costs.padding) * (quad.height - costs.seam_rows) > result->cost)
            break;
        if (rows[start].cost + slice_cost(rect_size(quad), costs) > result->cost)
            continue;
        double cost = rows[start].cost + slice_cost(rect_size(cell_around(profile, quad, start, end)), costs);
        if (cost <= result->cost) {
            result->cost = cost;
            result->band_start = start;
        }
    }
}

static Slices read_back(const Profile *profile, Arena *arena) {
    const Row *rows = profile->rows;
    Slices slices = {0};
    for (uint32_t end = profile->count; end > 0; end = rows[end].band_start)
        slices.count++;
    slices.items = ARENA_NEW(arena, Slice, slices.count);
    Slice *slice = slices.items + slices.count;
    for (uint32_t end = profile->count; end > 0; end = rows[end].band_start) {
        uint32_t start = rows[end].band_start;
        Rect quad = row_rect(&rows[start]);
        for (uint32_t i = start + 1; i < end; i++)
            quad = joined(quad, row_rect(&rows[i]));
        *--slice = (Slice){quad, cell_around(profile, quad, start, end)};
    }
    return slices;
}

Slices slices_cut(const Mask *visible, SliceCosts costs, Arena *arena) {
    Profile profile = profile_new(visible, costs);
    for (uint32_t end = 1; end <= profile.count; end++)
        choose_band(&profile, end);
    Rect box = {0, 0, visible->size.width, visible->size.height};
    Slice whole = {box, rect_grown(box, costs.extrude)};
    bool gains = profile.count && profile.rows[profile.count].cost < slice_cost(rect_size(whole.cell), costs);
    Slices slices = gains ? read_back(&profile, arena) : (Slices){arena_copy(arena, &whole, 1, sizeof whole), 1};
    free(profile.rows);
    return slices;
}
