#pragma once
// layout_pack and layout_patch for masks and meshes. Items without a mask take their whole box.

#include "layout/layout.h"

bool mask_layout_pack(const LayoutItem *items, size_t count, const LayoutSettings *settings, const Workers *workers,
                      Layout *layout, Error *error);
bool mask_layout_patch(const EarlierLayout *earlier, const LayoutItem *items, size_t count,
                       const LayoutSettings *settings, const Workers *workers, Layout *layout, Error *error);
