// Shelves: rows as high as their first piece. Each piece, tallest first, joins the row that it fills best.

#include "layout/packer.h"

enum { WORK_PER_PIECE = 20, WORK_PER_SHELF = 3 };

// What is left of the shelf that the piece was put on, or NULL.
static Box *join_shelf(Boxes *shelves, Piece *piece) {
    Box *chosen = NULL;
    int32_t least_spare = INT32_MAX;
    for (int swapped = 0; swapped <= piece->may_swap; swapped++) {
        Size size = size_swapped(piece->size, swapped);
        for (size_t i = 0; i < shelves->count; i++) {
            Box *shelf = &shelves->items[i];
            Size room = box_size(*shelf);
            if (size_holds(room, size) && room.height - size.height < least_spare) {
                least_spare = room.height - size.height;
                chosen = shelf;
                piece_put(piece, shelf->left, shelf->top, swapped);
            }
        }
    }
    return chosen;
}

// Puts the piece at `top`, lying flat if it can.
static bool start_shelf(Piece *piece, int32_t top, Size sheet) {
    Size room = {sheet.width, sheet.height - top};
    bool fits = size_holds(room, piece->size);
    bool fits_swapped = piece->may_swap && size_holds(room, size_swapped(piece->size, true));
    if (fits || fits_swapped)
        piece_put(piece, 0, top, fits_swapped && (!fits || piece->size.height > piece->size.width));
    return piece->placed;
}

int64_t pack_shelf(Piece *pieces, size_t count, const Attempt *attempt) {
    uint32_t *order = pieces_order(pieces, count, attempt->variant % 4 == 3 ? ORDER_LONG_SIDE : ORDER_HEIGHT);
    Size least = pieces_least(pieces, count);
    Boxes shelves = {0};
    int32_t top = 0;
    int64_t work = (int64_t)count * (WORK_TO_ORDER + WORK_PER_PIECE);
    for (size_t i = 0; i < count && !workers_cancelled(attempt->workers); i++) {
        Piece *piece = &pieces[order[i]];
        work += (int64_t)shelves.count * WORK_PER_SHELF;
        Box *shelf = join_shelf(&shelves, piece);
        if (shelf) {
            Box rest = {piece_box_within(piece, attempt).right, shelf->top, shelf->right, shelf->bottom};
            *shelf = shelves.items[--shelves.count];
            boxes_add(&shelves, rest, least);
        } else if (start_shelf(piece, top, attempt->sheet)) {
            Box taken = piece_box_within(piece, attempt);
            boxes_add(&shelves, (Box){taken.right, top, attempt->sheet.width, taken.bottom}, least);
            top = taken.bottom;
        }
    }
    free(shelves.items);
    free(order);
    return work;
}
