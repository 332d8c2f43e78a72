#pragma once
// Unity's three policies.

#include "policy/policy.h"

enum { MIPMAP_PADDING = 8 }; // Unity's padding power 3

void built_in_group(const Policy *policy, const Project *project, Arena *arena, Grouping *grouping);

// The mode of an importer's sprites under the default policy.
PackMode built_in_default_mode(const Importer *importer);

// A group's settings with those that were cleared as meaningless taken from its members again.
AtlasSettings group_unsettled(const Project *project, const Group *group);
// Lays `layer` over those, fills in what follows from the result, and clears what that makes meaningless.
AtlasSettings group_settled(const Project *project, const Group *group, const Settings *layer, bool keeps_padding);
