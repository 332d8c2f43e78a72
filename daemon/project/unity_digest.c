// A UnityFile as bytes for the cache, and back.

#include "project/unity.h"

static void add_sprite(const ImportedSprite *sprite, Buffer *digest) {
    buffer_add_string(digest, sprite->name);
    BUFFER_ADD_VALUE(digest, sprite->rect);
    BUFFER_ADD_VALUE(digest, sprite->pivot);
    BUFFER_ADD_VALUE(digest, sprite->border);
    BUFFER_ADD_VALUE(digest, sprite->outline.count);
    for (uint32_t i = 0; i < sprite->outline.count; i++) {
        const Path *path = &sprite->outline.items[i];
        BUFFER_ADD_VALUE(digest, path->count);
        buffer_add(digest, path->points, path->count * sizeof(Point));
    }
}

void unity_file_to_digest(const UnityFile *file, Buffer *digest) {
    BUFFER_ADD_VALUE(digest, file->values);
    buffer_add_string(digest, file->guid);
    buffer_add_string(digest, file->tag);
    buffer_add_string(digest, file->policy);
    buffer_add_string(digest, file->flaw);
    BUFFER_ADD_VALUE(digest, file->sprite_count);
    for (uint32_t i = 0; i < file->sprite_count; i++)
        add_sprite(&file->sprites[i], digest);
    BUFFER_ADD_VALUE(digest, file->secondary_count);
    for (uint32_t i = 0; i < file->secondary_count; i++) {
        buffer_add_string(digest, file->secondaries[i].name);
        buffer_add_string(digest, file->secondaries[i].guid);
    }
    BUFFER_ADD_VALUE(digest, file->packable_count);
    for (uint32_t i = 0; i < file->packable_count; i++)
        buffer_add_string(digest, file->packables[i]);
}

// Reads a count and makes room for that many items, each of which takes at least a byte of the digest.
static void *take_array(Reader *reader, size_t item_size, Arena *arena, uint32_t *count) {
    READER_TAKE_VALUE(reader, *count);
    if (*count > reader->rest.size) {
        *reader = (Reader){.failed = true};
        *count = 0;
    }
    return *count ? arena_new(arena, *count, item_size) : NULL;
}

static void take_sprite(Reader *reader, Arena *arena, ImportedSprite *sprite) {
    sprite->name = reader_string(reader);
    READER_TAKE_VALUE(reader, sprite->rect);
    READER_TAKE_VALUE(reader, sprite->pivot);
    READER_TAKE_VALUE(reader, sprite->border);
    sprite->outline.items = take_array(reader, sizeof(Path), arena, &sprite->outline.count);
    for (uint32_t i = 0; i < sprite->outline.count; i++) {
        Path *path = &sprite->outline.items[i];
        path->points = take_array(reader, sizeof(Point), arena, &path->count);
        if (path->points)
            reader_take(reader, path->points, path->count * sizeof(Point));
    }
}

bool unity_file_from_digest(Bytes digest, Arena *arena, UnityFile *file) {
    Reader reader = {.rest = digest};
    READER_TAKE_VALUE(&reader, file->values);
    file->guid = reader_string(&reader);
    file->tag = reader_string(&reader);
    file->policy = reader_string(&reader);
    file->flaw = reader_string(&reader);
    file->sprites = take_array(&reader, sizeof(ImportedSprite), arena, &file->sprite_count);
    for (uint32_t i = 0; i < file->sprite_count; i++)
        take_sprite(&reader, arena, &file->sprites[i]);
    file->secondaries = take_array(&reader, sizeof(UnitySecondary), arena, &file->secondary_count);
    for (uint32_t i = 0; i < file->secondary_count; i++) {
        file->secondaries[i].name = reader_string(&reader);
        file->secondaries[i].guid = reader_string(&reader);
    }
    file->packables = take_array(&reader, sizeof(const char *), arena, &file->packable_count);
    for (uint32_t i = 0; i < file->packable_count; i++)
        file->packables[i] = reader_string(&reader);
    return !reader.failed && !reader.rest.size;
}
