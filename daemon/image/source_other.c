// PSD, JPEG, TGA and BMP sources, through stb_image.

#include <stb_image.h>

#include "image/source.h"

bool source_read_other(Bytes file, ImageInfo *info, Image *image, Error *error) {
    int width, height, channels;
    if (!stbi_info_from_memory(file.data, (int)file.size, &width, &height, &channels))
        return FAIL(error, ERROR_BAD_IMAGE, NULL, "not a PNG, PSD, JPEG, TGA or BMP image; export it as PNG");
    if (!source_check_size(width, llabs(height), error))
        return false;
    *info = (ImageInfo){{width, abs(height)}, channels % 2 == 0};
    if (!image)
        return true;
    *image = (Image){info->size, (Texel *)stbi_load_from_memory(file.data, (int)file.size, &width, &height, NULL, 4)};
    return image->texels || FAIL(error, ERROR_BAD_IMAGE, NULL, "damaged image (%s)", stbi_failure_reason());
}
