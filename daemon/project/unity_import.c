#include "project/unity_import.h"

#include "base/text.h"

enum { META_SUFFIX_BYTES = sizeof ".meta" - 1 };

// Entries that have a guid, sorted by it.
typedef struct {
    const UnityEntry **entries;
    size_t count;
    const Error *hidden;        // the fault of a .meta whose guid is therefore missing, or NULL
    const Error *hidden_folder; // likewise, of one that is not an image's
} Guids;

static const char *asset_path(const Drafts *drafts, const UnityEntry *meta) {
    const char *path = meta->source->path;
    return arena_format(drafts->arena, "%.*s", (int)(strlen(path) - META_SUFFIX_BYTES), path);
}

// The image that `path` is the .meta of, or drafts->count. It is among the last of the `before` that sort before it.
static size_t find_image(const Drafts *drafts, const char *path, size_t before) {
    if (!text_ends_with(path, ".meta"))
        return drafts->count;
    size_t length = strlen(path) - META_SUFFIX_BYTES;
    while (before-- && strncmp(drafts->importers[before].file->path, path, length) == 0)
        if (!drafts->importers[before].file->path[length])
            return before;
    return drafts->count;
}

static void take_project_settings(const Drafts *drafts, const UnityEntry *entry, UnityProject *unity) {
    const UnityValues *values = &entry->file.values;
    if (values->kind == UNITY_EDITOR_SETTINGS) {
        unity->packing = (PackingMode)values->packing;
        unity->padding = values->padding;
    } else if (values->kind == UNITY_PLAYER_SETTINGS) {
        unity->policy = entry->file.policy[0] ? entry->file.policy : NULL;
        unity->family = values->family ? (UnityFamily)values->family : unity->family;
    } else if (values->kind == UNITY_BINARY) {
        NOTE(drafts->warnings, ERROR_BAD_METADATA, entry->source->path,
             "this asset is binary, so %s; in Unity, set Edit > Project Settings > Editor > Asset Serialization to "
             "Force Text",
             unity_is_atlas_path(entry->source->path) ? "its atlas is not packed"
                                                      : "its packing settings are not used");
    }
}

bool unity_project_load(const Drafts *drafts, UnityProject *unity, Error *error) {
    const ImportRequest *request = drafts->request;
    *unity = (UnityProject){.entries = ARENA_NEW(drafts->arena, UnityEntry, request->file_count - drafts->count),
                            .family = unity_default_family(request->target)};
    for (size_t i = 0, images = 0; i < request->file_count; i++) {
        const SourceFile *source = &request->files[i];
        images += source->kind == SOURCE_IMAGE;
        if (source->kind != SOURCE_UNITY)
            continue;
        UnityEntry *entry = &unity->entries[unity->count++];
        entry->source = source;
        entry->image = find_image(drafts, source->path, images);
        if (source->fault && (!text_ends_with(source->path, ".meta") || text_ends_with(source->path, "atlasv2.meta"))) {
            *error = *source->fault;
            return false;
        }
        if (!source->fault && !unity_file_from_digest(source->digest, drafts->arena, &entry->file))
            return FAIL(error, ERROR_CACHE, source->path, "its cache entry is damaged; run atlasctl cache clear");
        take_project_settings(drafts, entry, unity);
        UnityKind kind = (UnityKind)entry->file.values.kind;
        unity->has_importers |=
            kind == UNITY_TEXTURE || kind == UNITY_ATLAS || (source->fault && entry->image < drafts->count);
    }
    const char *nearest = unity_nearest_platform(request->target);
    if (unity->has_importers && !unity_same_platform(request->target, nearest))
        NOTE(drafts->warnings, ERROR_BAD_SETTINGS, NULL,
             "the target \"%s\" is not a platform that atlasd knows, so automatic formats are 16-bit; did you mean "
             "\"%s\"?",
             request->target, nearest);
    return true;
}

static void warn_unreadable(const Drafts *drafts, const UnityEntry *meta) {
    const char *path = asset_path(drafts, meta);
    if (source_kind(path, false) != SOURCE_IMAGE) // else it is a .meta that a deleted image left behind
        NOTE(drafts->warnings, ERROR_UNSUPPORTED, path,
             "this sprite is left out: only PNG, PSD, JPEG, TGA and BMP files can be read; save it as one of them");
}

static void apply_meta(const Drafts *drafts, const UnityEntry *entry, uint64_t bleed_bit) {
    Importer *importer = &drafts->importers[entry->image];
    Draft *draft = &drafts->drafts[entry->image];
    const UnityFile *meta = &entry->file;
    if (entry->source->fault) {
        importer->fault = entry->source->fault;
        draft->meta_is_broken = true;
    } else if (meta->values.kind != UNITY_FOREIGN) {
        if (meta->flaw[0]) {
            Error flaw;
            error_set(&flaw, ERROR_BAD_METADATA, entry->source->path, meta->values.flaw_line, "%s", meta->flaw);
            drafts_fault(drafts, importer, &flaw);
        }
        draft->meta = meta;
        draft->is_sprite = meta->values.is_sprite;
        importer->tag = meta->tag[0] ? meta->tag : importer->tag;
        settings_overlay(&importer->settings, &meta->values.settings);
        if (!(importer->settings.stated & bleed_bit)) // left unstated, so that it does not split an atlas
            importer->settings.atlas.bleed = meta->values.settings.atlas.bleed;
    }
}

static int compare_guids(const void *a, const void *b) {
    const UnityEntry *first = *(const UnityEntry *const *)a, *second = *(const UnityEntry *const *)b;
    int order = strcasecmp(first->file.guid, second->file.guid);
    return order ? order : strcmp(first->source->path, second->source->path);
}

static Guids index_guids(const Drafts *drafts, const UnityProject *unity) {
    Guids guids = {.entries = NEW(const UnityEntry *, unity->count)};
    for (const UnityEntry *entry = unity->entries; entry < unity->entries + unity->count; entry++) {
        if (entry->source->fault)
            *(entry->image < drafts->count ? &guids.hidden : &guids.hidden_folder) = entry->source->fault;
        else if (entry->file.guid[0])
            guids.entries[guids.count++] = entry;
    }
    sort_items(guids.entries, guids.count, sizeof(const UnityEntry *), compare_guids);
    return guids;
}

// Of files copied with their guid, the first by path.
static const UnityEntry *find_guid(const Guids *guids, const char *guid) {
    size_t low = 0, high = guids->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcasecmp(guids->entries[middle]->file.guid, guid) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < guids->count && strcasecmp(guids->entries[low]->file.guid, guid) == 0 ? guids->entries[low] : NULL;
}

static void link_secondaries(const Drafts *drafts, const Guids *guids, size_t owner) {
    const UnityFile *meta = drafts->drafts[owner].meta;
    for (uint32_t i = 0; meta && i < meta->secondary_count; i++) {
        const UnityEntry *entry = find_guid(guids, meta->secondaries[i].guid);
        size_t index = entry ? entry->image : drafts->count;
        if (index < drafts->count) {
            drafts_add_secondary(drafts, owner, meta->secondaries[i].name, index);
            drafts->drafts[index].is_secondary |= index != owner && !entry->file.tag[0];
        } else if (guids->hidden) {
            drafts_fault(drafts, &drafts->importers[owner], guids->hidden);
        } else {
            NOTE(drafts->warnings, ERROR_NOT_FOUND, drafts->importers[owner].file->path,
                 "its secondary texture %s (guid %s) is not a readable image of the project, and is left out",
                 meta->secondaries[i].name, meta->secondaries[i].guid);
        }
    }
}

static void join_atlas(const Drafts *drafts, SpriteAtlas *atlas, size_t index) {
    Draft *draft = &drafts->drafts[index];
    if (!draft->is_sprite || (draft->meta && draft->meta->tag[0]) || draft->atlas == atlas)
        return;
    if (draft->atlas) {
        NOTE(drafts->warnings, ERROR_BAD_METADATA, atlas->path,
             "it shares textures with %s, which keeps them; list each texture in one Sprite Atlas", draft->atlas->path);
        return;
    }
    draft->atlas = atlas;
    drafts->importers[index].tag = atlas->name;
}

static void join_packable(const Drafts *drafts, SpriteAtlas *atlas, const UnityEntry *meta) {
    size_t index = meta->image;
    if (index < drafts->count) {
        join_atlas(drafts, atlas, index);
        return;
    }
    if (meta->file.values.is_sprite)
        warn_unreadable(drafts, meta);
    const char *folder = arena_format(drafts->arena, "%s/", asset_path(drafts, meta));
    index = drafts_lower_bound(drafts, folder, strlen(folder));
    for (; index < drafts->count && text_starts_with(drafts->importers[index].file->path, folder); index++)
        join_atlas(drafts, atlas, index);
}

// A version 2 atlas keeps its settings in its .meta, which sorts soon after it.
static const UnityValues *atlas_values(const UnityProject *unity, const UnityEntry *atlas) {
    const char *path = atlas->source->path;
    for (const UnityEntry *entry = atlas + 1; entry < unity->entries + unity->count; entry++) {
        if (!text_starts_with(entry->source->path, path))
            break;
        if (text_equal(entry->source->path + strlen(path), ".meta") && entry->file.values.has_settings)
            return &entry->file.values;
    }
    return &atlas->file.values;
}

static bool fill_atlas(const Drafts *drafts, const UnityProject *unity, const Guids *guids, const UnityEntry *entry,
                       Error *error) {
    const char *path = entry->source->path, *name = text_file_name(path);
    if (entry->file.values.is_variant) {
        NOTE(drafts->warnings, ERROR_UNSUPPORTED, path,
             "a variant atlas is not packed; for smaller copies of every atlas, set scales in " CONFIG_FILE_NAME);
        return true;
    }
    SpriteAtlas *atlas = ARENA_NEW(drafts->arena, SpriteAtlas, 1);
    *atlas = (SpriteAtlas){.path = path,
                           .name = arena_format(drafts->arena, "%.*s", (int)path_stem_length(name), name),
                           .values = atlas_values(unity, entry)};
    for (uint32_t i = 0; i < entry->file.packable_count; i++) {
        const UnityEntry *meta = find_guid(guids, entry->file.packables[i]);
        if (meta) {
            join_packable(drafts, atlas, meta);
        } else if (guids->hidden_folder) {
            *error = *guids->hidden_folder;
            return false;
        } else if (!guids->hidden) {
            NOTE(drafts->warnings, ERROR_NOT_FOUND, path,
                 "it lists the guid %s, which is no texture or folder of the project", entry->file.packables[i]);
        }
    }
    return true;
}

static bool follow_guids(const Drafts *drafts, const UnityProject *unity, Error *error) {
    Guids guids = index_guids(drafts, unity);
    bool followed = true;
    for (const UnityEntry *entry = unity->entries; followed && entry < unity->entries + unity->count; entry++)
        if (entry->file.values.kind == UNITY_ATLAS && unity_is_atlas_path(entry->source->path))
            followed = fill_atlas(drafts, unity, &guids, entry, error);
    for (size_t i = 0; i < drafts->count; i++)
        link_secondaries(drafts, &guids, i);
    free(guids.entries);
    return followed;
}

bool unity_apply_importers(const Drafts *drafts, const UnityProject *unity, Error *error) {
    uint64_t bleed_bit = settings_bit("bleed");
    bool has_references = false;
    for (const UnityEntry *entry = unity->entries; entry < unity->entries + unity->count; entry++) {
        if (entry->image < drafts->count)
            apply_meta(drafts, entry, bleed_bit);
        else if (entry->file.values.is_sprite && entry->file.tag[0])
            warn_unreadable(drafts, entry);
        has_references |= entry->file.values.kind == UNITY_ATLAS || entry->file.secondary_count;
    }
    return !has_references || follow_guids(drafts, unity, error);
}

void unity_apply_atlas_settings(const Drafts *drafts) {
    for (size_t i = 0; i < drafts->count; i++) {
        if (!drafts->drafts[i].atlas)
            continue;
        Settings *settings = &drafts->importers[i].settings;
        settings_overlay(settings, &drafts->drafts[i].atlas->values->settings);
        if (settings->image.mesh_type != MESH_TIGHT)
            settings->image.mode = MODE_RECT;
    }
}

static bool has_alpha(const Importer *importer) {
    AlphaSource source = (AlphaSource)importer->settings.image.alpha_source;
    return source == ALPHA_FROM_GREY || (source == ALPHA_FROM_FILE && importer->info.has_alpha);
}

void unity_resolve_formats(const Drafts *drafts, const UnityProject *unity) {
    uint64_t format_bit = settings_bit("format");
    for (size_t i = 0; i < drafts->count; i++)
        if (drafts->drafts[i].atlas && drafts_is_packed(drafts, i))
            drafts->drafts[i].atlas->has_alpha |= has_alpha(&drafts->importers[i]);
    for (size_t i = 0; i < drafts->count; i++) {
        const Draft *draft = &drafts->drafts[i];
        Importer *importer = &drafts->importers[i];
        if (draft->ruled & format_bit || !(draft->atlas || draft->meta))
            continue;
        importer->settings.atlas.format =
            draft->atlas ? unity_resolve_format(draft->atlas->values->format, unity->family, draft->atlas->has_alpha)
                         : unity_resolve_format(draft->meta->values.format, unity->family, has_alpha(importer));
        importer->settings.stated |= format_bit;
    }
}
