// A sketch holds one texel of each square of SKETCH_STEP. An item's sketch holds the squares that it fills together
// with its padding: wherever it lies, each of those is on a texel of the page's sketch, which must then be open.

#include "layout/mask_earlier.h"

#include "shape/raster.h"

enum { SKETCH_STEP = 4 };

static Mask full_squares(const Mask *mask) {
    Size size = {mask->size.width / SKETCH_STEP, mask->size.height / SKETCH_STEP};
    Bitmap squares = bitmap_new(size), rows = bitmap_new((Size){size.width, mask->size.height});
    for (int y = 0; y < mask->size.height; y++)
        for (uint32_t i = mask->rows[y]; i < mask->rows[y + 1]; i++) {
            int start = (mask->runs[i].start + SKETCH_STEP - 1) / SKETCH_STEP, end = mask->runs[i].end / SKETCH_STEP;
            if (start < end)
                bits_set(bitmap_row(&rows, y), start, end);
        }
    for (int y = 0; y < size.height; y++)
        for (size_t word = 0; word < squares.stride; word++) {
            uint64_t bits = UINT64_MAX;
            for (int row = 0; row < SKETCH_STEP; row++)
                bits &= bitmap_row(&rows, y * SKETCH_STEP + row)[word];
            bitmap_row(&squares, y)[word] = bits;
        }
    Mask result = bitmap_to_mask(&squares);
    free(squares.words);
    free(rows.words);
    return result;
}

Poses poses_sketched(const Poses *poses, int padding) {
    Poses sketched = {.count = poses->count};
    for (uint32_t i = 0; i < poses->count; i++) {
        Mask padded = mask_grown(&poses->footprints[i].mask, padding);
        sketched.footprints[i] = footprint_new(full_squares(&padded));
        mask_free(&padded);
    }
    return sketched;
}

// Stamps what was drawn, grown by `margin`, and frees it.
static void stamp_drawing(MaskPage *bits, Bitmap drawing, int margin) {
    Mask mask = bitmap_to_mask(&drawing), grown = margin ? mask_grown(&mask, margin) : (Mask){0};
    mask_page_stamp(bits, margin ? &grown : &mask, -margin, -margin);
    mask_free(&grown);
    mask_free(&mask);
    free(drawing.words);
}

static Size largest_size(const EarlierPage *page, const LayoutSettings *settings) {
    return size_holds(page_limit(settings), page->sheet.size) ? page_limit(settings) : page->sheet.size;
}

// A sketch reaches `padding` beyond the page on each side, as an item's padding may.
static Size sketch_size(Size page, int padding) {
    return (Size){(page.width + 2 * padding + SKETCH_STEP - 1) / SKETCH_STEP,
                  (page.height + 2 * padding + SKETCH_STEP - 1) / SKETCH_STEP};
}

static MaskPage sketch_of(const EarlierPage *page, const LayoutSettings *settings) {
    int padding = settings->padding;
    Bitmap drawing = bitmap_new(sketch_size(page->sheet.size, padding));
    Arena quads = {0};
    for (size_t i = 0; i < page->obstacles.count; i++) {
        const Obstacle *obstacle = page->obstacles.items[i];
        Mesh mesh = obstacle->mesh ? *obstacle->mesh : mesh_quad(obstacle->box, &quads);
        raster_sample(&drawing, &mesh, -padding, -padding, SKETCH_STEP);
    }
    arena_free(&quads);
    MaskPage sketch = mask_page_new(sketch_size(largest_size(page, settings), padding), 0, 1);
    stamp_drawing(&sketch, drawing, 0);
    return sketch;
}

bool earlier_page_may_hold(EarlierPage *page, const Poses *sketched, bool may_grow, const LayoutSettings *settings) {
    if (!page->sketch.words)
        page->sketch = sketch_of(page, settings);
    Size within = may_grow ? page->sketch.size : sketch_size(page->sheet.size, settings->padding);
    Spot spot;
    return mask_page_first(&page->sketch, sketched->footprints, sketched->count, within, &spot);
}

static int margin_of(const Obstacle *obstacle) {
    return obstacle->mesh ? obstacle->margin : 0;
}

// Stamps the obstacles that have one margin. Gives the next larger margin, or INT32_MAX.
static int stamp_obstacles(EarlierPage *page, int margin) {
    Bitmap drawing = bitmap_new(page->sheet.size);
    Rect whole = {0, 0, drawing.size.width, drawing.size.height};
    int next = INT32_MAX;
    for (size_t i = 0; i < page->obstacles.count; i++) {
        const Obstacle *obstacle = page->obstacles.items[i];
        Rect box = rect_intersection(obstacle->box, whole);
        if (margin_of(obstacle) > margin)
            next = MIN(next, margin_of(obstacle));
        if (margin_of(obstacle) != margin || rect_is_empty(box))
            continue;
        if (obstacle->mesh)
            raster_cover(&drawing, obstacle->mesh, 0, 0);
        for (int y = box.y; !obstacle->mesh && y < box.y + box.height; y++)
            bits_set(bitmap_row(&drawing, y), box.x, box.x + box.width);
    }
    stamp_drawing(&page->sheet.bits, drawing, margin);
    return next;
}

Sheet *earlier_page_drawn(EarlierPage *page, const LayoutSettings *settings) {
    if (!page->sheet.bits.words) {
        page->sheet.bits = mask_page_new(largest_size(page, settings), settings->padding, settings->block);
        for (int margin = 0; margin < INT32_MAX;)
            margin = stamp_obstacles(page, margin);
    }
    return &page->sheet;
}

void earlier_page_free(EarlierPage *page) {
    mask_page_free(&page->sheet.bits);
    mask_page_free(&page->sketch);
    free(page->obstacles.items);
}
