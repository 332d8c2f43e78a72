#include "export/exporter.h"

#include <stdarg.h>
#include <strings.h>

#include "texture/format.h"

Frame sprite_frame(const Sprite *sprite) {
    Rect trim = sprite->trim;
    Turn turn = sprite_turn(sprite);
    Point first = sprite->mesh.vertices[0];
    Point within = turn_point(turn, rect_size(trim), (Point){first.x - (float)trim.x, first.y - (float)trim.y});
    Rect box = {(int32_t)(sprite->uvs[0].x - within.x), (int32_t)(sprite->uvs[0].y - within.y), trim.width,
                trim.height};
    return (Frame){box, turn_swaps_axes(turn)};
}

Buffer *export_file(const Export *export, const char *name) {
    ARRAY_PUSH(*export->files, (ExportedFile){.name = memory_copy(name, strlen(name) + 1, 1)});
    return &export->files->items[export->files->count - 1].contents;
}

const char *export_atlas_file_name(const Export *export, const char *ending) {
    return arena_format(export->arena, "%s%s", export->atlas->stem, ending);
}

const char *export_page_file_name(const Export *export, size_t page, const char *ending) {
    const char *image = export->atlas->pages[page].layers[0].image.name;
    return arena_format(export->arena, "%.*s%s", (int)(strlen(image) - strlen(".png")), image, ending);
}

const PageLayer *export_normal_layer(const Atlas *atlas, size_t page) {
    static const char *const names[] = {"_NormalMap", "_BumpMap", "normal", "normals", "normal_map", "n"};
    for (size_t layer = 0; layer < atlas->secondary_count; layer++)
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (strcasecmp(atlas->secondary_names[layer], names[i]) == 0)
                return &atlas->pages[page].layers[1 + layer];
    return NULL;
}

const char *export_pixel_format(const Atlas *atlas) {
    switch (atlas->settings.format) {
    case FORMAT_RGB24:
        return "RGB888";
    case FORMAT_RGB565:
        return "RGB565";
    case FORMAT_RGBA4444:
        return "RGBA4444";
    default:
        return "RGBA8888";
    }
}

// buffer_add_number is quick only for what is whole and not negative. Offsets and pivots are mostly halves.
static void add_number(Buffer *out, float number) {
    if (number < 0) {
        buffer_add(out, "-", 1);
        number = -number;
    }
    bool half = number < 1e6F && number - (float)(int)number == 0.5F;
    buffer_add_number(out, half ? number - 0.5F : number);
    if (half)
        buffer_add(out, ".5", 2);
}

void export_print(Buffer *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
        buffer_add(out, format, (size_t)(mark - format));
        if (mark[1] == 's')
            buffer_add_text(out, va_arg(values, const char *));
        if (mark[1] == 'd')
            add_number(out, (float)va_arg(values, int));
        if (mark[1] == 'g')
            add_number(out, (float)va_arg(values, double));
    }
    buffer_add_text(out, format);
    va_end(values);
}
