#include "layout/layout.h"

#include "layout/pieces.h"
#include "layout/rect_layout.h"

bool layout_pack(const LayoutItem *items, size_t count, const LayoutSettings *settings, const Workers *workers,
                 Layout *layout, Error *error) {
    LayoutSettings whole = settings_in_whole_blocks(items, count, settings);
    return rect_layout_pack(items, count, &whole, workers, layout, error);
}

bool layout_patch(const EarlierLayout *earlier, const LayoutItem *items, size_t count, const LayoutSettings *settings,
                  const Workers *workers, Layout *layout, Error *error) {
    LayoutSettings whole = settings_in_whole_blocks(items, count, settings);
    return rect_layout_patch(earlier, items, count, &whole, workers, layout, error);
}

void layout_free(Layout *layout) {
    free(layout->placements);
    free(layout->pages);
    *layout = (Layout){0};
}
