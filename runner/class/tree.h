// Folders and zips, nested in any way, as one tree. Nothing is ever unpacked onto the disk.
#pragma once
#include <glib.h>
#include <stdbool.h>

enum {
    TREE_MAX_DEPTH = 40,
    TREE_MAX_ENTRIES = 200000,      // in one zip
    TREE_MAX_ZIP_BYTES = 100 << 20, // of a zip within the tree, as it is stored
};

typedef enum {
    NODE_FILE,
    NODE_FOLDER,
    NODE_ZIP,
    NODE_SPECIAL, // a link, pipe or device
    NODE_ESCAPE,  // a zip entry that leads out of its folder; `name` is its whole path
} NodeKind;

#define TREE_ERROR g_quark_from_static_string("warpbook-tree")
enum { TREE_UNREADABLE, TREE_TOO_BIG };

typedef struct TreeNode {
    char *name; // as stored, so perhaps not UTF-8
    NodeKind kind;
    guint64 size;
    struct TreeNode *parent;

    char *disk_path; // NULL within a zip
    struct zip *within;
    guint64 index;
    GPtrArray *children; // NULL until opened
    struct zip *archive; // of an open NODE_ZIP
    GBytes *archive_bytes;
} TreeNode;

// A folder, or else a zip whatever its name.
TreeNode *tree_open(const char *path, GError **error);
void tree_free(TreeNode *root);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TreeNode, tree_free)

// Of a folder or zip, by name. They live until tree_close().
GPtrArray *tree_children(TreeNode *node, GError **error);
void tree_close(TreeNode *node);

// Treats a link on the disk as what it points to.
void tree_follow_link(TreeNode *node);

// Reads no more than `limit` bytes, whatever size a zip claims.
GBytes *tree_read(const TreeNode *node, size_t limit, GError **error);

// From the root of the tree, in UTF-8.
char *tree_path(const TreeNode *node);

// What a file manager or version control left there.
bool tree_is_litter(const TreeNode *node);
