// Which files are sources, and their digests.

#include "base/text.h"
#include "project/drafts.h"

static const char *const IMAGE_EXTENSIONS[] = {".png", ".psd", ".jpg", ".jpeg", ".tga", ".bmp", NULL};

// A folder's .meta can matter and a folder can have any name, so only the commonest other assets can be ruled out.
static const char *const UNREAD_METAS[] = {
    ".cs.meta",  ".prefab.meta", ".mat.meta",    ".asset.meta", ".anim.meta", ".controller.meta", ".unity.meta",
    ".fbx.meta", ".obj.meta",    ".shader.meta", ".wav.meta",   ".ogg.meta",  ".mp3.meta",        ".ttf.meta",
    ".dll.meta", ".txt.meta",    ".json.meta",   ".md.meta",    NULL};

static bool has_any_extension(const char *path, const char *const *extensions) {
    while (*extensions && !text_has_extension(path, *extensions))
        extensions++;
    return *extensions != NULL;
}

static bool is_under(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

static bool holds_assets(const char *path) {
    return is_under(path, "Assets") || is_under(path, "Packages");
}

SourceKind source_kind(const char *path, bool unity_project) {
    if (text_equal(path, UNITY_EDITOR_SETTINGS_PATH) || text_equal(path, UNITY_PLAYER_SETTINGS_PATH))
        return SOURCE_UNITY;
    if (text_file_name(path)[0] == '.' || (unity_project && !holds_assets(path)))
        return SOURCE_IGNORED;
    if (has_any_extension(path, IMAGE_EXTENSIONS))
        return SOURCE_IMAGE;
    if (unity_is_atlas_path(path) || (text_ends_with(path, ".meta") && !has_any_extension(path, UNREAD_METAS)))
        return SOURCE_UNITY;
    return SOURCE_IGNORED;
}

bool source_folder_is_scanned(const char *path, bool unity_project) {
    const char *name = text_file_name(path);
    if (name[0] == '.' || text_equal(name, "node_modules") || text_equal(name, "__MACOSX"))
        return false;
    if (!unity_project || !path[0])
        return true;
    return text_equal(path, "ProjectSettings") || (holds_assets(path) && !text_ends_with(name, "~"));
}

static bool digest_image(Bytes contents, Buffer *digest, Error *error) {
    ImageInfo info;
    if (!image_probe(contents, &info, error))
        return false;
    BUFFER_ADD_VALUE(digest, info);
    return true;
}

static bool digest_unity_file(const char *path, Bytes contents, const char *target, Buffer *digest, Error *error) {
    Arena arena = {0};
    UnityFile file;
    bool parsed = unity_file_parse(path, contents, target, &arena, &file, error);
    if (parsed)
        unity_file_to_digest(&file, digest);
    arena_free(&arena);
    return parsed;
}

bool source_digest(const char *path, SourceKind kind, Bytes contents, const char *target, Buffer *digest,
                   Error *error) {
    bool digested = kind == SOURCE_IMAGE ? digest_image(contents, digest, error)
                                         : digest_unity_file(path, contents, target, digest, error);
    if (!digested)
        error_set_path(error, path);
    return digested;
}
