#include "layout/free_space.h"

FreeSpace free_space_new(Size page, Size least) {
    FreeSpace space = {.least_short = MAX(MIN(least.width, least.height), 1),
                       .least_long = MAX(least.width, least.height)};
    ARRAY_PUSH(space.boxes, (Box){0, 0, page.width, page.height});
    return space;
}

FreeSpace free_space_copy(const FreeSpace *space) {
    size_t count = space->boxes.count;
    return (FreeSpace){.boxes = {memory_copy(space->boxes.items, count, sizeof(Box)), count, count},
                       .least_short = space->least_short,
                       .least_long = space->least_long};
}

static bool holds(Box outer, Box inner) {
    return (outer.left <= inner.left) & (outer.top <= inner.top) & (outer.right >= inner.right) &
           (outer.bottom >= inner.bottom);
}

static bool any_holds(const Box *boxes, size_t count, Box inner) {
    for (size_t i = 0; i < count; i++)
        if (holds(boxes[i], inner))
            return true;
    return false;
}

static void add_part(FreeSpace *space, Box part) {
    Size size = box_size(part);
    if (MIN(size.width, size.height) >= space->least_short && MAX(size.width, size.height) >= space->least_long)
        ARRAY_PUSH(space->parts, part);
}

static void split(FreeSpace *space, Box box, Box taken) {
    add_part(space, (Box){box.left, box.top, taken.left, box.bottom});
    add_part(space, (Box){taken.right, box.top, box.right, box.bottom});
    add_part(space, (Box){box.left, box.top, box.right, taken.top});
    add_part(space, (Box){box.left, taken.bottom, box.right, box.bottom});
}

// Every new part borders on what was taken, so only another part, or a box that borders on it too, can hold one.
// That keeps pruning local.
void free_space_take(FreeSpace *space, Box taken) {
    Boxes *boxes = &space->boxes;
    space->parts.count = space->neighbours.count = 0;
    for (size_t i = boxes->count; i-- > 0;) {
        Box box = boxes->items[i];
        if (((taken.right - box.left) | (box.right - taken.left) | (taken.bottom - box.top) |
             (box.bottom - taken.top)) < 0)
            continue;
        if (box.left == taken.right || box.right == taken.left || box.top == taken.bottom || box.bottom == taken.top) {
            ARRAY_PUSH(space->neighbours, box);
        } else {
            split(space, box, taken);
            boxes->items[i] = boxes->items[--boxes->count];
        }
    }
    size_t first_new = boxes->count;
    for (size_t i = 0; i < space->parts.count; i++) {
        const Box *part = &space->parts.items[i];
        if (!any_holds(part + 1, space->parts.count - i - 1, *part) &&
            !any_holds(boxes->items + first_new, boxes->count - first_new, *part) &&
            !any_holds(space->neighbours.items, space->neighbours.count, *part))
            ARRAY_PUSH(*boxes, *part);
    }
}

void free_space_free(FreeSpace *space) {
    free(space->boxes.items);
    free(space->parts.items);
    free(space->neighbours.items);
    *space = (FreeSpace){0};
}
