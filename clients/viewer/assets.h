#pragma once
// The files of page/, which embed.cmake builds into the program.

#include "base/buffer.h"

typedef struct {
    const char *name;
    Bytes contents;
} Asset;

extern const Asset VIEWER_ASSETS[]; // ends with an entry whose name is NULL
