#include "shape/raster.h"

#include <math.h>

typedef struct {
    double x, y;
} Corner;

// The product comes first, so that a crossing at a whole texel is exact.
static double x_on_edge(Corner from, Corner to, double y) {
    return y >= to.y ? to.x : from.x + (y - from.y) * (to.x - from.x) / (to.y - from.y);
}

typedef struct {
    double low, high;
} Span;

static Span span_with(Span span, double value) {
    return (Span){MIN(span.low, value), MAX(span.high, value)};
}

// The whole texels of a side of `length` that a span covers. One without length takes the texel that it lies on.
static Run texels_of(Span span, int length, bool flat) {
    double low = CLAMP(span.low, 0, length), high = CLAMP(span.high, 0, length);
    int start = (int)low, end = (int)high + ((int)high < high);
    if (flat && start == end && length && span.low <= length && span.high >= 0) {
        start = MIN(start, length - 1);
        end = start + 1;
    }
    return (Run){(uint16_t)start, (uint16_t)end};
}

// Where the line at `y` crosses a triangle whose corners are sorted from the top.
static Span cross_section(const Corner *corners, double y) {
    Corner a = corners[0], b = corners[1], c = corners[2];
    double x = x_on_edge(a, c, y);
    return span_with((Span){x, x}, y < b.y ? x_on_edge(a, b, y) : y > b.y ? x_on_edge(b, c, y) : b.x);
}

static void draw_triangle(Bitmap *bitmap, const Corner *corners) {
    Corner a = corners[0], b = corners[1], c = corners[2];
    double doubled_area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    if (!isfinite(doubled_area))
        return;
    bool flat = doubled_area == 0;
    Run rows = texels_of((Span){a.y, c.y}, bitmap->size.height, flat);
    Span above = cross_section(corners, MAX(a.y, rows.start));
    if (a.y >= rows.start)
        above = span_with(above, a.x);
    for (int y = rows.start; y < rows.end; y++) {
        Span below = cross_section(corners, MIN(c.y, y + 1));
        Span span = span_with(span_with(above, below.low), below.high);
        Run run = texels_of(b.y > y && b.y < y + 1 ? span_with(span, b.x) : span, bitmap->size.width, flat);
        if (run.start < run.end)
            bits_set(bitmap_row(bitmap, y), run.start, run.end);
        above = below;
    }
}

// Measured from x and y, and sorted from the top.
static void take_corners(const Mesh *mesh, uint32_t first, double x, double y, Corner *corners) {
    Point points[3];
    for (uint32_t i = 0; i < 3; i++)
        points[i] = mesh->vertices[mesh->indices[first + i]];
    int second_above = points[1].y < points[0].y, third_above = points[2].y < points[0].y;
    int last_two_swap = points[2].y < points[1].y;
    int ranks[] = {second_above + third_above, !second_above + last_two_swap, !third_above + !last_two_swap};
    // A corner that is not a number may leave a rank unused.
    for (int i = 0; i < 3; i++)
        corners[i] = (Corner){NAN, NAN};
    for (int i = 0; i < 3; i++)
        corners[ranks[i]] = (Corner){points[i].x - x, points[i].y - y};
}

void raster_cover(Bitmap *bitmap, const Mesh *mesh, int x, int y) {
    for (uint32_t first = 0; first + 2 < mesh->index_count; first += 3) {
        Corner corners[3];
        take_corners(mesh, first, x, y, corners);
        draw_triangle(bitmap, corners);
    }
}

// The first sample at or after a position that is measured in samples.
static int sample_from(double position, int count) {
    return count - (int)(count - CLAMP(position, 0, count));
}

static void sample_triangle(Bitmap *bitmap, Corner a, Corner b, Corner c) {
    int first = sample_from(a.y, bitmap->size.height), end = sample_from(c.y, bitmap->size.height);
    if (first >= end)
        return;
    double long_slope = (c.x - a.x) / (c.y - a.y);
    double short_slopes[] = {b.y > a.y ? (b.x - a.x) / (b.y - a.y) : 0, c.y > b.y ? (c.x - b.x) / (c.y - b.y) : 0};
    for (int y = first; y < end; y++) {
        double on_long = a.x + (y - a.y) * long_slope, on_short = b.x + (y - b.y) * short_slopes[y >= b.y];
        int one = sample_from(on_long, bitmap->size.width), other = sample_from(on_short, bitmap->size.width);
        if (one != other)
            bits_set(bitmap_row(bitmap, y), MIN(one, other), MAX(one, other));
    }
}

void raster_sample(Bitmap *bitmap, const Mesh *mesh, int x, int y, int step) {
    double scale = 1.0 / step;
    for (uint32_t first = 0; first + 2 < mesh->index_count; first += 3) {
        Corner corners[3];
        take_corners(mesh, first, x + 0.5, y + 0.5, corners);
        for (int i = 0; i < 3; i++)
            corners[i] = (Corner){corners[i].x * scale, corners[i].y * scale};
        if (isfinite(corners[0].x + corners[1].x + corners[2].x + corners[0].y + corners[1].y + corners[2].y))
            sample_triangle(bitmap, corners[0], corners[1], corners[2]);
    }
}
