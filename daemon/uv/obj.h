#pragma once
// Wavefront OBJ and its material libraries. Lines that the new UVs do not touch come through byte for byte.

#include "uv/model.h"

extern const ModelFormat obj_format;

// The rest is shared by the obj_*.c files.

typedef struct {
    const char *start, *end;
} Span;

static inline int span_length(Span span) {
    return (int)(span.end - span.start);
}

// One line, with those that backslashes join to it.
typedef struct {
    Span whole;  // with its line end
    Span ending; // the line end alone; empty on a last line without one
    Span keyword, rest;
    int line;
} Statement;

typedef struct {
    Span rest;
    int line;
} Lines;

// obj_text.c
Lines obj_lines(Bytes text);
bool obj_next_statement(Lines *lines, Statement *statement);
bool obj_next_word(Span *rest, Span *word); // false at the end, and at a comment
Span obj_trimmed(Span span);
bool obj_is(Span word, const char *text); // in either case
bool obj_number(Span word, double *number);
void obj_copy(Buffer *file, Span span);

// obj_polygon.c: fills in `count` - 2 triangles, as places among the corners.
void obj_triangulate(const Vec3 *corners, uint32_t count, uint32_t (*triangles)[3]);

enum { OBJ_MAX_CORNERS = 4096, OBJ_MAX_LIBRARIES = 256 };

typedef struct {
    const char *path;
    Bytes text;
} Library;

typedef struct {
    Model *model;
    Bytes text;
    ARRAY(Vec3) positions;
    ARRAY(Vec2) uvs;
    ARRAY(Span) material_names; // as the file spells them
    ARRAY(Library) libraries;
    bool lacks_library;
} Obj;

// One corner of a face or a line: v, v/vt, v//vn or v/vt/vn.
typedef struct {
    Span uv_text; // empty without a vt
    long position, uv;
} ObjCorner;

// obj_read.c
bool obj_read(Obj *obj, Error *error);
bool obj_parse_corner(Span word, ObjCorner *corner);
size_t obj_resolve(long index, size_t count); // from 0; at least `count` where it is none of those read so far
bool obj_find_material(const Obj *obj, Span name, uint32_t *material);

// obj_write.c
bool obj_write(Obj *obj, const Rewrite *rewrite, OutputFiles *files, Error *error);

// obj_materials.c
bool obj_load_libraries(Obj *obj, Span names, Error *error);
bool obj_read_textures(Obj *obj, Error *error);
// Adds one library with all the materials, and the baked images. Gives its name.
const char *obj_write_library(Obj *obj, const Rewrite *rewrite, OutputFiles *files);
