#include "project/glob.h"

#include "base/buffer.h"
#include "base/text.h"

// Backslashes become slashes, and a name such as **.png becomes the two names ** and *.png.
static char *respell(const char *written, Arena *arena) {
    char *text = arena_new(arena, 3 * strlen(written) + 1, 1), *end = text;
    for (const char *at = written; *at; at++) {
        *end++ = *at == '\\' ? '/' : *at;
        if (end - text >= 2 && text_equal(end - 2, "**") && (end - 2 == text || end[-3] == '/') &&
            !strchr("/\\", at[1]))
            end = stpcpy(end, "/*");
    }
    return text;
}

static void add_glob(const char *written, Arena *arena, Globs *globs) {
    char *text = respell(written, arena);
    size_t length = strlen(text);
    bool names_folder = length && text[length - 1] == '/';
    if (names_folder)
        text[length - 1] = '\0';
    bool from_root = strchr(text, '/') != NULL;
    text += text_starts_with(text, "./") ? 2 : text[0] == '/';

    Glob glob = {.written = arena_text(arena, written),
                 .takes_folders = names_folder || !strpbrk(text_file_name(text), "*?")};
    if (!text[0] || text_equal(text, "."))
        glob.pattern = "**";
    else
        glob.pattern = arena_format(arena, "%s%s%s", from_root ? "" : "**/", text, names_folder ? "/**" : "");
    glob.literal_length = strcspn(glob.pattern, "*?[."); // an extension matches in any case
    ARRAY_PUSH(*globs, glob);
}

static bool expand(const char *pattern, size_t *allowed, Arena *arena, Globs *globs, Error *error) {
    const char *open = strrchr(pattern, '{'), *close = open ? strchr(open, '}') : NULL;
    if (!close) {
        if (!*allowed)
            return FAIL(error, ERROR_LIMIT, NULL, "a pattern stands for more than the limit of %d alternatives",
                        GLOB_MAX_ALTERNATIVES);
        --*allowed;
        add_glob(pattern, arena, globs);
        return true;
    }
    bool expanded = true;
    for (const char *choice = open + 1; expanded && choice <= close;) {
        size_t length = strcspn(choice, ",}");
        Buffer one = {0};
        buffer_format(&one, "%.*s%.*s%s", (int)(open - pattern), pattern, (int)length, choice, close + 1);
        expanded = expand(buffer_text(&one), allowed, arena, globs, error);
        buffer_free(&one);
        choice += length + 1;
        choice += strspn(choice, " ");
    }
    return expanded;
}

bool glob_compile(const char *pattern, Arena *arena, Globs *globs, Error *error) {
    if (strlen(pattern) > GLOB_MAX_BYTES)
        return FAIL(error, ERROR_LIMIT, NULL, "a pattern is longer than the limit of %d bytes", GLOB_MAX_BYTES);
    size_t allowed = GLOB_MAX_ALTERNATIVES;
    return expand(pattern, &allowed, arena, globs, error);
}

static bool ends_name(char letter) {
    return letter == '\0' || letter == '/';
}

static const char *next_name(const char *text) {
    const char *end = strchrnul(text, '/');
    return *end ? end + 1 : end;
}

static const char *next_character(const char *text) {
    do
        text++;
    while ((*text & 0xC0) == 0x80);
    return text;
}

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// `set` is the text after a '['. Gives what follows the set if `letter` is in it, else NULL.
static const char *match_set(const char *set, char letter) {
    bool negated = *set == '!' || *set == '^', found = false;
    set += negated;
    for (const char *at = set; !ends_name(*at); at++) {
        if (*at == ']' && at > set)
            return found != negated ? at + 1 : NULL;
        bool is_range = at[1] == '-' && at[2] != ']' && !ends_name(at[2]);
        found |= is_range ? letter >= at[0] && letter <= at[2] : letter == *at;
        at += is_range ? 2 : 0;
    }
    return NULL;
}

// One name of the path against one of the pattern. Only the last star is ever gone back to, which is enough.
static bool name_matches(const char *pattern, const char *name, const char *extension) {
    const char *star = NULL, *star_name = NULL;
    while (!ends_name(*name)) {
        const char *after_set = *pattern == '[' ? match_set(pattern + 1, *name) : NULL;
        if (*pattern == '*') {
            star = ++pattern;
            star_name = name;
            if (ends_name(*pattern))
                return true;
        } else if (after_set || *pattern == '?') {
            pattern = after_set ? after_set : pattern + 1;
            name = next_character(name);
        } else if (*pattern == *name || (name > extension && lower_case(*pattern) == lower_case(*name))) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = star_name = next_character(star_name);
        } else {
            return false;
        }
    }
    return ends_name(pattern[strspn(pattern, "*")]);
}

// The same walk one level up, where ** is the star and a name is the letter.
bool glob_matches(const Glob *glob, const char *path) {
    const char *pattern = glob->pattern, *star = NULL, *star_path = NULL;
    const char *file = text_file_name(path), *dot = strrchr(file, '.'), *extension = dot ? dot : strchr(file, 0);
    while (*path) {
        if (!*pattern && glob->takes_folders)
            return true;
        if (pattern[0] == '*' && pattern[1] == '*' && ends_name(pattern[2])) {
            star = pattern = next_name(pattern);
            star_path = path;
            if (!*pattern)
                return true;
            if (!glob->takes_folders && !strchr(pattern, '/'))
                return name_matches(pattern, file, extension);
        } else if (*pattern && name_matches(pattern, path, extension)) {
            pattern = next_name(pattern);
            path = next_name(path);
        } else if (star) {
            pattern = star;
            path = star_path = next_name(star_path);
        } else {
            return false;
        }
    }
    return !*pattern;
}
