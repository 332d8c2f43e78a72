#include "build/leftovers.h"

#include "base/text.h"
#include "build/last_pack.h"
#include "build/record.h"

static int compare_with_path(const void *path, const void *importer) {
    return strcmp(path, ((const Importer *)importer)->file->path);
}

// Two projects may share an output folder, and neither must delete the other's atlases.
static void inspect(Pack *pack, const Project *project, const Shelved *shelved, Leftover *leftover) {
    Record record;
    leftover->atlas_name = arena_text(&pack->arena, shelved->atlas.name);
    leftover->ours = record_load(pack->builder->cache, shelved->path, &pack->arena, &record) ||
                     path_within(pack->builder->project, shelved->path);
    record_free(&record);
    for (size_t i = 0; i < shelved->atlas.sprite_count && !leftover->fault; i++) {
        const Importer *importer = project->importer_count
                                       ? bsearch(shelved->atlas.sprites[i].source, project->importers,
                                                 project->importer_count, sizeof(Importer), compare_with_path)
                                       : NULL;
        leftover->ours |= importer != NULL;
        leftover->fault = importer ? importer->fault : NULL;
    }
}

Leftovers leftovers_find(Pack *pack, const Project *project, Plans plans) {
    HashIndex planned = hash_index_create(plans.count, &pack->arena);
    for (size_t i = 0; i < plans.count; i++)
        hash_index_put(&planned, hash_more_text((Hash){0}, plans.items[i].manifest_name), 0);
    bool any_fault = false;
    for (size_t i = 0; i < project->importer_count; i++)
        any_fault |= project->importers[i].fault != NULL;

    Names manifests = output_manifests(pack);
    Leftovers leftovers = {pack, ARENA_NEW(&pack->arena, Leftover, manifests.count), 0};
    for (size_t i = 0; i < manifests.count; i++) {
        Leftover leftover = {.manifest_name = manifests.items[i],
                             .planned = hash_index_get(&planned, hash_more_text((Hash){0}, manifests.items[i])) >= 0};
        Error error;
        Shelved *shelved =
            any_fault || !leftover.planned
                ? shelf_get(pack->builder->shelf, output_path(pack, leftover.manifest_name, &pack->arena), &error)
                : NULL;
        if (shelved) {
            inspect(pack, project, shelved, &leftover);
            leftovers.items[leftovers.count++] = leftover;
        }
        shelved_release(shelved);
    }
    free(manifests.items);
    return leftovers;
}

const Error *leftovers_fault(const Leftovers *leftovers, const char *manifest_name) {
    for (size_t i = 0; i < leftovers->count; i++)
        if (text_equal(leftovers->items[i].manifest_name, manifest_name))
            return leftovers->items[i].fault;
    return NULL;
}

static void remove_stale(Pack *pack, const Leftover *leftover) {
    const char *path = output_path(pack, leftover->manifest_name, &pack->arena);
    if (!leftover->ours) {
        NOTE(&pack->warnings, ERROR_STALE, path,
             "holds none of this project's images, so it is left alone; delete it if nothing needs it");
        return;
    }
    if (pack->request.check) {
        NOTE(&pack->errors, ERROR_STALE, path, "is of an atlas that the project no longer has; run atlasctl pack");
        return;
    }
    Error error;
    Shelved *shelved = shelf_get(pack->builder->shelf, path, &error);
    if (shelved)
        output_remove_atlas(pack, shelved);
    shelved_release(shelved);
    record_forget(pack->builder->cache, path);
}

void leftovers_remove(const Leftovers *leftovers, json_t *atlases) {
    // Their sprites may have gone to an atlas that failed, and must not vanish from the output.
    bool all_went_well = !leftovers->pack->errors.count || leftovers->pack->request.check;
    for (const Leftover *leftover = leftovers->items; leftover < leftovers->items + leftovers->count; leftover++) {
        if (!leftover->planned && leftover->fault)
            json_array_append_new(
                atlases, last_pack_failed_entry(leftover->atlas_name, leftover->manifest_name, leftover->fault));
        else if (!leftover->planned && all_went_well)
            remove_stale(leftovers->pack, leftover);
    }
}
