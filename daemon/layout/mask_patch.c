// Fits masks around what stays on earlier pages.

#include "layout/mask_earlier.h"
#include "layout/mask_layout.h"
#include "layout/pieces.h"

enum { NO_ROOM = -1, PATIENCE = 24 };

typedef struct {
    Placer placer;
    EarlierPage *pages;
    size_t page_count;
    Placement *placements;
} Patch;

// Asks pages, on several threads, what it would cost them to take a party.
typedef struct {
    Placer placer;
    const Party *party;
    Sketches sketches;
    EarlierPage *pages;
    int64_t *prices;         // INT64_MAX for no room, and for a page that was not asked
    atomic_size_t free_page; // one that has room as it is; later ones need not be asked
} Poll;

static void ask_page(void *context, size_t index) {
    Poll *poll = context;
    EarlierPage *page = &poll->pages[index];
    const LayoutSettings *settings = poll->placer.settings;
    bool may_grow = poll->placer.growth != GROW_NEVER;
    poll->prices[index] = INT64_MAX;
    if (index > atomic_load(&poll->free_page) || workers_cancelled(poll->placer.workers) ||
        (may_grow && size_holds(page->sheet.size, page_limit(settings))) ||
        !earlier_page_may_hold(page, &poll->sketches, may_grow, settings))
        return;
    Size size = sheet_size_with(earlier_page_drawn(page, settings), &poll->placer, poll->party);
    if (!size.width)
        return;
    poll->prices[index] = growth_price(page->sheet.size, size);
    if (!may_grow)
        atomic_store(&poll->free_page, index);
}

// The cheapest page from `first` up to `end`, and the earliest of those; or NO_ROOM.
static int32_t cheapest_page(const Patch *patch, Poll *poll, size_t first, size_t end) {
    if (first >= end)
        return NO_ROOM;
    poll->pages = patch->pages + first;
    atomic_store(&poll->free_page, SIZE_MAX);
    workers_run(patch->placer.workers, NULL, end - first, ask_page, poll);
    size_t best = 0;
    for (size_t i = 1; i < end - first; i++)
        best = poll->prices[i] < poll->prices[best] ? i : best;
    return poll->prices[best] < INT64_MAX ? (int32_t)(first + best) : NO_ROOM;
}

// The first that any of its items has, or a number past every page.
static size_t party_hint(const Party *party, const LayoutItem *items) {
    uint32_t hint = 0;
    for (size_t i = 0; i < party->count && !hint; i++)
        hint = items[party->parts[i].item].page_hint;
    return (size_t)hint - 1;
}

// The page from `first` up to `end` that took the party, or NO_ROOM.
static int32_t place_among(const Patch *patch, const Party *party, size_t first, size_t end) {
    Poll poll = {.placer = patch->placer,
                 .party = party,

                 .prices = NEW(int64_t, patch->page_count)};
    sketches_make(&poll.sketches, &party->leader, patch->placer.settings->padding);
    size_t hint = party_hint(party, patch->placer.items);
    int32_t page = hint >= first && hint < end ? cheapest_page(patch, &poll, hint, hint + 1) : NO_ROOM;
    if (page == NO_ROOM)
        page = cheapest_page(patch, &poll, first, end);
    if (page == NO_ROOM) {
        poll.placer.growth = GROW_CHEAPEST;
        page = cheapest_page(patch, &poll, first, end);
    }
    if (page != NO_ROOM)
        sheet_place(&patch->pages[page].sheet, &poll.placer, party, patch->placements);
    sketches_free(&poll.sketches);
    free(poll.prices);
    return page;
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
        party = party_at(parts, first);
        size_t pin = party_pin(&party, patch->placer.items);
        if ((pin > 0) != pinned)
            continue;
        workers_report(workers, "laying out", first, parts->count);
        party.leader = poses_new(&patch->placer.items[party.parts->item]);
        int32_t page =
            place_among(patch, &party, pin ? pin - 1 : 0, pin ? MIN(pin, patch->page_count) : patch->page_count);
        poses_free(&party.leader);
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
                   .pages = NEW(EarlierPage, earlier->page_count),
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
        earlier_page_free(&patch.pages[i]);
    }
    free(patch.pages);
    free(parts.items);
    return placed && (!count || add_pages(&patch.placer, count, layout, error));
}
