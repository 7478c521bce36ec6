// A YAML file as a tree whose nodes know their place, so that a mistake is reported by file, line and key.
//
// A document keeps its first mistake. The readers take NULL for "absent" and then give their default, so a
// loader reads straight through and asks document_ok() once, at its end.
#pragma once
#include "finding/kind.h"

#include <glib.h>
#include <stdbool.h>

typedef struct Document Document;
typedef struct Node Node;

typedef enum { NODE_EMPTY, NODE_TEXT, NODE_LIST, NODE_MAP } NodeType;

struct Node {
    Document *document;
    Node *parent;
    const char *key; // in the parent, if that is a map
    int line;
    NodeType type;
    const char *text;
    GPtrArray *children; // of Node, in the file's order
};

struct Document {
    char *path;
    Node *root;
    GError *mistake;
    GPtrArray *nodes;
    GStringChunk *strings;
};

// The root is a map whose `format` is 1.
Document *document_load(const char *path, GError **error);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

bool document_ok(const Document *document, GError **error);

void node_fail(const Node *node, const char *format, ...) G_GNUC_PRINTF(2, 3);

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Whether `node` is a map. Unless `keys` is NULL, any other key is a mistake.
bool node_is_map(const Node *node, const char *const *keys);

// A key with no value counts as absent.
const Node *node_optional(const Node *map, const char *key);
const Node *node_required(const Node *map, const char *key);

size_t node_length(const Node *list);
const Node *node_item(const Node *list, size_t index);

const char *node_text(const Node *node, const char *absent);
const char *node_line(const Node *node, const char *absent); // text that is one line and not blank
gint64 node_integer(const Node *node, gint64 absent);
double node_amount(const Node *node, double absent); // finite and not negative
bool node_boolean(const Node *node, bool absent);
int node_choice(const Node *node, const char *const *choices); // an index; 0 if absent
char **node_texts(const Node *list);                           // for the caller to free; never NULL
KindSet node_kinds(const Node *node);                          // a list of kinds, or just one
char **node_causes(const Node *node);                          // likewise, of cause ids; as node_texts
