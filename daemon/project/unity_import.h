#pragma once
// Unity's files, laid over drafts in the steps that project_import runs between its own.

#include "project/drafts.h"

// A Unity file with its digest unpacked.
typedef struct {
    const SourceFile *source;
    size_t image;   // the draft that it is the .meta of, or the count of drafts
    UnityFile file; // all zero where the source has a fault
} UnityEntry;

typedef struct {
    UnityEntry *entries; // sorted by path
    size_t count;
    bool has_importers; // any texture importer or Sprite Atlas, sound or not
    PackingMode packing;
    int32_t padding; // 0 where the project has none
    UnityFamily family;
    const char *policy;
} UnityProject;

// Fails on a broken settings file or Sprite Atlas.
bool unity_project_load(const Drafts *drafts, UnityProject *unity, Error *error);
// Each image's .meta, then the tags that Sprite Atlases give and the secondary textures.
bool unity_apply_importers(const Drafts *drafts, const UnityProject *unity, Error *error);
void unity_apply_atlas_settings(const Drafts *drafts);
void unity_resolve_formats(const Drafts *drafts, const UnityProject *unity);
