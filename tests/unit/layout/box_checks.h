#pragma once
// Random sets of boxes, and the rules that every layout of boxes must obey.

#include "layout/layout.h"

enum { ALGORITHM_COUNT = ALGORITHM_QUAD + 1, MOST_RANDOM_BOXES = 40 };

LayoutSettings boxes_random_settings(uint64_t *seed);
// Each box and each group fits a page. Returns the count.
size_t boxes_random(uint64_t *seed, const LayoutSettings *settings, LayoutItem items[MOST_RANDOM_BOXES]);
Rect boxes_placed(const LayoutItem *item, Placement placement);
// `earlier` is NULL for a fresh layout.
void boxes_check(const EarlierLayout *earlier, const LayoutItem *items, size_t count, const LayoutSettings *settings,
                 const Layout *layout);
void boxes_check_equal(const Layout *a, const Layout *b, size_t count);
