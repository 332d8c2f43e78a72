#include "layout/layout.h"

#include "layout/mask_layout.h"
#include "layout/pieces.h"
#include "layout/rect_layout.h"

static bool has_mask(const LayoutItem *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (items[i].mask)
            return true;
    return false;
}

static bool has_mesh(const EarlierLayout *earlier) {
    for (size_t i = 0; i < earlier->obstacle_count; i++)
        if (earlier->obstacles[i].mesh)
            return true;
    return false;
}

bool layout_pack(const LayoutItem *items, size_t count, const LayoutSettings *settings, const Workers *workers,
                 Layout *layout, Error *error) {
    LayoutSettings whole = settings_in_whole_blocks(items, count, settings);
    if (has_mask(items, count))
        return mask_layout_pack(items, count, &whole, workers, layout, error);
    return rect_layout_pack(items, count, &whole, workers, layout, error);
}

bool layout_patch(const EarlierLayout *earlier, const LayoutItem *items, size_t count, const LayoutSettings *settings,
                  const Workers *workers, Layout *layout, Error *error) {
    LayoutSettings whole = settings_in_whole_blocks(items, count, settings);
    if (has_mask(items, count) || has_mesh(earlier))
        return mask_layout_patch(earlier, items, count, &whole, workers, layout, error);
    return rect_layout_patch(earlier, items, count, &whole, workers, layout, error);
}

void layout_free(Layout *layout) {
    free(layout->placements);
    free(layout->pages);
    *layout = (Layout){0};
}
