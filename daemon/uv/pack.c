#include "uv/pack.h"

#include "uv/chain.h"
#include "uv/search.h"
#include "uv/stack.h"

// A larger page is searched in cells of several texels: the same layout costs far less, and loses next to nothing.
enum { MAX_CELLS = 2048 };

// The items that share a page, or a row of tiles.
typedef struct {
    uint32_t family;
    size_t first_item;
    Puzzle puzzle;
    Solution solution;
    int tiles;
} Group;

typedef struct {
    const Surface *surface;
    const Islands *islands;
    const PackSettings *settings;
    const Workers *workers;
    Packing *packing;
    int border, cell; // in texels
    Similarity *shapes;
    uint32_t *item_of; // for each island
    Silhouette *items;
    size_t item_count;
    ARRAY(Group) groups;
} Packer;

static uint32_t family_of(const Packer *packer, size_t island) {
    uint32_t material = packer->islands->items[island].material;
    return packer->settings->page_per_material ? packer->surface->materials.items[material].family : 0;
}

// An item is one stack. Those of a group follow one another.
static void make_groups(Packer *packer) {
    const PackSettings *settings = packer->settings;
    const uint32_t *leaders = packer->packing->leaders;
    size_t families = packer->surface->materials.count, *next = NEW(size_t, families);
    for (size_t i = 0; i < packer->islands->count; i++)
        next[family_of(packer, i)] += leaders[i] == i;
    for (uint32_t family = 0; family < families; family++) {
        Puzzle puzzle = {.items = packer->items + packer->item_count,
                         .count = next[family],
                         .side = (settings->size - 2 * packer->border) / packer->cell,
                         .padding = (settings->margin + packer->cell - 1) / packer->cell,
                         .may_turn = settings->turns != ISLAND_TURNS_NONE};
        if (puzzle.count)
            ARRAY_PUSH(packer->groups,
                       (Group){.family = family, .first_item = packer->item_count, .puzzle = puzzle, .tiles = 1});
        next[family] = packer->item_count;
        packer->item_count += puzzle.count;
    }
    for (size_t i = 0; i < packer->islands->count; i++)
        if (leaders[i] == i)
            packer->item_of[i] = (uint32_t)next[family_of(packer, i)]++;
    free(next);
}

static void make_items(Packer *packer) {
    for (size_t i = 0; i < packer->islands->count; i++) {
        packer->item_of[i] = packer->item_of[packer->packing->leaders[i]];
        silhouette_add(&packer->items[packer->item_of[i]], packer->surface, packer->islands, &packer->islands->items[i],
                       packer->shapes[i]);
    }
    for (size_t i = 0; i < packer->item_count; i++)
        silhouette_finish(&packer->items[i], packer->settings->turns);
}

static bool check_capacity(const Packer *packer, Error *error) {
    for (const Group *group = packer->groups.items; group < packer->groups.items + packer->groups.count; group++)
        if (group->puzzle.count > puzzle_capacity(&group->puzzle))
            return FAIL(
                error, ERROR_DOES_NOT_FIT, NULL,
                "has %zu islands for one page, but at size %d and margin %d a page holds %zu however small they "
                "are; raise the size or lower the margin",
                group->puzzle.count, packer->settings->size, packer->settings->margin, puzzle_capacity(&group->puzzle));
    return true;
}

static Solution search(const Packer *packer, const Group *group, double wanted) {
    double share = 1 / sqrt((double)packer->groups.count); // few of many pages are full enough to use theirs
    return search_scale(&group->puzzle, wanted, packer->settings->effort, share, packer->workers);
}

// All pages get one scale, so the fullest sets it. Once another page has lowered it, the rest are laid out again.
static double fit_pages(Packer *packer, double scale) {
    Group *groups = packer->groups.items;
    size_t count = packer->groups.count, next = 0;
    for (size_t g = 0; g < count; g++)
        next = puzzle_likely_scale(&groups[g].puzzle) < puzzle_likely_scale(&groups[next].puzzle) ? g : next;
    for (size_t settled = 0; settled < count && scale > 0 && !workers_cancelled(packer->workers);
         next = (next + 1) % count) {
        free(groups[next].solution.steps);
        groups[next].solution = search(packer, &groups[next], scale);
        settled = groups[next].solution.scale < scale ? 1 : settled + 1;
        scale = groups[next].solution.scale;
    }
    return scale;
}

static bool fit_tiles(Packer *packer, Group *group, double scale, Error *error) {
    const Puzzle *puzzle = &group->puzzle;
    if (scale > puzzle_max_scale(puzzle))
        return FAIL(
            error, ERROR_DOES_NOT_FIT, NULL,
            "has an island that is larger than a tile at density %g; raise the size, or lower the density below %g",
            scale * packer->cell, puzzle_max_scale(puzzle) * packer->cell);
    if (puzzle->count <= puzzle_capacity(puzzle) && scale < SEARCH_HOPE * puzzle_likely_scale(puzzle))
        group->solution = search(packer, group, scale);
    if (group->solution.scale == scale)
        return true;
    free(group->solution.steps);
    group->solution = (Solution){scale, chain_first_plan(puzzle, 0)};
    Bench bench = bench_new(puzzle);
    bench_set_scale(&bench, scale);
    group->tiles = trial_run_on_tiles(&bench, group->solution.steps, UDIM_MAX_TILES, packer->workers);
    bench_free(&bench);
    return workers_may_continue(packer->workers, error) &&
           (group->tiles ||
            FAIL(error, ERROR_LIMIT, NULL,
                 "needs more than the limit of %d tiles at density %g; raise the size or lower the density",
                 UDIM_MAX_TILES, scale * packer->cell));
}

static bool solve(Packer *packer, Error *error) {
    const PackSettings *settings = packer->settings;
    bool has_target = settings->density.mode == DENSITY_FIXED || settings->density.mode == DENSITY_REFERENCE;
    double target = has_target ? density_base(&settings->density, packer->islands, settings->size) : INFINITY;
    packer->packing->density = target;
    if (has_target && settings->overflow == OVERFLOW_TILES) {
        for (size_t g = 0; g < packer->groups.count; g++)
            if (!fit_tiles(packer, &packer->groups.items[g], target / packer->cell, error))
                return false;
        return workers_may_continue(packer->workers, error);
    }
    if (!check_capacity(packer, error))
        return false;
    double scale = fit_pages(packer, target / packer->cell);
    if (!workers_may_continue(packer->workers, error))
        return false;
    if (scale == 0)
        return FAIL(error, ERROR_DOES_NOT_FIT, NULL,
                    "its islands' margins alone fill a page of %d; raise the size or lower the margin", settings->size);
    if (scale < target / packer->cell)
        packer->packing->density = scale * packer->cell;
    return !has_target || settings->overflow != OVERFLOW_REFUSE || packer->packing->density == target ||
           FAIL(error, ERROR_DOES_NOT_FIT, NULL,
                "does not fit a page of %d at density %g, only at %g; raise the size, lower the density, or let the "
                "overflow be scale or tiles",
                settings->size, target, packer->packing->density);
}

// The margin bands are as wide as the packer had to keep them: half a margin around each island's texels.
static void add_area(const Packer *packer, const Group *group, const Step *step, UvPage *page) {
    double cell = (double)packer->cell / packer->settings->size, scale = group->solution.scale;
    Mask mask = step_mask(&group->puzzle, step, scale), banded = mask_spread(&mask, group->puzzle.padding);
    page->efficiency += group->puzzle.items[step->item].area * scale * scale * cell * cell;
    page->effective_efficiency += (double)mask_area(&banded) * cell * cell;
    mask_free(&mask);
    mask_free(&banded);
}

static void collect(Packer *packer) {
    Packing *packing = packer->packing;
    double texel = 1.0 / packer->settings->size;
    Similarity *placements = NEW(Similarity, packer->item_count);
    uint32_t *pages = NEW(uint32_t, packer->item_count);
    for (const Group *group = packer->groups.items; group < packer->groups.items + packer->groups.count; group++) {
        uint32_t first_page = (uint32_t)packing->pages.count;
        for (int tile = 0; tile < group->tiles; tile++)
            ARRAY_PUSH(packing->pages, (UvPage){.family = group->family, .tile = (uint32_t)tile});
        for (const Step *step = group->solution.steps; step < group->solution.steps + group->puzzle.count; step++) {
            Vec2 corner =
                vec2_add(tile_origin((uint32_t)step->tile), (Vec2){packer->border * texel, packer->border * texel});
            size_t item = group->first_item + step->item;
            placements[item] = similarity_then(step_placement(&group->puzzle, step, group->solution.scale),
                                               (Similarity){{packer->cell * texel, 0}, corner});
            pages[item] = first_page + (uint32_t)step->tile;
            add_area(packer, group, step, &packing->pages.items[pages[item]]);
        }
    }
    for (size_t i = 0; i < packer->islands->count; i++) {
        packing->moves[i] = similarity_then(packer->shapes[i], placements[packer->item_of[i]]);
        packing->page_of[i] = pages[packer->item_of[i]];
    }
    free(placements);
    free(pages);
}

static void packer_free(Packer *packer) {
    for (size_t i = 0; i < packer->item_count; i++)
        silhouette_free(&packer->items[i]);
    for (size_t g = 0; g < packer->groups.count; g++)
        free(packer->groups.items[g].solution.steps);
    free(packer->groups.items);
    free(packer->items);
    free(packer->item_of);
    free(packer->shapes);
}

bool pack_islands(const Surface *surface, const Islands *islands, const PackSettings *settings, const Workers *workers,
                  Packing *packing, Error *error) {
    size_t count = islands->count;
    *packing =
        (Packing){.moves = NEW(Similarity, count), .page_of = NEW(uint32_t, count), .leaders = NEW(uint32_t, count)};
    int border = (settings->margin + 1) / 2, cell = (settings->size + MAX_CELLS - 1) / MAX_CELLS;
    if (settings->size - 2 * border < cell)
        return FAIL(error, ERROR_DOES_NOT_FIT, NULL, "a margin of %d leaves nothing of a page of %d; lower it",
                    settings->margin, settings->size);
    Packer packer = {surface,
                     islands,
                     settings,
                     workers,
                     packing,
                     border,
                     cell,
                     .shapes = density_shapes(&settings->density, islands, settings->size),
                     .item_of = NEW(uint32_t, count),
                     .items = NEW(Silhouette, count)};
    for (uint32_t i = 0; i < count; i++)
        packing->leaders[i] = i;
    if (settings->stacking != STACK_NONE)
        stack_islands(surface, islands, settings->stacking == STACK_IN_PLACE, settings->turns == ISLAND_TURNS_ANY,
                      packer.shapes, packing->leaders);
    make_groups(&packer);
    make_items(&packer);
    bool ok = solve(&packer, error);
    if (ok)
        collect(&packer);
    packer_free(&packer);
    return ok;
}
