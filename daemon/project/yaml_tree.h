#pragma once
// One YAML document as a tree whose scalars are all text, with messages for the mistakes that people make in it.

#include "base/buffer.h"
#include "base/error.h"

enum { YAML_MAX_DEPTH = 32, YAML_MAX_NODES = 4000000 };

typedef enum { YAML_NOTHING, YAML_TEXT, YAML_LIST, YAML_MAP } YamlKind;

typedef struct YamlNode {
    YamlKind kind;
    int line;         // of its key, where it has one
    const char *key;  // "" outside a map
    const char *text; // "" for all but YAML_TEXT
    struct YamlNode *first, *next;
} YamlNode;

// NOLINTNEXTLINE(bugprone-macro-parentheses): a name being declared cannot be parenthesised
#define YAML_EACH(child, parent) for (const YamlNode *child = yaml_first(parent); child; (child) = (child)->next)

// A file without a document is YAML_NOTHING. Errors have the given code and a line, but no path.
const YamlNode *yaml_tree_parse(Bytes text, ErrorCode code, Arena *arena, Error *error);

// Each takes NULL for a node that is not there.
const YamlNode *yaml_first(const YamlNode *parent);
size_t yaml_count(const YamlNode *parent);
const YamlNode *yaml_find(const YamlNode *map, const char *key); // the first, or NULL
const YamlNode *yaml_find_repeat(const YamlNode *entry);         // the next entry with the same key, or NULL
