// Fits masks around what stays on earlier pages.

#include "layout/mask_layout.h"
#include "layout/mask_sheet.h"
#include "layout/pieces.h"

enum { NO_ROOM = -1, PATIENCE = 24 };

typedef struct {
    Sheet sheet; // without bits until it is needed
    ARRAY(const Obstacle *) obstacles;
} Page;

typedef struct {
    Placer placer;
    Page *pages;
    size_t page_count;
    Placement *placements;
} Patch;

// Parts that go on one page.
typedef struct {
    const Part *parts;
    size_t count;
    Poses first;
} Party;

static void draw_page(const Patch *patch, Page *page) {
    const LayoutSettings *settings = patch->placer.settings;
    if (page->sheet.bits.words)
        return;
    Size limit = page_limit(settings), size = page->sheet.size;
    page->sheet.bits = mask_page_new(size_holds(limit, size) ? limit : size, settings->padding, settings->block);
    for (size_t i = 0; i < page->obstacles.count; i++) {
        const Obstacle *obstacle = page->obstacles.items[i];
        Rect box = obstacle->box;
        Mask mask = obstacle->mesh ? mask_of_mesh(obstacle->mesh, rect_grown(box, -obstacle->margin))
                                   : mask_full(rect_size(box));
        Mask grown = mask_grown(&mask, obstacle->mesh ? obstacle->margin : 0);
        mask_page_stamp(&page->sheet.bits, &grown, box.x, box.y);
        mask_free(&grown);
        mask_free(&mask);
    }
}

static bool place_on(const Patch *patch, size_t index, const Party *party, Growth growth) {
    Page *page = &patch->pages[index];
    Placer placer = patch->placer;
    placer.growth = growth;
    draw_page(patch, page);
    return sheet_place(&page->sheet, &placer, party->parts, party->count, &party->first, patch->placements);
}

// The page area that it would add, or INT64_MAX.
static int64_t growth_on(const Patch *patch, size_t index, const Party *party) {
    Page *page = &patch->pages[index];
    if (size_holds(page->sheet.size, page_limit(patch->placer.settings)))
        return INT64_MAX;
    draw_page(patch, page);
    Sheet before = page->sheet;
    page->sheet.bits = mask_page_copy(&before.bits);
    bool fits = place_on(patch, index, party, GROW_CHEAPEST);
    int64_t growth = fits ? size_area(page->sheet.size) - size_area(before.size) : INT64_MAX;
    mask_page_free(&page->sheet.bits);
    page->sheet = before;
    return growth;
}

// The page from `first` up to `end` that took the party, or NO_ROOM.
static int32_t place_among(const Patch *patch, const Party *party, size_t first, size_t end) {
    size_t hint = (size_t)patch->placer.items[party->parts->item].page_hint - 1;
    if (hint >= first && hint < end && place_on(patch, hint, party, GROW_NEVER))
        return (int32_t)hint;
    for (size_t i = first; i < end && !workers_cancelled(patch->placer.workers); i++)
        if (i != hint && place_on(patch, i, party, GROW_NEVER))
            return (int32_t)i;
    int32_t best = NO_ROOM;
    int64_t least = INT64_MAX;
    for (size_t i = first; i < end && !workers_cancelled(patch->placer.workers); i++) {
        int64_t growth = growth_on(patch, i, party);
        if (growth < least || (growth == least && best != NO_ROOM && i == hint)) {
            best = (int32_t)i;
            least = growth;
        }
    }
    return best != NO_ROOM && place_on(patch, (size_t)best, party, GROW_CHEAPEST) ? best : NO_ROOM;
}

// 1 + the page, 0 for none, or a number past every page where the pins disagree.
static size_t party_pin(const Party *party, const LayoutItem *items) {
    size_t pin = 0;
    for (const Part *part = party->parts; part < party->parts + party->count; part++)
        if (items[part->item].page_pin)
            pin = !pin || pin == items[part->item].page_pin ? items[part->item].page_pin : SIZE_MAX;
    return pin;
}

// Places the parties that have a pin, or those that have none. What finds no room is given the page NO_ROOM.
static bool place_parties(const Patch *patch, const Parts *parts, bool pinned, size_t *misfit, Error *error) {
    const Workers *workers = patch->placer.workers;
    Party party = {0};
    for (size_t first = 0; first < parts->count; first += party.count) {
        party = (Party){.parts = parts->items + first, .count = parts_together(parts, first)};
        size_t pin = party_pin(&party, patch->placer.items);
        if ((pin > 0) != pinned)
            continue;
        workers_report(workers, "laying out", first, parts->count);
        party.first = poses_new(&patch->placer.items[party.parts->item]);
        int32_t page =
            place_among(patch, &party, pin ? pin - 1 : 0, pin ? MIN(pin, patch->page_count) : patch->page_count);
        poses_free(&party.first);
        if (!workers_may_continue(workers, error))
            return false;
        if (page == NO_ROOM && pin) {
            *misfit = party.parts->item;
            return FAIL(error, ERROR_DOES_NOT_FIT, NULL, "no room on the page that it must share; repack the atlas");
        }
        for (size_t i = 0; i < party.count; i++)
            patch->placements[party.parts[i].item].page = page;
    }
    return true;
}

// Packs the items that found no room on pages of their own, after the layout's.
static bool add_pages(const Placer *placer, size_t count, Layout *layout, Error *error) {
    ARRAY(LayoutItem) rest = {0};
    size_t *origins = NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        if (layout->placements[i].page == NO_ROOM) {
            origins[rest.count] = i;
            ARRAY_PUSH(rest, placer->items[i]);
        }
    Layout added = {0};
    bool packed = !rest.count || layout_pack(rest.items, rest.count, placer->settings, placer->workers, &added, error);
    layout->misfit = origins[added.misfit];
    for (size_t i = 0; packed && i < rest.count; i++) {
        added.placements[i].page += (int32_t)layout->page_count;
        layout->placements[origins[i]] = added.placements[i];
    }
    layout->pages = memory_resize(layout->pages, layout->page_count + added.page_count, sizeof(Size));
    for (size_t i = 0; i < added.page_count; i++)
        layout->pages[layout->page_count++] = added.pages[i];
    layout_free(&added);
    free(origins);
    free(rest.items);
    return packed;
}

bool mask_layout_patch(const EarlierLayout *earlier, const LayoutItem *items, size_t count,
                       const LayoutSettings *settings, const Workers *workers, Layout *layout, Error *error) {
    *layout = (Layout){.placements = NEW(Placement, count),
                       .pages = NEW(Size, earlier->page_count),
                       .page_count = earlier->page_count};
    if (!items_fit(items, count, settings, layout, error))
        return false;
    Patch patch = {.placer = {items, settings, workers, {PATIENCE, 0}, GROW_NEVER},
                   .pages = NEW(Page, earlier->page_count),
                   .page_count = earlier->page_count,
                   .placements = layout->placements};
    for (size_t i = 0; i < earlier->page_count; i++)
        patch.pages[i].sheet.size = earlier->pages[i];
    for (size_t i = 0; i < earlier->obstacle_count; i++)
        if (!rect_is_empty(earlier->obstacles[i].box))
            ARRAY_PUSH(patch.pages[earlier->obstacles[i].page].obstacles, &earlier->obstacles[i]);
    Parts parts = parts_new(items, count, settings);
    parts_sort(&parts);
    bool placed = place_parties(&patch, &parts, true, &layout->misfit, error) &&
                  place_parties(&patch, &parts, false, &layout->misfit, error);
    for (size_t i = 0; i < patch.page_count; i++) {
        layout->pages[i] = patch.pages[i].sheet.size;
        mask_page_free(&patch.pages[i].sheet.bits);
        free(patch.pages[i].obstacles.items);
    }
    free(patch.pages);
    free(parts.items);
    return placed && (!count || add_pages(&patch.placer, count, layout, error));
}
