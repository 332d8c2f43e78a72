#include "project/sprites.h"

#include "base/text.h"

static Size grid_cell(const Importer *importer) {
    const int32_t *grid = importer->settings.image.grid;
    return (Size){grid[0] ? grid[0] : importer->info.size.width, grid[1] ? grid[1] : importer->info.size.height};
}

static bool has_grid(const Importer *importer) {
    return (importer->settings.image.grid[0] || importer->settings.image.grid[1]) && size_area(importer->info.size);
}

static size_t count_sprites(const Importer *importer, const UnityFile *meta) {
    if (!has_grid(importer))
        return meta && meta->values.is_sheet ? meta->sprite_count : 1;
    Size cell = grid_cell(importer), size = importer->info.size;
    return (size_t)((size.width + cell.width - 1) / cell.width) * ((size.height + cell.height - 1) / cell.height);
}

static void take_pivot(ImportedSprite *sprite, const Importer *importer) {
    memcpy(sprite->pivot, importer->settings.image.pivot, sizeof sprite->pivot);
}

static void take_border(ImportedSprite *sprite, const Importer *importer) {
    memcpy(sprite->border, importer->settings.image.border, sizeof sprite->border);
}

static void cut_grid(const Drafts *drafts, Importer *importer, const char *stem) {
    Size cell = grid_cell(importer), size = importer->info.size;
    if (size.width % cell.width || size.height % cell.height)
        NOTE(drafts->warnings, ERROR_BAD_SETTINGS, importer->file->path,
             "its %d x %d texels are no whole number of %d x %d cells, so the last cells are smaller", size.width,
             size.height, cell.width, cell.height);
    ImportedSprite *sprite = importer->sprites;
    for (int y = 0; y < size.height; y += cell.height) {
        for (int x = 0; x < size.width; x += cell.width, sprite++) {
            sprite->name = arena_format(drafts->arena, "%s/%td", stem, sprite - importer->sprites);
            sprite->rect = (Rect){x, y, MIN(cell.width, size.width - x), MIN(cell.height, size.height - y)};
            take_pivot(sprite, importer);
            take_border(sprite, importer);
        }
    }
}

static void cut_sheet(const Drafts *drafts, Importer *importer, const Draft *draft, const char *stem) {
    bool ruled_pivot = draft->ruled && draft->ruled & settings_bit("pivot");
    bool ruled_border = draft->ruled && draft->ruled & settings_bit("border");
    if (!importer->sprite_count)
        NOTE(drafts->warnings, ERROR_BAD_METADATA, importer->file->path,
             "its Sprite Mode is Multiple but it has no sprites; slice it in Unity's Sprite Editor");
    for (uint32_t i = 0; i < importer->sprite_count; i++) {
        ImportedSprite *sprite = &importer->sprites[i];
        *sprite = draft->meta->sprites[i];
        sprite->name = arena_format(drafts->arena, "%s/%s", stem, sprite->name);
        sprite->rect.y = importer->info.size.height - sprite->rect.y - sprite->rect.height;
        if (ruled_pivot)
            take_pivot(sprite, importer);
        if (ruled_border)
            take_border(sprite, importer);
    }
}

static void cut_image(const Drafts *drafts, Importer *importer, const Draft *draft) {
    size_t length = path_stem_length(importer->file->path);
    char *stem = memcpy(arena_new(drafts->arena, length + 1, 1), importer->file->path, length);
    if (has_grid(importer)) {
        cut_grid(drafts, importer, stem);
    } else if (draft->meta && draft->meta->values.is_sheet) {
        cut_sheet(drafts, importer, draft, stem);
    } else {
        importer->sprites->name = stem;
        take_pivot(importer->sprites, importer);
        take_border(importer->sprites, importer);
        if (draft->meta && draft->meta->sprite_count)
            importer->sprites->outline = draft->meta->sprites->outline;
    }
}

static void fault_namesakes(const Drafts *drafts, Importer *first, Importer *second, const char *name) {
    Error fault;
    if (first == second)
        error_set(&fault, ERROR_BAD_NAME, first->file->path, 0,
                  "two of its sprites are named \"%s\"; rename one in Unity's Sprite Editor", name);
    else
        error_set(&fault, ERROR_BAD_NAME, second->file->path, 0,
                  "%s and %s both give the sprite \"%s\"; rename one, or leave it out by a rule with exclude: true",
                  first->file->path, second->file->path, name);
    drafts_fault(drafts, first, &fault);
    drafts_fault(drafts, second, &fault);
}

static void check_names(const Drafts *drafts, size_t total) {
    size_t slot_count = 2;
    while (slot_count < 2 * total)
        slot_count *= 2;
    struct Slot {
        uint32_t owner, sprite; // the owner counts from 1, so that 0 is a free slot
    } *slots = NEW(struct Slot, slot_count);
    for (uint32_t owner = 0; owner < drafts->count; owner++) {
        Importer *importer = &drafts->importers[owner];
        for (uint32_t sprite = 0; sprite < importer->sprite_count; sprite++) {
            const char *name = importer->sprites[sprite].name;
            size_t at = hash_bytes(name, strlen(name)).low & (slot_count - 1);
            while (slots[at].owner &&
                   !text_equal(drafts->importers[slots[at].owner - 1].sprites[slots[at].sprite].name, name))
                at = (at + 1) & (slot_count - 1);
            if (slots[at].owner)
                fault_namesakes(drafts, &drafts->importers[slots[at].owner - 1], importer, name);
            slots[at] = (struct Slot){owner + 1, sprite};
        }
    }
    free(slots);
}

bool sprites_cut(const Drafts *drafts, Error *error) {
    size_t total = 0;
    for (size_t i = 0; i < drafts->count; i++) {
        if (!drafts_is_packed(drafts, i))
            continue;
        Importer *importer = &drafts->importers[i];
        size_t count = count_sprites(importer, drafts->drafts[i].meta);
        total += count;
        if (total > PROJECT_MAX_SPRITES)
            return FAIL(error, ERROR_LIMIT, importer->file->path,
                        "with this image's %zu the project has more than the limit of %d sprites", count,
                        PROJECT_MAX_SPRITES);
        importer->sprite_count = (uint32_t)count;
        importer->sprites = ARENA_NEW(drafts->arena, ImportedSprite, count);
        cut_image(drafts, importer, &drafts->drafts[i]);
    }
    check_names(drafts, total);
    return true;
}
