// Users' text as JSON strings and as file names.

#include <strings.h>

#include "base/text.h"
#include "export/export.h"

enum { SAFE_NAME_BYTES = 160, SAFE_NAME_HASH_DIGITS = 8 }; // leaves room for endings within 255 bytes

void export_add_json_string(Buffer *json, const char *text) {
    buffer_add(json, "\"", 1);
    for (const char *at = text;; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte >= ' ' && byte != '"' && byte != '\\')
            continue;
        buffer_add(json, text, (size_t)(at - text));
        if (!byte)
            break;
        buffer_format(json, byte < ' ' ? "\\u%04x" : "\\%c", byte);
        text = at + 1;
    }
    buffer_add(json, "\"", 1);
}

// Windows opens a device for these, whatever extension follows.
static bool is_device_name(const char *name) {
    static const char *const plain[] = {"con", "prn", "aux", "nul"};
    size_t length = strcspn(name, ".");
    for (size_t i = 0; length == 3 && i < COUNT_OF(plain); i++)
        if (strncasecmp(name, plain[i], 3) == 0)
            return true;
    return length == 4 && name[3] >= '0' && name[3] <= '9' &&
           (strncasecmp(name, "com", 3) == 0 || strncasecmp(name, "lpt", 3) == 0);
}

// Besides what file systems forbid, '#' and '%' go: web engines put a page's name into a URL as it is.
static bool is_unsafe(unsigned char byte, bool at_an_end) {
    if (byte < ' ' || byte == 0x7F || strchr("/\\:*?\"<>|#%", byte))
        return true;
    return at_an_end && (byte == '.' || byte == ' ');
}

const char *export_safe_name(const char *text, Arena *arena) {
    size_t length = strnlen(text, SAFE_NAME_BYTES);
    while (length && (text[length] & 0xC0) == 0x80) // a long name is not cut within a character
        length--;
    char *safe = memcpy(ARENA_NEW(arena, char, length + 1), text, length);
    for (size_t i = 0; i < length; i++)
        if (is_unsafe((unsigned char)safe[i], i == 0 || i == length - 1))
            safe[i] = '_';
    bool device = is_device_name(safe);
    if (length && !device && text_equal(safe, text))
        return safe;
    return arena_format(arena, "%s%s_%.*s", device ? "_" : "", safe, SAFE_NAME_HASH_DIGITS,
                        hash_to_text(hash_bytes(text, strlen(text))).text);
}
