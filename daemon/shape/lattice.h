#pragma once
// Exact geometry on whole-number points.

#include "base/memory.h"

typedef struct {
    int32_t x, y;
} Dot;

typedef struct {
    Dot from, to;
} Segment;

typedef ARRAY(Segment) Segments;

static inline int32_t common_divisor(int32_t a, int32_t b) {
    while (b) {
        int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static inline bool dots_equal(Dot a, Dot b) {
    return a.x == b.x && a.y == b.y;
}

// In reading order.
static inline int dots_compare(Dot a, Dot b) {
    return a.y != b.y ? COMPARE(a.y, b.y) : COMPARE(a.x, b.x);
}

// Twice the triangle's area, positive where it runs clockwise on the page.
static inline int64_t dots_cross(Dot a, Dot b, Dot c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(c.x - a.x) * (b.y - a.y);
}

// On the segment, and not one of its ends.
static inline bool segment_holds(Segment segment, Dot dot) {
    return dots_cross(segment.from, segment.to, dot) == 0 &&
           dots_compare(segment.from, dot) * dots_compare(dot, segment.to) > 0;
}

static inline bool segment_separates(Segment segment, Dot a, Dot b) {
    int64_t first = dots_cross(segment.from, segment.to, a), second = dots_cross(segment.from, segment.to, b);
    return (first < 0 && second > 0) || (first > 0 && second < 0);
}

// Each passes from one side of the other to its other side.
static inline bool segments_cross(Segment a, Segment b) {
    return segment_separates(a, b.from, b.to) && segment_separates(b, a.from, a.to);
}
