#include "export/manifest.h"

#include "export/export.h"

enum { SPRITES_PER_TASK = 1024 };

const char *manifest_mode_name(PackMode mode) {
    return mode == MODE_TIGHT ? "tight" : mode == MODE_SLICED ? "sliced" : "rect";
}

static Hash sprite_checksum(const Sprite *sprite) {
    const Mesh *mesh = &sprite->mesh;
    int32_t numbers[] = {sprite->page,   sprite->mode,       sprite->trim.x,
                         sprite->trim.y, sprite->trim.width, sprite->trim.height};
    Hash parts[] = {sprite->picture,
                    hash_bytes(numbers, sizeof numbers),
                    hash_bytes(mesh->vertices, mesh->vertex_count * sizeof(Point)),
                    hash_bytes(sprite->uvs, mesh->vertex_count * sizeof(Point)),
                    hash_bytes(mesh->indices, mesh->index_count * sizeof(uint32_t)),
                    hash_bytes(sprite->cells, sprite->cell_count * sizeof(Rect))};
    return hash_bytes(parts, sizeof parts);
}

Hash manifest_checksum(const Atlas *atlas) {
    const AtlasSettings *settings = &atlas->settings;
    int32_t numbers[] = {settings->padding, settings->extrude, settings->bleed,
                         settings->mipmaps, settings->png,     (int32_t)atlas->turns};
    Hash hash = hash_bytes(numbers, sizeof numbers);
    for (size_t page = 0; page < atlas->page_count; page++) {
        hash = HASH_MORE_VALUE(hash, atlas->pages[page].size);
        for (size_t layer = 0; layer <= atlas->secondary_count; layer++)
            hash = HASH_MORE_VALUE(hash, atlas->pages[page].layers[layer].image.hash);
    }
    for (size_t i = 0; i < atlas->sprite_count; i++) {
        Hash pair[] = {hash, sprite_checksum(&atlas->sprites[i])};
        hash = hash_bytes(pair, sizeof pair);
    }
    return hash;
}

// Each of these takes all that comes before the value, such as `, "uvs": `.

static void add_string(Buffer *text, const char *before, const char *value) {
    buffer_add_text(text, before);
    export_add_json_string(text, value);
}

static void add_hash(Buffer *text, const char *before, Hash hash) {
    add_string(text, before, hash_to_text(hash).text);
}

static void add_number(Buffer *text, const char *before, float value) {
    buffer_add_text(text, before);
    buffer_add_number(text, value);
}

static inline void add_item(Buffer *text, size_t index, float value) {
    uint8_t *separator = buffer_reserve(text, 2);
    separator[0] = index ? ',' : '[';
    separator[1] = ' ';
    text->size += index ? 2 : 1;
    buffer_add_number(text, value);
}

static void add_points(Buffer *text, const char *before, const Point *points, size_t count) {
    buffer_add_text(text, before);
    for (size_t i = 0; i < count; i++) {
        add_item(text, i, points[i].x);
        add_item(text, 1, points[i].y);
    }
    buffer_add_text(text, "]");
}

static void add_rects(Buffer *text, const char *before, const Rect *rects, size_t count) {
    buffer_add_text(text, before);
    for (size_t i = 0; i < count; i++) {
        add_item(text, i, (float)rects[i].x);
        add_item(text, 1, (float)rects[i].y);
        add_item(text, 1, (float)rects[i].width);
        add_item(text, 1, (float)rects[i].height);
    }
    buffer_add_text(text, "]");
}

static void add_sprite(Buffer *text, const Sprite *sprite) {
    add_string(text, "  {\"name\": ", sprite->name);
    add_string(text, ", \"source\": ", sprite->source);
    add_rects(text, ", \"source_rect\": ", &sprite->source_rect, 1);
    add_rects(text, ", \"trim\": ", &sprite->trim, 1);
    add_string(text, ", \"mode\": ", manifest_mode_name(sprite->mode));
    add_number(text, ", \"page\": ", (float)sprite->page);
    add_points(text, ", \"vertices\": ", sprite->mesh.vertices, sprite->mesh.vertex_count);
    add_points(text, ", \"uvs\": ", sprite->uvs, sprite->mesh.vertex_count);
    buffer_add_text(text, ", \"triangles\": ");
    for (uint32_t i = 0; i < sprite->mesh.index_count; i++)
        add_item(text, i, (float)sprite->mesh.indices[i]);
    add_points(text, "], \"pivot\": ", &(Point){sprite->pivot[0], sprite->pivot[1]}, 1);
    add_rects(text,
              ", \"border\": ", &(Rect){sprite->border[0], sprite->border[1], sprite->border[2], sprite->border[3]}, 1);
    if (sprite->cell_count)
        add_rects(text, ", \"cells\": ", sprite->cells, sprite->cell_count);
    if (sprite->pixels_per_unit != SPRITE_USUAL_PIXELS_PER_UNIT)
        add_number(text, ", \"pixels_per_unit\": ", sprite->pixels_per_unit);
    if (sprite->scale != 1)
        add_number(text, ", \"scale\": ", sprite->scale);
    if (sprite->authored_outline)
        buffer_add_text(text, ", \"authored_outline\": true");
    add_hash(text, ", \"picture\": ", sprite->picture);
    buffer_add_text(text, "}");
}

static void add_layer(Buffer *text, const PageLayer *layer) {
    add_string(text, "\"image\": ", layer->image.name);
    add_hash(text, ", \"image_hash\": ", layer->image.hash);
    if (layer->texture.name) {
        add_string(text, ", \"texture\": ", layer->texture.name);
        add_hash(text, ", \"texture_hash\": ", layer->texture.hash);
    }
    if (layer->alpha_texture.name) {
        add_string(text, ", \"alpha_texture\": ", layer->alpha_texture.name);
        add_hash(text, ", \"alpha_texture_hash\": ", layer->alpha_texture.hash);
    }
}

static void add_page(Buffer *text, const Atlas *atlas, const Page *page) {
    buffer_add_text(text, "  {");
    add_layer(text, &page->layers[0]);
    buffer_format(text, ", \"width\": %d, \"height\": %d", page->size.width, page->size.height);
    for (size_t i = 0; i < atlas->secondary_count; i++) {
        add_string(text, i ? ", " : ", \"secondary\": {", atlas->secondary_names[i]);
        buffer_add_text(text, ": {");
        add_layer(text, &page->layers[i + 1]);
        buffer_add_text(text, "}");
    }
    buffer_add_text(text, atlas->secondary_count ? "}}" : "}");
}

void manifest_add_settings(const AtlasSettings *atlas, Buffer *text) {
    Settings settings = {.atlas = *atlas};
    const char *key;
    for (size_t i = 0; (key = settings_atlas_key(i)); i++) {
        buffer_format(text, "%s\"%s\": ", i ? ", " : "{", key);
        settings_add_json(&settings, key, text);
    }
    buffer_add_text(text, "}");
}

static void add_head(Buffer *text, const Atlas *atlas) {
    add_number(text, "{\"version\": ", MANIFEST_VERSION);
    add_string(text, ", \"name\": ", atlas->name);
    if (*atlas->variant) {
        add_string(text, ", \"variant\": ", atlas->variant);
        add_number(text, ", \"resolution\": ", atlas->resolution);
    }
    buffer_add_text(text, ",\n \"settings\": ");
    manifest_add_settings(&atlas->settings, text);
    buffer_format(text, ",\n \"layout\": {\"turns\": %u, \"whole_animations\": %s", atlas->turns,
                  atlas->whole_animations ? "true" : "false");
    add_number(text, ", \"fresh_fill\": ", atlas->fresh_fill);
    add_hash(text, ", \"checksum\": ", manifest_checksum(atlas));
    buffer_add_text(text, "},\n \"pages\": [");
    for (size_t i = 0; i < atlas->page_count; i++) {
        buffer_add_text(text, i ? ",\n" : "\n");
        add_page(text, atlas, &atlas->pages[i]);
    }
    buffer_add_text(text, "],\n \"files\": [");
    for (size_t i = 0; i < atlas->export_count; i++) {
        add_string(text, i ? ",\n  {\"file\": " : "\n  {\"file\": ", atlas->exports[i].name);
        add_hash(text, ", \"file_hash\": ", atlas->exports[i].hash);
        buffer_add_text(text, "}");
    }
    buffer_add_text(text, "],\n \"sprites\": [");
}

typedef struct {
    const Atlas *atlas;
    Buffer *pieces; // the head, then runs of sprites
} Writing;

static void write_piece(void *context, size_t piece) {
    const Writing *writing = context;
    const Atlas *atlas = writing->atlas;
    Buffer text = {0};
    if (piece == 0)
        add_head(&text, atlas);
    else
        for (size_t i = (piece - 1) * SPRITES_PER_TASK; i < MIN(piece * SPRITES_PER_TASK, atlas->sprite_count); i++) {
            buffer_add_text(&text, i ? ",\n" : "\n");
            add_sprite(&text, &atlas->sprites[i]);
        }
    writing->pieces[piece] = text;
}

void manifest_write(const Atlas *atlas, const Workers *workers, Buffer *text) {
    static const char END[] = "\n ]}\n";
    size_t count = 2 + atlas->sprite_count / SPRITES_PER_TASK, size = sizeof END;
    Writing writing = {atlas, NEW(Buffer, count)};
    workers_run(workers, NULL, count, write_piece, &writing);
    for (size_t i = 0; i < count; i++)
        size += writing.pieces[i].size;
    buffer_reserve(text, size);
    for (size_t i = 0; i < count; i++) {
        buffer_add(text, writing.pieces[i].data, writing.pieces[i].size);
        buffer_free(&writing.pieces[i]);
    }
    buffer_add_text(text, END);
    free(writing.pieces);
}
