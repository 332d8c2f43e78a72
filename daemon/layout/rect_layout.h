#pragma once
// layout_pack and layout_patch for boxes: masks and meshes are not looked at.

#include "layout/layout.h"

bool rect_layout_pack(const LayoutItem *items, size_t count, const LayoutSettings *settings, const Workers *workers,
                      Layout *layout, Error *error);
bool rect_layout_patch(const EarlierLayout *earlier, const LayoutItem *items, size_t count,
                       const LayoutSettings *settings, const Workers *workers, Layout *layout, Error *error);
