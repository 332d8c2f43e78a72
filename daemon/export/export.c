#include "export/export.h"

#include <strings.h>

#include "base/text.h"
#include "export/exporter.h"

enum {
    CLOCKWISE = TURNS_UPRIGHT | TURN_BIT(TURN_CLOCKWISE),
    COUNTERCLOCKWISE = TURNS_UPRIGHT | TURN_BIT(TURN_COUNTERCLOCKWISE),
    ALIASES_MAX = 4,
};

typedef struct {
    const char *name;
    const char *aliases[ALIASES_MAX];
    Exporter *write;
    TurnSet turns;
    const char *turns_reason; // for a format that turns nothing
    bool meshes, animation_on_one_page;
} Format;

// A row's place is its bit in an ExportSet, which cache keys hold: add rows at the end.
static const Format FORMATS[] = {
    {"json-hash", {"json", "hash"}, export_json_hash, .turns = CLOCKWISE},
    {"json-array", {"array"}, export_json_array, .turns = CLOCKWISE},
    {"phaser",
     {"phaser3", "phaser4", "multiatlas"},
     export_phaser,
     .turns = TURNS_UPRIGHT,
     .turns_reason = "phaser cannot draw rotated frames"},
    {"pixi", {"pixi8", "pixijs"}, export_pixi, .turns = CLOCKWISE, .animation_on_one_page = true},
};

static bool set_has(ExportSet set, const Format *format) {
    return set >> (format - FORMATS) & 1;
}

static bool format_answers_to(const Format *format, const char *name) {
    for (size_t i = 0; i < ALIASES_MAX && format->aliases[i]; i++)
        if (strcasecmp(name, format->aliases[i]) == 0)
            return true;
    return strcasecmp(name, format->name) == 0;
}

static bool fail_as_unknown(const char *name, Error *error) {
    const char *names[COUNT_OF(FORMATS) + 1] = {0};
    Buffer list = {0};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        names[i] = FORMATS[i].name;
        export_print(&list, i ? ", %s" : "%s", names[i]);
    }
    error_set(error, ERROR_BAD_SETTINGS, NULL, 0, "unknown format \"%.100s\"; did you mean \"%s\"? The formats are %s",
              name, text_nearest(name, names), buffer_text(&list));
    buffer_free(&list);
    return false;
}

bool export_set_add(ExportSet *set, const char *name, Error *error) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (format_answers_to(&FORMATS[i], name)) {
            *set |= 1U << i;
            return true;
        }
    return strcasecmp(name, "manifest") == 0 || fail_as_unknown(name, error);
}

ExportLimits export_limits(ExportSet set) {
    ExportLimits limits = {.turns = TURNS_ALL};
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        if (!set_has(set, format))
            continue;
        limits.turns &= format->turns;
        limits.animation_on_one_page |= format->animation_on_one_page;
        if (!limits.turns_reason)
            limits.turns_reason = format->turns_reason;
        if (!limits.without_meshes && !format->meshes)
            limits.without_meshes = format->name;
    }
    if (limits.turns == TURNS_UPRIGHT && !limits.turns_reason)
        limits.turns_reason = "libgdx and spine turn frames one way, and the other formats the opposite way";
    return limits;
}

static Frame frame_of(const Sprite *sprite) {
    Rect trim = sprite->trim;
    Turn turn = sprite_turn(sprite);
    Point first = sprite->mesh.vertices[0];
    Point within = turn_point(turn, rect_size(trim), (Point){first.x - (float)trim.x, first.y - (float)trim.y});
    Rect box = {(int32_t)(sprite->uvs[0].x - within.x), (int32_t)(sprite->uvs[0].y - within.y), trim.width,
                trim.height};
    return (Frame){sprite, box, turn != TURN_NONE};
}

static const Frames *frames_by_page(const Atlas *atlas, Arena *arena) {
    Frames *pages = ARENA_NEW(arena, Frames, atlas->page_count);
    for (size_t i = 0; i < atlas->sprite_count; i++)
        pages[atlas->sprites[i].page].count++;
    for (size_t page = 0; page < atlas->page_count; page++)
        pages[page] = (Frames){ARENA_NEW(arena, Frame, pages[page].count), 0};
    for (size_t i = 0; i < atlas->sprite_count; i++) {
        Frames *page = &pages[atlas->sprites[i].page];
        page->items[page->count++] = frame_of(&atlas->sprites[i]);
    }
    return pages;
}

// The layout keeps to export_limits. Should it ever not, this is an error rather than a wrong picture.
static bool check_sprite(const Format *format, const Sprite *sprite, Error *error) {
    if (sprite->mode != MODE_RECT && !format->meshes)
        return FAIL(error, ERROR_UNSUPPORTED, sprite->source,
                    "\"%s\" is packed as a mesh, and %s draws only rectangles; pack with --mode rect", sprite->name,
                    format->name);
    if (!(format->turns & TURN_BIT(sprite_turn(sprite))))
        return FAIL(error, ERROR_UNSUPPORTED, sprite->source,
                    "\"%s\" is turned in a way that %s cannot draw; run repack", sprite->name, format->name);
    return true;
}

static bool write_format(const Format *format, Export export, Error *error) {
    for (size_t i = 0; i < export.atlas->sprite_count; i++)
        if (!check_sprite(format, &export.atlas->sprites[i], error))
            return false;
    export.format = format->name;
    return format->write(&export, error);
}

bool export_atlas(const Atlas *atlas, const ExportRequest *request, ExportedFiles *files, Notes *warnings,
                  Error *error) {
    if (!request->set)
        return true;
    Arena arena = {0};
    Export export = {.atlas = atlas, .request = request, .arena = &arena, .files = files, .warnings = warnings};
    export.pages = frames_by_page(atlas, &arena);
    export.animations = animations_find(atlas, &arena);
    bool ok = true;
    for (const Format *format = FORMATS; ok && format < FORMATS + COUNT_OF(FORMATS); format++)
        ok = !set_has(request->set, format) || write_format(format, export, error);
    arena_free(&arena);
    return ok;
}

void exported_files_free(ExportedFiles *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].name);
        buffer_free(&files->items[i].contents);
    }
    free(files->items);
    *files = (ExportedFiles){0};
}
