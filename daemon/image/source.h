#pragma once
// The readers behind image_probe and image_decode. Each fills `info`, and `image` too unless that is NULL.

#include "image/image.h"

bool source_read_png(Bytes file, ImageInfo *info, Image *image, Error *error);
bool source_read_other(Bytes file, ImageInfo *info, Image *image, Error *error); // PSD, JPEG, TGA and BMP

bool source_starts_with(Bytes file, const char *signature);
bool source_check_size(int64_t width, int64_t height, Error *error); // against the limits of image.h
