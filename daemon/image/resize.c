#include <stb_image_resize.h>

#include "image/image.h"

// The source texel under the centre of texel `at`.
static int nearest(int at, int size, int source_size) {
    return (int)((2 * (int64_t)at + 1) * source_size / (2 * (int64_t)size));
}

static void resize_nearest(const Image *source, Rect area, Image *resized) {
    for (int y = 0; y < resized->size.height; y++) {
        const Texel *from = image_row(source, area.y + nearest(y, resized->size.height, area.height)) + area.x;
        Texel *to = image_row(resized, y);
        for (int x = 0; x < resized->size.width; x++)
            to[x] = from[nearest(x, resized->size.width, area.width)];
    }
}

bool image_resize(const Image *source, Rect area, Size size, ResizeFilter filter, Image *resized, Error *error) {
    if (!image_create(size, resized, error))
        return false;
    if (filter == RESIZE_NEAREST || (size.width == area.width && size.height == area.height)) {
        resize_nearest(source, area, resized);
        return true;
    }
    bool is_data = filter == RESIZE_DATA;
    if (stbir_resize_uint8_generic((const uint8_t *)(image_row(source, area.y) + area.x), area.width, area.height,
                                   source->size.width * 4, (uint8_t *)resized->texels, size.width, size.height, 0, 4,
                                   is_data ? STBIR_ALPHA_CHANNEL_NONE : 3, 0, STBIR_EDGE_CLAMP,
                                   filter == RESIZE_MITCHELL ? STBIR_FILTER_MITCHELL : STBIR_FILTER_TRIANGLE,
                                   is_data ? STBIR_COLORSPACE_LINEAR : STBIR_COLORSPACE_SRGB, NULL))
        return true;
    image_free(resized);
    return FAIL(error, ERROR_LIMIT, NULL, "not enough memory to resize the image");
}
