#include "export/atlas.h"

#include <string.h>

static bool turn_explains(Turn turn, const Sprite *sprite) {
    const Point *vertices = sprite->mesh.vertices, *uvs = sprite->uvs;
    for (uint32_t i = 1; i < sprite->mesh.vertex_count; i++) {
        Point step = turn_point(turn, (Size){0}, (Point){vertices[i].x - vertices[0].x, vertices[i].y - vertices[0].y});
        if (step.x != uvs[i].x - uvs[0].x || step.y != uvs[i].y - uvs[0].y)
            return false;
    }
    return true;
}

Turn sprite_turn(const Sprite *sprite) {
    for (Turn turn = TURN_NONE; turn < TURN_COUNT; turn++)
        if (turn_explains(turn, sprite))
            return turn;
    return TURN_NONE;
}

static int compare_with_name(const void *name, const void *sprite) {
    return strcmp(name, ((const Sprite *)sprite)->name);
}

const Sprite *atlas_find_sprite(const Atlas *atlas, const char *name) {
    return bsearch(name, atlas->sprites, atlas->sprite_count, sizeof(Sprite), compare_with_name);
}
