#include "layout/mask_trial.h"

#include <math.h>

enum { FULL_PROGRESS = 1000 };

void packing_plan(Packing *packing, size_t placements) {
    packing->progress_from += packing->progress_span;
    packing->progress_span = (FULL_PROGRESS - packing->progress_from) * 3 / 4;
    packing->planned = MAX(placements, 1);
    atomic_store(&packing->placed, 0);
}

// SplitMix64.
double mask_trial_random(uint64_t *seed) {
    uint64_t bits = *seed += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)(bits >> 11) / (double)(UINT64_C(1) << 53);
}

typedef struct {
    Sheet sheet;
    int64_t area;    // of its parts
    int64_t refused; // the area of the least group that it had no room for
} Bin;

typedef struct {
    MaskTrial *trial;
    Placer placer; // its items are the trial's, in the order of trial->parts
    ARRAY(Bin) bins;
    int64_t waiting; // the area of the parts not yet placed
} Pass;

// Size is some mix of the box, the area and the longer side. No one mix is best for all art.
static Parts ordered_parts(const MaskTrial *trial, const LayoutItem *items) {
    size_t count = trial->parts->count;
    Parts order = {memory_copy(trial->parts->items, count, sizeof(Part)), count, count};
    uint64_t seed = trial->seed;
    double by_area = seed ? mask_trial_random(&seed) : 0.7;
    double by_side = seed ? mask_trial_random(&seed) * 0.3 : 0.15;
    double noise = seed ? mask_trial_random(&seed) * 0.2 : 0;
    for (uint32_t i = 0; i < count; i++) {
        Part *part = &order.items[i];
        double side = MAX(items[i].size.width, items[i].size.height);
        part->rank =
            (1 - by_area) * (double)size_area(items[i].size) + by_area * (double)part->area + by_side * side * side;
        part->rank *= 1 + noise * mask_trial_random(&seed);
        part->item = i;
        part->group = trial->target.width ? 0 : part->group;
    }
    parts_sort(&order);
    return order;
}

static void add_bin(Pass *pass) {
    const LayoutSettings *settings = pass->placer.settings;
    Size limit = page_limit(settings), size = pass->trial->target.width ? pass->trial->target : limit;
    MaskPage bits = mask_page_new((Size){size.width, limit.height}, settings->padding, settings->block);
    ARRAY_PUSH(pass->bins, (Bin){.sheet = {.bits = bits, .size = size}, .refused = INT64_MAX});
}

static bool try_bin(Pass *pass, size_t page, const Party *party) {
    Bin *bin = &pass->bins.items[page];
    Size *size = &bin->sheet.size, before = *size;
    int64_t area = parts_area(party->parts, party->count);
    // To learn that a group does not fit costs as much as to place it, so only a clearly smaller one tries again.
    if (party->count > 1 && bin->area && (area + area / 8 >= bin->refused || bin->area + area > size_area(before)))
        return false;
    // Only the newest page is searched in full before it is given up.
    pass->placer.growth = page + 1 == pass->bins.count ? GROW_DOWN : GROW_NEVER;
    if (!sheet_place(&bin->sheet, &pass->placer, party, pass->trial->placements)) {
        bin->refused = party->count > 1 ? area : bin->refused;
        return false;
    }
    bin->area += area;
    pass->waiting -= area;
    // A page that has to grow will need more still. Some of it at once lets the next parts choose their places.
    if (size->height > before.height)
        size->height =
            (int32_t)CLAMP(before.height + pass->waiting / 2 / size->width, size->height, bin->sheet.bits.size.height);
    for (size_t i = 0; i < party->count; i++)
        pass->trial->placements[party->parts[i].item].page = (int32_t)page;
    return true;
}

static bool place_party(Pass *pass, Party party) {
    party.leader = poses_new(&pass->placer.items[party.parts->item]);
    bool placed = false;
    for (size_t page = 0; page < pass->bins.count && !placed; page++)
        placed = try_bin(pass, page, &party);
    if (!placed && (!pass->bins.count || !pass->trial->target.width)) {
        add_bin(pass);
        placed = try_bin(pass, pass->bins.count - 1, &party);
    }
    poses_free(&party.leader);
    return placed;
}

// Takes over the places that the trial keeps from its base, and leaves the other parts in `order`.
static void keep_base(Pass *pass, Parts *order) {
    MaskTrial *trial = pass->trial;
    size_t waiting = 0;
    add_bin(pass);
    for (size_t i = 0; i < order->count; i++) {
        uint32_t index = order->items[i].item;
        const LayoutItem *item = &pass->placer.items[index];
        Placement at = trial->placements[index] = trial->base->placements[index];
        if (at.y + turn_size(at.turn, item->size).height <= trial->kept_rows)
            sheet_keep(&pass->bins.items->sheet, item, at);
        else
            order->items[waiting++] = order->items[i];
    }
    order->count = waiting;
}

void mask_trial_run(MaskTrial *trial, Packing *packing) {
    size_t count = trial->parts->count;
    LayoutItem *items = NEW(LayoutItem, count);
    for (size_t i = 0; i < count; i++)
        items[i] = packing->items[trial->parts->items[i].item];
    Parts order = ordered_parts(trial, items);
    Pass pass = {.trial = trial, .placer = {items, packing->settings, packing->workers, trial->diligence, GROW_DOWN}};
    trial->placements = NEW(Placement, count);
    trial->fits = true;
    if (trial->base)
        keep_base(&pass, &order);
    pass.waiting = parts_area(order.items, order.count);
    for (size_t first = 0, together; first < order.count && trial->fits; first += together) {
        Party party = party_at(&order, first);
        together = party.count;
        trial->misfit = trial->parts->items[order.items[first].item].item;
        trial->fits = !workers_cancelled(packing->workers) && place_party(&pass, party);
        size_t placed = atomic_fetch_add(&packing->placed, together) + together;
        workers_report(packing->workers, "laying out",
                       packing->progress_from + packing->progress_span * placed / packing->planned, FULL_PROGRESS);
    }
    for (size_t i = 0; i < pass.bins.count; i++) {
        ARRAY_PUSH(trial->extents, pass.bins.items[i].sheet.extent);
        trial->last_area = pass.bins.items[i].area;
        mask_page_free(&pass.bins.items[i].sheet.bits);
    }
    free(pass.bins.items);
    free(order.items);
    free(items);
}

void mask_trial_free(MaskTrial *trial) {
    free(trial->placements);
    free(trial->extents.items);
    *trial = (MaskTrial){0};
}
