// Folders and archives, nested in any way, as one tree. Nothing is ever unpacked onto the disk.
#pragma once
#include "class/intake/archive.h"

enum {
    TREE_MAX_DEPTH = 40,
    TREE_MAX_ENTRIES = 200000,          // in one archive
    TREE_MAX_ARCHIVE_BYTES = 100 << 20, // of an archive within the tree, as it is stored
    TREE_MAX_EXPANSION = 500 << 20,     // and unpacked
};

typedef enum {
    NODE_FILE,
    NODE_FOLDER,
    NODE_ARCHIVE,
    NODE_SPECIAL, // a link, pipe or device
    NODE_ESCAPE,  // an archive's entry that leads out of its folder; `name` is its whole path
} NodeKind;

typedef struct TreeNode {
    char *name; // as stored, so perhaps not UTF-8
    NodeKind kind;
    guint64 size;
    struct TreeNode *parent;

    char *disk_path; // NULL within an archive
    Archive *within;
    guint index;
    GPtrArray *children; // NULL until opened
    Archive *archive;    // of an open NODE_ARCHIVE
} TreeNode;

// A folder, or else an archive whatever its name. Errors here are ARCHIVE_READ_ERRORs.
TreeNode *tree_open(const char *path, GError **error);
void tree_free(TreeNode *root);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TreeNode, tree_free)

// Of a folder or archive, by name. They live until tree_close().
GPtrArray *tree_children(TreeNode *node, GError **error);
void tree_close(TreeNode *node);

// Treats a link on the disk as what it points to.
void tree_follow_link(TreeNode *node);

// Reads no more than `limit` bytes, whatever size an archive states.
GBytes *tree_read(const TreeNode *node, size_t limit, GError **error);

// The name less an ending such as .zip or .tar.gz; NULL if it has none. `*supported`, if given, says whether
// the tree can open that kind of archive.
char *archive_stem(const char *name, bool *supported);

// NULL if the open folder or archive has no child of that name.
TreeNode *tree_child(const TreeNode *folder, const char *name);

// From the root of the tree, in UTF-8.
char *tree_path(const TreeNode *node);

// What a file manager or version control left there.
bool tree_is_metadata(const TreeNode *node);
