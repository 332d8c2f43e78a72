#include "base/path.h"

#include <sys/stat.h>

#include "base/buffer.h"
#include "base/text.h"

// The root is the empty text here, so that every step adds a slash.
static void take_real_path(Buffer *resolved, const char *path) {
    char *real = realpath(path, NULL);
    if (real) {
        resolved->size = 0;
        buffer_add_text(resolved, text_equal(real, "/") ? "" : real);
    }
    free(real);
}

static void step(Buffer *resolved, const char *name, size_t length) {
    if (length == 2 && text_starts_with(name, "..")) {
        while (resolved->size && resolved->data[--resolved->size] != '/') {
        }
    } else if (length > 1 || (length == 1 && name[0] != '.')) {
        buffer_format(resolved, "/%.*s", (int)length, name);
        struct stat status;
        if (lstat(buffer_text(resolved), &status) == 0 && S_ISLNK(status.st_mode))
            take_real_path(resolved, buffer_text(resolved));
    }
}

char *path_canonical(const char *path) {
    Buffer resolved = {0};
    if (path[0] != '/')
        take_real_path(&resolved, ".");
    while (*path) {
        size_t length = strcspn(path, "/");
        step(&resolved, path, length);
        path += MAX(length, 1);
    }
    if (!resolved.size)
        buffer_add_text(&resolved, "/");
    return buffer_text(&resolved);
}

const char *path_resolve(const char *base, const char *path, Arena *arena) {
    char *canonical = path_canonical(*path == '/' ? path : arena_format(arena, "%s/%s", base, path));
    const char *kept = arena_text(arena, canonical);
    free(canonical);
    return kept;
}

const char *path_relative(const char *path, const char *folder) {
    if (!text_starts_with(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    if (*rest == '/')
        return rest + 1;
    return !*rest || text_ends_with(folder, "/") ? rest : NULL;
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
