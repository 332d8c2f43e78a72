#include "image/resample.h"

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

bool image_resize(const Image *source, Rect area, Size size, ResizeFilter filter, bool srgb, Image *resized,
                  Error *error) {
    if (filter != RESIZE_NEAREST && (size.width != area.width || size.height != area.height)) {
        Resampling how = {.kernel = filter == RESIZE_MITCHELL ? KERNEL_MITCHELL : KERNEL_TRIANGLE,
                          .srgb = srgb && filter != RESIZE_DATA,
                          .by_alpha = filter != RESIZE_DATA};
        return image_resample(source, area, size, how, resized, error);
    }
    if (!image_create(size, resized, error))
        return false;
    resize_nearest(source, area, resized);
    return true;
}
