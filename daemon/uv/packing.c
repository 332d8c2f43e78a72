// A packing as a value: its storage, its key and its bytes.

#include "uv/pack.h"

enum { PACKING_VERSION = 1 }; // raise it when the same input gives another layout

void packing_free(Packing *packing) {
    free(packing->moves);
    free(packing->page_of);
    free(packing->leaders);
    free(packing->pages.items);
    *packing = (Packing){0};
}

Hash packing_key(const Surface *surface, const Islands *islands, const PackSettings *settings) {
    const DensityRules *rules = &settings->density;
    double numbers[] = {PACKING_VERSION,
                        settings->size,
                        settings->margin,
                        rules->mode,
                        rules->fixed,
                        settings->overflow,
                        settings->page_per_material,
                        settings->stacking,
                        settings->turns,
                        settings->effort};
    Hash key = hash_more_text(hash_bytes(numbers, sizeof numbers), ATLASD_VERSION);
    key = hash_more(key, surface->vertices.items, surface->vertices.count * sizeof(Vertex));
    Buffer rest = {0};
    for (size_t t = 0; t < surface->triangles.count; t++)
        BUFFER_ADD_VALUE(&rest, surface->triangles.items[t].corners);
    for (size_t i = 0; i < islands->count; i++) {
        uint32_t material = islands->items[i].material;
        double own[] = {material, surface->materials.items[material].family, rules->weights ? rules->weights[i] : 1,
                        rules->overrides ? rules->overrides[material] : NO_OVERRIDE};
        BUFFER_ADD_VALUE(&rest, own);
    }
    key = hash_more(key, rest.data, rest.size);
    buffer_free(&rest);
    return key;
}

void packing_write(const Packing *packing, const Islands *islands, Buffer *bytes) {
    BUFFER_ADD_VALUE(bytes, packing->density);
    buffer_add(bytes, packing->moves, islands->count * sizeof *packing->moves);
    buffer_add(bytes, packing->page_of, islands->count * sizeof *packing->page_of);
    buffer_add(bytes, packing->leaders, islands->count * sizeof *packing->leaders);
    buffer_add(bytes, packing->pages.items, packing->pages.count * sizeof(UvPage));
}

bool packing_read(Bytes bytes, const Islands *islands, Packing *packing) {
    size_t count = islands->count;
    *packing =
        (Packing){.moves = NEW(Similarity, count), .page_of = NEW(uint32_t, count), .leaders = NEW(uint32_t, count)};
    Reader reader = {.rest = bytes};
    READER_TAKE_VALUE(&reader, packing->density);
    reader_take(&reader, packing->moves, count * sizeof *packing->moves);
    reader_take(&reader, packing->page_of, count * sizeof *packing->page_of);
    reader_take(&reader, packing->leaders, count * sizeof *packing->leaders);
    while (reader.rest.size) {
        UvPage page;
        READER_TAKE_VALUE(&reader, page);
        ARRAY_PUSH(packing->pages, page);
    }
    bool ok = !reader.failed;
    for (size_t i = 0; i < count; i++)
        ok = ok && packing->page_of[i] < packing->pages.count && packing->leaders[i] < count;
    if (!ok)
        packing_free(packing);
    return ok;
}
