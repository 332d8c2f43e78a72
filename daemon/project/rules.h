#pragma once
// The rules of atlasd.yaml, laid over drafts. Tags come first, since a tag keeps a Sprite Atlas's settings away.

#include "project/drafts.h"

bool rules_give_tags(const Config *config);
void rules_apply_tags(const Drafts *drafts);     // with exclusions
void rules_apply_settings(const Drafts *drafts); // with secondary textures
