#pragma once
// What Unity's files say, for one target. They are read once, kept as digests, and unpacked at every import.

#include "project/import.h"
#include "texture/format.h"

typedef enum {
    UNITY_FOREIGN,         // a .meta of some other program
    UNITY_OTHER,           // the .meta of a folder, or of an asset that is no texture
    UNITY_TEXTURE,         // the .meta of a texture
    UNITY_ATLAS,           // a Sprite Atlas, or the .meta that has its settings
    UNITY_EDITOR_SETTINGS, // ProjectSettings/EditorSettings.asset
    UNITY_PLAYER_SETTINGS, // ProjectSettings/ProjectSettings.asset
    UNITY_BINARY,          // an asset that is not serialised as text
} UnityKind;

typedef enum { COMPRESSION_NONE, COMPRESSION_NORMAL, COMPRESSION_HIGH, COMPRESSION_LOW } UnityCompression;

// TextureCompressionFormat: what the project's automatic formats are drawn from on one platform.
typedef enum { FAMILY_UNSET, FAMILY_ETC, FAMILY_ETC2, FAMILY_ASTC, FAMILY_PVRTC, FAMILY_DXT, FAMILY_BPTC } UnityFamily;

enum { FORMAT_BC1_CRUNCHED = 28, FORMAT_BC3_CRUNCHED, FORMAT_ETC1_CRUNCHED = 64, FORMAT_ETC2_RGBA_CRUNCHED };

// A format as the importer states it, which may be one of the automatic ones.
typedef struct {
    int32_t number;      // a TextureImporterFormat
    int32_t compression; // a UnityCompression
    int32_t crunched, alpha_split;
} UnityFormat;

typedef struct {
    const char *name, *guid;
} UnitySecondary;

// The part of a UnityFile that is plain numbers. It has no padding, so it can be stored as bytes.
typedef struct {
    Settings settings; // what the file states, apart from the format; and bleed, unstated
    UnityFormat format;
    int32_t kind; // a UnityKind
    int32_t is_sprite, is_sheet, is_variant, has_settings;
    int32_t flaw_line;
    int32_t packing; // a PackingMode
    int32_t padding; // the project's
    int32_t family;  // a UnityFamily
} UnityValues;

typedef struct {
    UnityValues values;
    const char *guid, *tag, *policy; // "" for none
    const char *flaw; // a bad value of a texture without a tag: a fault only if something else gives it one; or ""
    // A sheet's sprites, with rects from the bottom left; or one, for a single sprite with an outline.
    ImportedSprite *sprites;
    UnitySecondary *secondaries;
    const char **packables; // guids
    uint32_t sprite_count, secondary_count, packable_count;
} UnityFile;

#define UNITY_EDITOR_SETTINGS_PATH "ProjectSettings/EditorSettings.asset"
#define UNITY_PLAYER_SETTINGS_PATH "ProjectSettings/ProjectSettings.asset"

bool unity_is_atlas_path(const char *path);

// Errors have a line but no path.
bool unity_file_parse(const char *path, Bytes contents, const char *target, Arena *arena, UnityFile *file,
                      Error *error);

void unity_file_to_digest(const UnityFile *file, Buffer *digest);
bool unity_file_from_digest(Bytes digest, Arena *arena, UnityFile *file); // its texts point into the digest

// Whether two names, such as "iPhone" and "ios", are one platform's.
bool unity_same_platform(const char *a, const char *b);
const char *unity_nearest_platform(const char *name);
UnityFamily unity_default_family(const char *target);
TextureFormat unity_resolve_format(UnityFormat format, UnityFamily family, bool has_alpha);
