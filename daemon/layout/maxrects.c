// MaxRects: each piece, largest first, goes to the maximal free rectangle that suits it best.

#include "layout/packer.h"

typedef enum { FIT_SHORT_SIDE, FIT_TOP_LEFT, FIT_AREA, FIT_LONG_SIDE, FIT_COUNT } Fit;
enum { WORK_PER_PIECE = 150, WORK_PER_BOX = 4 };

// Lower is better.
static int64_t score(Fit fit, Box box, Size size) {
    Size room = box_size(box);
    int64_t less = MIN(room.width - size.width, room.height - size.height);
    int64_t more = MAX(room.width - size.width, room.height - size.height);
    switch (fit) {
    case FIT_SHORT_SIDE:
        return less << 32 | more;
    case FIT_LONG_SIDE:
        return more << 32 | less;
    case FIT_AREA:
        return size_area(room) << 32 | less;
    default:
        return (int64_t)(box.top + size.height) << 32 | box.left;
    }
}

static void place(const Boxes *boxes, Piece *piece, Fit fit) {
    int64_t best = INT64_MAX;
    for (int swapped = 0; swapped <= piece->may_swap; swapped++) {
        Size size = size_swapped(piece->size, swapped);
        for (const Box *box = boxes->items; box < boxes->items + boxes->count; box++)
            if (size_holds(box_size(*box), size) && score(fit, *box, size) < best) {
                best = score(fit, *box, size);
                piece_put(piece, box->left, box->top, swapped);
            }
    }
}

int64_t pack_maxrects(Piece *pieces, size_t count, const Attempt *attempt) {
    Fit fit = attempt->variant % FIT_COUNT;
    uint32_t *order = pieces_order(pieces, count, attempt->variant / FIT_COUNT % ORDER_COUNT);
    FreeSpace space = free_space_new(attempt->sheet, pieces_least(pieces, count));
    int64_t work = (int64_t)count * WORK_TO_ORDER;
    for (size_t i = 0; i < count && !workers_cancelled(attempt->workers); i++) {
        Piece *piece = &pieces[order[i]];
        place(&space.boxes, piece, fit);
        if (piece->placed)
            free_space_take(&space, piece_box(piece, attempt->block));
        boxes_thin_out(&space.boxes);
        work += piece->placed * WORK_PER_PIECE + (int64_t)space.boxes.count * WORK_PER_BOX;
    }
    free_space_free(&space);
    free(order);
    return work;
}
