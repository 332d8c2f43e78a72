#pragma once
// The daemon's file system calls, in one place for porting.

#include "base/buffer.h"
#include "base/error.h"

// What stat says of a file. It has no padding, so two can be compared as bytes.
typedef struct {
    int64_t size, inode, modified_ns, changed_ns;
} FileStamp;

// False where `path` is not a regular file. Links are followed.
bool file_stamp(const char *path, FileStamp *stamp);
bool file_stamps_equal(FileStamp a, FileStamp b);

// Replaces `contents` with a regular file's. Never blocks on a pipe or a device. A missing file is
// ERROR_NOT_FOUND, and one over `limit` bytes ERROR_LIMIT.
bool file_read(const char *path, size_t limit, Buffer *contents, Error *error);

// Writes a hidden temporary file beside `path` and renames it, so that no reader sees a part.
bool file_replace(const char *path, Bytes contents, Error *error);

bool folder_make(const char *path, Error *error); // with its parents; it may exist
