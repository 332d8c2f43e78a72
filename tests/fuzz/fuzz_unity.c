// Unity's files. The input stands in turn for each kind of them, in a project whose other files are sound.

#include "importing.h"
#include "policy/policy.h"

static const char *const FILES[][2] = {
    {"All.spriteatlasv2", "SpriteAtlasAsset: {m_ImporterData: {packables: [{guid: f1}, {guid: a1}]}}"},
    {"All.spriteatlasv2.meta", "{guid: c1, SpriteAtlasImporter: {packingSettings: {padding: 4}}}"},
    {"ProjectSettings/EditorSettings.asset", "EditorSettings: {m_SpritePackerMode: 2}"},
    {"ui.meta", "guid: f1"},
    {"ui/hero.png", NULL},
    {"ui/hero.png.meta", "{guid: a1, TextureImporter: {spriteMode: 1, textureType: 8}}"},
    {"ui/normals.png", NULL},
    {"ui/normals.png.meta", "{guid: b1, TextureImporter: {spriteMode: 0, textureType: 1}}"},
};

static SourceFile unity_file(const char *path, Bytes contents, Arena *arena) {
    SourceFile file = {.path = path, .kind = SOURCE_UNITY};
    Buffer digest = {0};
    Error *error = ARENA_NEW(arena, Error, 1);
    if (!source_digest(path, SOURCE_UNITY, contents, "Android", &digest, error)) {
        require_message(error);
        file.fault = error;
    }
    file.digest = (Bytes){arena_copy(arena, digest.data, digest.size, 1), digest.size};
    buffer_free(&digest);
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const size_t REPLACED[] = {0, 1, 2, 5};
    Arena arena = {0};
    SourceFile files[COUNT_OF(FILES)];
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        const char *path = FILES[i][0], *text = FILES[i][1];
        files[i] = text ? unity_file(path, (Bytes){(const uint8_t *)text, strlen(text)}, &arena) : image_file(path);
    }
    for (size_t i = 0; i < COUNT_OF(REPLACED); i++) {
        SourceFile *replaced = &files[REPLACED[i]], sound = *replaced;
        *replaced = unity_file(sound.path, (Bytes){data, size}, &arena);
        import_and_group(&(Config){0}, files, COUNT_OF(files), &arena);
        *replaced = sound;
    }
    arena_free(&arena);
    return 0;
}
