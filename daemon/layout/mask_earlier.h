#pragma once
// A page of an earlier layout. Drawing all its meshes is slow and most pages have no room, so a coarse sketch is asked
// first, and the page is drawn only when that cannot rule an item out.

#include "layout/mask_sheet.h"

// All zero but for the sheet's size and the obstacles, until it is used.
typedef struct {
    Sheet sheet;
    ARRAY(const Obstacle *) obstacles;
    MaskPage sketch;
} EarlierPage;

// What a sketch is searched for.
Poses poses_sketched(const Poses *poses, int padding);

// False only where the item has no place on the page, as it is or, with `may_grow`, at its largest.
bool earlier_page_may_hold(EarlierPage *page, const Poses *sketched, bool may_grow, const LayoutSettings *settings);
Sheet *earlier_page_drawn(EarlierPage *page, const LayoutSettings *settings);
void earlier_page_free(EarlierPage *page);
