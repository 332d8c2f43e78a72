// Unity's platforms, and the texture format that each makes of "Automatic".

#include "base/text.h"
#include "project/unity.h"

enum { AUTOMATIC_16_BIT = -2, AUTOMATIC_TRUECOLOR = -3, AUTOMATIC_CRUNCHED = -5 };
enum { PVRTC_RGB2 = 30, PVRTC_RGBA2, PVRTC_RGB4, PVRTC_RGBA4 };

static const char *const PLATFORMS[] = {"Standalone",
                                        "iOS",
                                        "Android",
                                        "WebGL",
                                        "tvOS",
                                        "Windows Store Apps",
                                        "Server",
                                        "Switch",
                                        "PS4",
                                        "PS5",
                                        "PSP2",
                                        "XboxOne",
                                        "WiiU",
                                        "Tizen",
                                        "Samsung TV",
                                        "GameCoreXboxOne",
                                        "GameCoreScarlett",
                                        "VisionOS",
                                        NULL};

// Importer files, project settings, the BuildTarget enumeration and the editor's -buildTarget each have their own
// names.
static const char *usual_name(const char *name) {
    static const char *const ALIASES[][2] = {{"iPhone", "iOS"},
                                             {"Nintendo Switch", "Switch"},
                                             {"WSAPlayer", "Windows Store Apps"},
                                             {"Windows", "Standalone"},
                                             {"macOS", "Standalone"},
                                             {"Linux", "Standalone"},
                                             {"Win", "Standalone"},
                                             {"Win64", "Standalone"},
                                             {"OSXUniversal", "Standalone"},
                                             {"Linux64", "Standalone"},
                                             {"WindowsStoreApps", "Windows Store Apps"}};
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        if (strcasecmp(name, ALIASES[i][0]) == 0)
            return ALIASES[i][1];
    return text_starts_with(name, "Standalone") ? "Standalone" : name;
}

bool unity_same_platform(const char *a, const char *b) {
    return strcasecmp(usual_name(a), usual_name(b)) == 0;
}

const char *unity_nearest_platform(const char *name) {
    return text_nearest(usual_name(name), PLATFORMS);
}

// The defaults from when the tag packer was current. Newer projects name their choice in ProjectSettings.asset.
UnityFamily unity_default_family(const char *target) {
    static const struct {
        const char *platform;
        UnityFamily family;
    } DEFAULTS[] = {{"Standalone", FAMILY_BPTC},
                    {"WebGL", FAMILY_DXT},
                    {"Android", FAMILY_ETC},
                    {"iOS", FAMILY_PVRTC},
                    {"tvOS", FAMILY_ASTC}};
    for (size_t i = 0; i < COUNT_OF(DEFAULTS); i++)
        if (unity_same_platform(target, DEFAULTS[i].platform))
            return DEFAULTS[i].family;
    return FAMILY_UNSET;
}

static TextureFormat compressed_format(UnityFormat format, UnityFamily family, bool alpha) {
    bool high = format.compression == COMPRESSION_HIGH, low = format.compression == COMPRESSION_LOW;
    switch (family) {
    case FAMILY_BPTC:
    case FAMILY_DXT:
        return high && family == FAMILY_BPTC ? FORMAT_BC7 : alpha ? FORMAT_BC3 : FORMAT_BC1;
    case FAMILY_ETC:
        return alpha && !format.alpha_split ? FORMAT_ETC2_RGBA : FORMAT_ETC1;
    case FAMILY_ETC2:
        return alpha ? FORMAT_ETC2_RGBA : FORMAT_ETC2_RGB;
    case FAMILY_ASTC:
        return high ? FORMAT_ASTC_4X4 : low ? FORMAT_ASTC_8X8 : FORMAT_ASTC_6X6;
    case FAMILY_PVRTC:
        return low ? (alpha ? PVRTC_RGBA2 : PVRTC_RGB2) : (alpha ? PVRTC_RGBA4 : PVRTC_RGB4);
    default:
        return FORMAT_RGBA4444;
    }
}

static TextureFormat crunched(TextureFormat format) {
    switch (format) {
    case FORMAT_BC1:
        return FORMAT_BC1_CRUNCHED;
    case FORMAT_BC3:
        return FORMAT_BC3_CRUNCHED;
    case FORMAT_ETC1:
        return FORMAT_ETC1_CRUNCHED;
    case FORMAT_ETC2_RGBA:
        return FORMAT_ETC2_RGBA_CRUNCHED;
    default:
        return format;
    }
}

TextureFormat unity_resolve_format(UnityFormat format, UnityFamily family, bool has_alpha) {
    if (format_name(format.number))
        return format.number;
    if (format.number == AUTOMATIC_16_BIT)
        return has_alpha ? FORMAT_RGBA4444 : FORMAT_RGB565;
    if (format.number == AUTOMATIC_TRUECOLOR || format.compression == COMPRESSION_NONE)
        return has_alpha ? FORMAT_RGBA32 : FORMAT_RGB24;
    TextureFormat compressed = compressed_format(format, family, has_alpha);
    return format.crunched || format.number == AUTOMATIC_CRUNCHED ? crunched(compressed) : compressed;
}
