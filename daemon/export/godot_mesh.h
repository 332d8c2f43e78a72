#pragma once
// A sprite's triangles as the one property of a Godot ArrayMesh.

#include "export/exporter.h"

void godot3_add_surface(Buffer *text, const Sprite *sprite, Size page);
void godot4_add_surface(Buffer *text, const Sprite *sprite, Size page);
