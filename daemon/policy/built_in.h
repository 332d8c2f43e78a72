#pragma once
// Unity's three policies.

#include "policy/policy.h"

enum { MIPMAP_PADDING = 8 }; // Unity's padding power 3

void built_in_group(const Policy *policy, const Project *project, Arena *arena, Grouping *grouping);

// The mode of an importer's sprites under the default policy.
PackMode built_in_default_mode(const Importer *importer);

// Fills in what follows from other settings, and clears what they make meaningless.
void atlas_settings_settle(AtlasSettings *settings, bool padding_is_stated);
