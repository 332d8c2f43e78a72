#include "build/builder.h"

#include "build/cache_methods.h"
#include "build/pack.h"
#include "build/queries.h"
#include "build/supplied_shapes.h"
#include "build/uv_methods.h"

static const Method METHODS[] = {
    {"pack", METHOD_JOB, pack_method},
    {"repack", METHOD_JOB, repack_method},
    {"layout", METHOD_JOB, supplied_shapes_method},
    {"atlases", METHOD_QUERY, query_atlases},
    {"sprites", METHOD_QUERY, query_sprites},
    {"outline", METHOD_QUERY, query_outline},
    {"sprite_at", METHOD_QUERY, query_sprite_at},
    {"policies", METHOD_QUERY, query_policies},
    {"cache.ls", METHOD_QUERY, cache_method_ls},
    {"cache.show", METHOD_QUERY, cache_method_show},
    {"cache.stats", METHOD_QUERY, cache_method_stats},
    {"cache.verify", METHOD_JOB, cache_method_verify},
    {"cache.gc", METHOD_JOB, cache_method_gc},
    {"cache.clear", METHOD_JOB, cache_method_clear},
    {"uv.pack", METHOD_JOB, uv_method_pack},
    {"uv.measure", METHOD_JOB, uv_method_measure},
    {0},
};

const Method *builder_methods(void) {
    return METHODS;
}

Builder *builder_create(const char *project, const char *cache_folder) {
    Builder *builder = NEW(Builder, 1);
    builder->project = path_resolve("", project, &builder->arena);
    builder->cache_folder = path_resolve("", cache_folder, &builder->arena);
    builder->cache = cache_create(builder->cache_folder);
    builder->shelf = shelf_create();
    return builder;
}

void builder_destroy(Builder *builder) {
    shelf_destroy(builder->shelf);
    cache_destroy(builder->cache);
    arena_free(&builder->arena);
    free(builder);
}

void builder_rest(Builder *builder) {
    cache_rest(builder->cache);
}
