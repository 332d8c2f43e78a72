// Lays out boxes on fresh pages, each bundle on the first page that has room for it.

#include "layout/pieces.h"
#include "layout/rect_layout.h"

static bool place_topmost(FreeSpace *space, Piece *piece, int block) {
    int64_t best = INT64_MAX;
    for (int swapped = 0; swapped <= piece->may_swap; swapped++)
        for (size_t i = 0; i < space->boxes.count; i++) {
            Box box = space->boxes.items[i];
            Size size = size_swapped(piece->size, swapped);
            int64_t score = (int64_t)MAX(box.left + size.width, box.top + size.height) << 20 | (box.left + box.top);
            if (size_holds(box_size(box), size) && score < best)
                best = score, piece->x = box.left, piece->y = box.top, piece->swapped = swapped;
        }
    if (best < INT64_MAX)
        free_space_take(space, piece_box(piece, block));
    return best < INT64_MAX;
}

static bool place_bundle(FreeSpace *space, const Bundle *bundle, int block) {
    if (bundle->count == 1)
        return place_topmost(space, bundle->pieces, block);
    FreeSpace before = free_space_copy(space);
    bool fits = true;
    for (size_t i = 0; fits && i < bundle->count; i++)
        fits = place_topmost(space, &bundle->pieces[i], block);
    free_space_free(fits ? &before : space);
    if (!fits)
        *space = before;
    return fits;
}

bool rect_layout_pack(const LayoutItem *items, size_t count, const LayoutSettings *settings, const Workers *workers,
                      Layout *layout, Error *error) {
    *layout = (Layout){.placements = NEW(Placement, count), .pages = NEW(Size, count)};
    if (!items_fit(items, count, settings, layout, error))
        return false;
    Bundles bundles = bundles_new(items, count, settings, true);
    Size sheet = size_padded(page_limit(settings), settings->padding), least = pieces_least(bundles.pieces, count);
    bool done = true;
    while (bundles.count && (done = workers_may_continue(workers, error))) {
        FreeSpace space = free_space_new(sheet, least);
        Size extent = {0};
        size_t left = 0;
        for (size_t i = 0; i < bundles.count; i++) {
            Bundle bundle = bundles.items[i];
            if (!place_bundle(&space, &bundle, settings->block)) {
                bundles.items[left++] = bundle;
                continue;
            }
            for (const Piece *piece = bundle.pieces; piece < bundle.pieces + bundle.count; piece++) {
                Box box = piece_box(piece, 1);
                extent = (Size){MAX(extent.width, box.right), MAX(extent.height, box.bottom)};
                layout->placements[piece->item] = piece_placement(piece, items, layout->page_count);
            }
        }
        free_space_free(&space);
        if (left == bundles.count) {
            layout->misfit = bundles.items->pieces->item;
            done = FAIL(error, ERROR_DOES_NOT_FIT, NULL, "its group does not fit one page; raise max_size");
            break;
        }
        layout->pages[layout->page_count++] = page_around(size_padded(extent, -settings->padding), settings);
        bundles.count = left;
    }
    bundles_free(&bundles);
    return done;
}
