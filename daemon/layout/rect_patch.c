// Fits boxes around what stays on earlier pages.

#include "layout/pieces.h"
#include "layout/rect_layout.h"

enum { NO_ROOM = -1 };

typedef struct {
    Size size;
    Boxes obstacles;
    bool surveyed;
    FreeSpace space; // of the page at its largest, once it is surveyed
} Page;

typedef struct {
    const LayoutItem *items;
    const LayoutSettings *settings;
    Page *pages;
    size_t page_count;
    Size least;
} Patch;

static int by_position(const void *left, const void *right) {
    const Box *a = left, *b = right;
    int order = a->top != b->top ? COMPARE(a->top, b->top) : COMPARE(a->left, b->left);
    return order ? order : a->right != b->right ? COMPARE(a->right, b->right) : COMPARE(a->bottom, b->bottom);
}

// Taken from the top down, the obstacles leave few free boxes at any time.
static void survey(const Patch *patch, Page *page) {
    if (page->surveyed)
        return;
    Size limit = page_limit(patch->settings);
    Size largest = size_holds(limit, page->size) ? limit : page->size;
    page->space = free_space_new(size_padded(largest, patch->settings->padding), patch->least);
    sort_items(page->obstacles.items, page->obstacles.count, sizeof(Box), by_position);
    for (size_t i = 0; i < page->obstacles.count; i++)
        free_space_take(&page->space, page->obstacles.items[i]);
    page->surveyed = true;
}

static Size grown_for(Size page, const Piece *piece, const LayoutSettings *settings) {
    Size size = size_padded(size_swapped(piece->size, piece->swapped), -settings->padding);
    Size extent = {MAX(page.width, piece->x + size.width), MAX(page.height, piece->y + size.height)};
    return size_holds(page, extent) ? page : page_around(extent, settings);
}

// The added area, weighted so that a page which grows again and again does not become a sliver.
static int64_t growth_price(Size before, Size after) {
    int32_t aspect = MAX(after.width, after.height) / MIN(after.width, after.height);
    return (size_area(after) - size_area(before)) * aspect;
}

// The least growth first, then the best short side fit.
static bool place_piece(Page *page, Piece *piece, bool may_grow, const LayoutSettings *settings) {
    Size sheet = size_padded(page->size, settings->padding);
    Piece best = *piece;
    int64_t best_score = INT64_MAX;
    for (int swapped = 0; swapped <= piece->may_swap; swapped++) {
        Size size = size_swapped(piece->size, swapped);
        for (size_t i = 0; i < page->space.boxes.count; i++) {
            Box box = page->space.boxes.items[i];
            if (!size_holds(box_size(box), size))
                continue;
            int32_t spare_x = MIN(box.right, sheet.width) - box.left - size.width;
            int32_t spare_y = MIN(box.bottom, sheet.height) - box.top - size.height;
            bool inside = spare_x >= 0 && spare_y >= 0;
            if (!inside && !may_grow)
                continue;
            Piece moved = *piece;
            moved.x = box.left, moved.y = box.top, moved.swapped = swapped;
            int64_t score = inside ? ((int64_t)MIN(spare_x, spare_y) << 20) + MAX(spare_x, spare_y) + INT64_MIN
                                   : growth_price(page->size, grown_for(page->size, &moved, settings));
            if (score < best_score)
                best = moved, best_score = score;
        }
    }
    if (best_score == INT64_MAX)
        return false;
    *piece = best;
    page->size = grown_for(page->size, piece, settings);
    return true;
}

// The price of the growth that the bundle needs, or NO_ROOM. The page changes only if the bundle fits and `keep` is set.
static int64_t try_page(const Patch *patch, Page *page, const Bundle *bundle, bool may_grow, bool keep) {
    survey(patch, page);
    Page trial = *page;
    if (!place_piece(&trial, &bundle->pieces[0], may_grow, patch->settings))
        return NO_ROOM;
    if (bundle->count == 1 && !keep)
        return growth_price(page->size, trial.size);
    trial.space = free_space_copy(&page->space);
    bool fits = true;
    for (size_t i = 0; fits && i < bundle->count; i++) {
        free_space_take(&trial.space, piece_box(&bundle->pieces[i], patch->settings->block));
        fits = i + 1 == bundle->count || place_piece(&trial, &bundle->pieces[i + 1], may_grow, patch->settings);
    }
    int64_t price = fits ? growth_price(page->size, trial.size) : NO_ROOM;
    free_space_free(fits && keep ? &page->space : &trial.space);
    if (fits && keep)
        *page = trial;
    return price;
}

// The page from `first` up to `end` that took the bundle, or NO_ROOM.
static int64_t place_among(const Patch *patch, const Bundle *bundle, size_t first, size_t end) {
    size_t hint = (size_t)patch->items[bundle->pieces->item].page_hint - 1;
    if (hint >= first && hint < end && try_page(patch, &patch->pages[hint], bundle, false, true) != NO_ROOM)
        return (int64_t)hint;
    for (size_t i = first; i < end; i++)
        if (i != hint && try_page(patch, &patch->pages[i], bundle, false, true) != NO_ROOM)
            return (int64_t)i;
    int64_t best = NO_ROOM, best_price = INT64_MAX;
    for (size_t i = first; i < end; i++) {
        int64_t price = try_page(patch, &patch->pages[i], bundle, true, false);
        if (price != NO_ROOM && (price < best_price || (price == best_price && i == hint)))
            best = (int64_t)i, best_price = price;
    }
    if (best != NO_ROOM)
        try_page(patch, &patch->pages[best], bundle, true, true);
    return best;
}

// 1 + the page, 0 for none, or a number past every page where the pins disagree.
static size_t bundle_pin(const Bundle *bundle, const LayoutItem *items) {
    size_t pin = 0;
    for (size_t i = 0; i < bundle->count; i++) {
        size_t own = items[bundle->pieces[i].item].page_pin;
        if (own)
            pin = !pin || pin == own ? own : SIZE_MAX;
    }
    return pin;
}

// Places the bundles that have a pin, or those that have none. What finds no room is given the page NO_ROOM.
static bool place_bundles(const Patch *patch, const Bundles *bundles, bool pinned, const Workers *workers,
                          Layout *layout, Error *error) {
    for (size_t i = 0; i < bundles->count; i++) {
        const Bundle *bundle = &bundles->items[i];
        size_t pin = bundle_pin(bundle, patch->items);
        if ((pin > 0) != pinned)
            continue;
        if (!workers_may_continue(workers, error))
            return false;
        int64_t page = pin ? place_among(patch, bundle, pin - 1, MIN(pin, patch->page_count))
                           : place_among(patch, bundle, 0, patch->page_count);
        if (page == NO_ROOM && pin) {
            layout->misfit = bundle->pieces->item;
            return FAIL(error, ERROR_DOES_NOT_FIT, NULL, "no room on the page that it must share; repack the atlas");
        }
        for (size_t j = 0; j < bundle->count; j++)
            layout->placements[bundle->pieces[j].item] = piece_placement(&bundle->pieces[j], patch->items, page);
    }
    return true;
}

// Packs the items that found no room on pages of their own.
static bool add_pages(const Patch *patch, size_t count, const Workers *workers, Layout *layout, Error *error) {
    LayoutItem *rest = NEW(LayoutItem, count);
    size_t *origins = NEW(size_t, count), rest_count = 0;
    for (size_t i = 0; i < count; i++)
        if (layout->placements[i].page == NO_ROOM) {
            origins[rest_count] = i;
            rest[rest_count++] = patch->items[i];
        }
    Layout added;
    bool packed = rect_layout_pack(rest, rest_count, patch->settings, workers, &added, error);
    if (packed) {
        for (size_t i = 0; i < rest_count; i++) {
            added.placements[i].page += (int32_t)patch->page_count;
            layout->placements[origins[i]] = added.placements[i];
        }
        layout->page_count = patch->page_count + added.page_count;
        layout->pages = NEW(Size, layout->page_count);
        for (size_t i = 0; i < layout->page_count; i++)
            layout->pages[i] = i < patch->page_count ? patch->pages[i].size : added.pages[i - patch->page_count];
    } else {
        layout->misfit = origins[added.misfit];
    }
    layout_free(&added);
    free(origins);
    free(rest);
    return packed;
}

static Page *pages_new(const EarlierLayout *earlier, const LayoutSettings *settings) {
    Page *pages = NEW(Page, earlier->page_count);
    for (size_t i = 0; i < earlier->page_count; i++)
        pages[i].size = earlier->pages[i];
    for (size_t i = 0; i < earlier->obstacle_count; i++) {
        Rect box = earlier->obstacles[i].box;
        int block = settings->block, padding = settings->padding;
        if (!rect_is_empty(box))
            ARRAY_PUSH(pages[earlier->obstacles[i].page].obstacles,
                       (Box){block_floor(box.x, block), block_floor(box.y, block),
                             block_ceiling(box.x + box.width + padding, block),
                             block_ceiling(box.y + box.height + padding, block)});
    }
    return pages;
}

bool rect_layout_patch(const EarlierLayout *earlier, const LayoutItem *items, size_t count,
                       const LayoutSettings *settings, const Workers *workers, Layout *layout, Error *error) {
    *layout = (Layout){.placements = NEW(Placement, count)};
    if (!items_fit(items, count, settings, layout, error))
        return false;
    Bundles bundles = bundles_new(items, count, settings, true);
    Patch patch = {items, settings, pages_new(earlier, settings), earlier->page_count,
                   pieces_least(bundles.pieces, count)};
    bool done = place_bundles(&patch, &bundles, true, workers, layout, error) &&
                place_bundles(&patch, &bundles, false, workers, layout, error) &&
                add_pages(&patch, count, workers, layout, error);
    for (size_t i = 0; i < patch.page_count; i++) {
        free(patch.pages[i].obstacles.items);
        free_space_free(&patch.pages[i].space);
    }
    free(patch.pages);
    bundles_free(&bundles);
    return done;
}
