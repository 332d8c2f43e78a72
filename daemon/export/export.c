#include "export/export.h"

#include <strings.h>

#include "export/exporter.h"

enum {
    CLOCKWISE = TURNS_UPRIGHT | TURN_BIT(TURN_CLOCKWISE),
    COUNTERCLOCKWISE = TURNS_UPRIGHT | TURN_BIT(TURN_COUNTERCLOCKWISE),
    ALIASES_MAX = 4,
    MESH_VERTICES_MAX = UINT16_MAX, // indices have 16 bits
};

typedef struct {
    const char *name;
    const char *aliases[ALIASES_MAX];
    Exporter *write;
    const char *turns_reason; // for a format that turns nothing
    NameRule *name_rule;      // NULL where it holds any name
    TurnSet turns;
    bool meshes, animation_on_one_page;
    bool straight_alpha_only; // its reader cannot be told that a page is premultiplied
} Format;

// A row's place is its bit in an ExportSet, which cache keys hold: add rows at the end.
static const Format FORMATS[] = {
    {"json-hash", {"json", "hash"}, export_json_hash, .turns = CLOCKWISE, .animation_on_one_page = true},
    {"json-array", {"array"}, export_json_array, .turns = CLOCKWISE, .animation_on_one_page = true},
    {"phaser",
     {"phaser3", "phaser4", "multiatlas"},
     export_phaser,
     .turns = TURNS_UPRIGHT,
     .turns_reason = "phaser cannot draw rotated frames",
     .name_rule = name_rule_phaser,
     .straight_alpha_only = true},
    {"pixi",
     {"pixi8", "pixijs"},
     export_pixi,
     .turns = CLOCKWISE,
     .name_rule = name_rule_pixi,
     .animation_on_one_page = true},
    {"libgdx", {"gdx", "atlas"}, export_libgdx, .turns = COUNTERCLOCKWISE, .name_rule = name_rule_lines},
    {"spine", {0}, export_spine, .turns = COUNTERCLOCKWISE, .name_rule = name_rule_lines},
    {"cocos2d",
     {"cocos", "cocos2d-x", "plist", "axmol"},
     export_cocos2d,
     .turns = CLOCKWISE,
     .name_rule = name_rule_xml,
     .meshes = true},
    {"sparrow",
     {"starling", "xml"},
     export_sparrow,
     .turns = CLOCKWISE,
     .name_rule = name_rule_xml,
     .animation_on_one_page = true,
     .straight_alpha_only = true},
    {"godot3",
     {0},
     export_godot3,
     .turns = TURNS_UPRIGHT,
     .turns_reason = "godot3 cannot draw rotated rectangles",
     .meshes = true},
    {"godot4",
     {"godot"},
     export_godot4,
     .turns = TURNS_UPRIGHT,
     .turns_reason = "godot4 cannot draw rotated rectangles",
     .meshes = true},
    {"css",
     {0},
     export_css,
     .turns = TURNS_UPRIGHT,
     .turns_reason = "css cannot draw rotated frames",
     .straight_alpha_only = true},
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

// Sprites are sorted bytewise, which puts walk_10 before walk_2. An animation's frames trade places to mend that.
static const Sprite **natural_order(const Atlas *atlas, Animations animations, Arena *arena) {
    const Sprite **order = ARENA_NEW(arena, const Sprite *, atlas->sprite_count);
    Animation **owners = ARENA_NEW(arena, Animation *, atlas->sprite_count);
    Animation *unplaced = arena_copy(arena, animations.items, animations.count, sizeof(Animation));
    for (Animation *animation = unplaced; animation < unplaced + animations.count; animation++)
        for (size_t i = 0; i < animation->frame_count; i++)
            owners[animation->frames[i] - atlas->sprites] = animation;
    for (size_t i = 0; i < atlas->sprite_count; i++)
        order[i] = owners[i] ? *owners[i]->frames++ : &atlas->sprites[i];
    return order;
}

static const PageSprites *sort_into_pages(const Atlas *atlas, const Sprite **order, Arena *arena) {
    PageSprites *pages = ARENA_NEW(arena, PageSprites, atlas->page_count);
    for (size_t i = 0; i < atlas->sprite_count; i++)
        pages[order[i]->page].count++;
    for (size_t page = 0; page < atlas->page_count; page++)
        pages[page] = (PageSprites){ARENA_NEW(arena, const Sprite *, pages[page].count), 0};
    for (size_t i = 0; i < atlas->sprite_count; i++) {
        PageSprites *page = &pages[order[i]->page];
        page->items[page->count++] = order[i];
    }
    return pages;
}

static bool check_name(const Format *format, const char *name, const Sprite *sprite, Error *error) {
    const char *fault = format->name_rule ? format->name_rule(name) : NULL;
    return !fault || FAIL(error, ERROR_BAD_NAME, sprite->source, "the %s format cannot hold %s; rename \"%s\"",
                          format->name, fault, sprite->name);
}

// The layout keeps to export_limits. Should it ever not, this is an error rather than a wrong picture.
static bool check_shape(const Format *format, const Sprite *sprite, Error *error) {
    if (sprite->mode != MODE_RECT && !format->meshes)
        return FAIL(error, ERROR_UNSUPPORTED, sprite->source,
                    "\"%s\" is packed as a mesh, and %s draws only rectangles; pack with --mode rect", sprite->name,
                    format->name);
    if (sprite->mode == MODE_RECT && !(format->turns & TURN_BIT(sprite_turn(sprite))))
        return FAIL(error, ERROR_UNSUPPORTED, sprite->source,
                    "\"%s\" is turned in a way that %s cannot draw; run repack", sprite->name, format->name);
    if (sprite->mesh.vertex_count > MESH_VERTICES_MAX)
        return FAIL(error, ERROR_LIMIT, sprite->source,
                    "\"%s\" has more than the %d vertices that %s can draw; raise vertex_cost, or give it mode rect",
                    sprite->name, MESH_VERTICES_MAX, format->name);
    return true;
}

static void warn_of_split_animations(const Export *export) {
    const Animation *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < export->animations.count; i++)
        if (!animation_is_on_one_page(&export->animations.items[i]) && count++ == 0)
            first = &export->animations.items[i];
    if (first)
        NOTE(export->warnings, ERROR_UNSUPPORTED, first->frames[0]->source,
             "the frames of \"%s\"%s do not fit on one page, so %s has them as sprites but not as an animation; "
             "raise --max-size, or list the frames in your game",
             first->name, count > 1 ? arena_format(export->arena, " (and of %zu more)", count - 1) : "",
             export->format);
}

static bool write_format(const Format *format, Export export, Error *error) {
    const Atlas *atlas = export.atlas;
    for (const Sprite *sprite = atlas->sprites; sprite < atlas->sprites + atlas->sprite_count; sprite++)
        if (!check_name(format, sprite->name, sprite, error) || !check_shape(format, sprite, error))
            return false;
    export.format = format->name;
    if (format->animation_on_one_page)
        warn_of_split_animations(&export);
    if (format->straight_alpha_only && atlas->settings.premultiplied)
        NOTE(export.warnings, ERROR_UNSUPPORTED, NULL,
             "%s expects straight alpha, and will draw premultiplied pages with dark edges; turn premultiplied off",
             format->name);
    return format->write(&export, error);
}

bool export_atlas(const Atlas *atlas, const ExportRequest *request, ExportedFiles *files, Notes *warnings,
                  Error *error) {
    if (!request->set)
        return true;
    Arena arena = {0};
    Export export = {.atlas = atlas, .request = request, .arena = &arena, .files = files, .warnings = warnings};
    export.animations = animations_find(atlas, &arena);
    export.pages = sort_into_pages(atlas, natural_order(atlas, export.animations, &arena), &arena);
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
