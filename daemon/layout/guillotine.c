// Guillotine: a piece goes in the corner of a free rectangle, and one straight cut parts the rest in two.

#include "layout/packer.h"

typedef enum { CUT_FOR_LARGEST_PART, CUT_ALONG_LESS_SPARE, CUT_ACROSS, CUT_COUNT } Cut;
enum { WORK_PER_PIECE = 30, WORK_PER_BOX = 3 };

// The box that the piece was put in, or NULL.
static Box *place(Boxes *boxes, Piece *piece, bool by_area) {
    Box *chosen = NULL;
    int64_t best = INT64_MAX;
    for (int swapped = 0; swapped <= piece->may_swap; swapped++) {
        Size size = size_swapped(piece->size, swapped);
        for (size_t i = 0; i < boxes->count; i++) {
            Box *box = &boxes->items[i];
            Size room = box_size(*box);
            int64_t spare = MIN(room.width - size.width, room.height - size.height);
            if (spare < 0)
                continue;
            int64_t score = by_area ? size_area(room) << 32 | spare : spare << 32 | size_area(room);
            if (score < best) {
                best = score;
                chosen = box;
                piece_put(piece, box->left, box->top, swapped);
            }
        }
    }
    return chosen;
}

static bool cuts_across(Cut cut, Box box, Box taken) {
    int64_t beside = box.right - taken.right, below = box.bottom - taken.bottom;
    Size size = box_size(taken);
    if (cut == CUT_FOR_LARGEST_PART)
        return below * size.width >= beside * size.height;
    return cut == CUT_ACROSS || beside <= below;
}

int64_t pack_guillotine(Piece *pieces, size_t count, const Attempt *attempt) {
    Cut cut = attempt->variant % CUT_COUNT;
    bool by_area = attempt->variant / CUT_COUNT % 2;
    uint32_t *order = pieces_order(pieces, count, attempt->variant / CUT_COUNT / 2 % ORDER_COUNT);
    Size least = pieces_least(pieces, count);
    Boxes boxes = {0};
    boxes_add(&boxes, (Box){0, 0, attempt->sheet.width, attempt->sheet.height}, least);
    int64_t work = (int64_t)count * (WORK_TO_ORDER + WORK_PER_PIECE);
    for (size_t i = 0; i < count && !workers_cancelled(attempt->workers); i++) {
        work += (int64_t)boxes.count * WORK_PER_BOX;
        Box *chosen = place(&boxes, &pieces[order[i]], by_area);
        if (!chosen)
            continue;
        Box box = *chosen, taken = piece_box_within(&pieces[order[i]], attempt);
        bool across = cuts_across(cut, box, taken);
        *chosen = boxes.items[--boxes.count];
        boxes_add(&boxes, (Box){taken.right, box.top, box.right, across ? taken.bottom : box.bottom}, least);
        boxes_add(&boxes, (Box){box.left, taken.bottom, across ? box.right : taken.right, box.bottom}, least);
        boxes_thin_out(&boxes);
    }
    free(boxes.items);
    free(order);
    return work;
}
