#include "class/intake/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void *fail_with_errno(GError **error)
{
    g_set_error_literal(error, ARCHIVE_READ_ERROR, READ_FAILED, g_strerror(errno));
    return NULL;
}

char *archive_stem(const char *name, bool *supported)
{
    static const char *const readable[] = {".zip",  ".tar",    ".tar.gz", ".tgz",     ".tar.bz2", ".tbz",
                                           ".tbz2", ".tar.xz", ".txz",    ".tar.zst", NULL};
    static const char *const unreadable[] = {".rar",   ".7z",     ".gz",      ".bz2",      ".xz", ".zst",
                                             ".tar.z", ".tar.lz", ".tar.lz4", ".tar.lzma", NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (const char *dot = strchr(lower, '.'); dot; dot = strchr(dot + 1, '.')) {
        if (!g_strv_contains(readable, dot) && !g_strv_contains(unreadable, dot))
            continue;
        if (supported)
            *supported = g_strv_contains(readable, dot);
        return g_strndup(name, (size_t)(dot - lower));
    }
    return NULL;
}

static NodeKind kind_of_file(const char *name)
{
    bool supported = false;
    g_free(archive_stem(name, &supported));
    return supported ? NODE_ARCHIVE : NODE_FILE;
}

static GPtrArray *no_children(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)tree_free);
}

static TreeNode *add_child(TreeNode *parent, const char *name, NodeKind kind)
{
    TreeNode *node = g_new(TreeNode, 1);
    *node = (TreeNode){.name = g_strdup(name), .kind = kind, .parent = parent};
    g_ptr_array_add(parent->children, node);
    return node;
}

static void take_status(TreeNode *node, const struct stat *status)
{
    node->size = (guint64)status->st_size;
    node->kind = S_ISDIR(status->st_mode)   ? NODE_FOLDER
                 : S_ISREG(status->st_mode) ? kind_of_file(node->name)
                                            : NODE_SPECIAL;
}

static bool open_folder(TreeNode *folder, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder->disk_path, 0, NULL);
    if (!listing)
        return fail_with_errno(error);
    folder->children = no_children();
    for (const char *name; (name = g_dir_read_name(listing));) {
        // What cannot be examined stays a folder, so that opening it reports the reason.
        TreeNode *child = add_child(folder, name, NODE_FOLDER);
        child->disk_path = g_build_filename(folder->disk_path, name, NULL);
        struct stat status;
        if (lstat(child->disk_path, &status) == 0)
            take_status(child, &status);
    }
    return true;
}

// `folders` finds a folder by its parent and name, since an archive lists paths in any order.
static TreeNode *folder_in(TreeNode *parent, const char *name, GHashTable *folders)
{
    g_autofree char *key = g_strdup_printf("%p/%s", (void *)parent, name);
    TreeNode *folder = g_hash_table_lookup(folders, key);
    if (!folder) {
        folder = add_child(parent, name, NODE_FOLDER);
        folder->children = no_children();
        folder->within = parent->within ? parent->within : parent->archive;
        g_hash_table_insert(folders, g_steal_pointer(&key), folder);
    }
    return folder;
}

static void add_entry(TreeNode *root, guint index, GHashTable *folders)
{
    const ArchiveEntry *entry = archive_entry_at(root->archive, index);
    g_auto(GStrv) parts = g_strsplit_set(entry->path, "/\\", TREE_MAX_DEPTH + 1);
    TreeNode *parent = root;
    for (int i = 0; parts[i]; i++) {
        const char *part = parts[i];
        if (g_str_equal(part, "..") || (i == 0 && !*part && parts[1] && *parts[1]) || i == TREE_MAX_DEPTH) {
            add_child(parent, entry->path, NODE_ESCAPE);
            return;
        }
        if (!*part || g_str_equal(part, "."))
            continue;
        if (parts[i + 1] || entry->kind == ENTRY_FOLDER) {
            parent = folder_in(parent, part, folders);
            continue;
        }
        TreeNode *file =
            add_child(parent, part, entry->kind == ENTRY_FILE ? kind_of_file(part) : NODE_SPECIAL);
        file->within = root->archive;
        file->index = index;
        file->size = entry->size;
    }
}

// The root is the instructor's own archive of the whole class, so its size has no limit.
static Archive *archive_of(const TreeNode *node, GError **error)
{
    if (node->parent && node->size > TREE_MAX_ARCHIVE_BYTES)
        return read_fail_too_big(error, TREE_MAX_ARCHIVE_BYTES);
    ArchiveLimits limits = {TREE_MAX_ENTRIES, node->parent ? TREE_MAX_EXPANSION : G_MAXUINT64};
    g_autoptr(GBytes) bytes = node->disk_path ? NULL : tree_read(node, TREE_MAX_ARCHIVE_BYTES, error);
    return node->disk_path || bytes ? archive_open(node->disk_path, bytes, limits, error) : NULL;
}

static bool open_archive(TreeNode *node, GError **error)
{
    node->archive = archive_of(node, error);
    if (!node->archive)
        return false;
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    node->children = no_children();
    for (guint i = 0; archive_entry_at(node->archive, i); i++) {
        if (g_hash_table_size(folders) > TREE_MAX_ENTRIES) {
            g_set_error(error, ARCHIVE_READ_ERROR, READ_TOO_BIG, "it has more than %d folders",
                        TREE_MAX_ENTRIES);
            return false;
        }
        add_entry(node, i, folders);
    }
    return true;
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(TreeNode *const *)a)->name, (*(TreeNode *const *)b)->name);
}

GPtrArray *tree_children(TreeNode *node, GError **error)
{
    if (!node->children &&
        !(node->kind == NODE_ARCHIVE ? open_archive(node, error) : open_folder(node, error))) {
        tree_close(node);
        return NULL;
    }
    g_ptr_array_sort(node->children, by_name);
    return node->children;
}

TreeNode *tree_child(const TreeNode *folder, const char *name)
{
    for (guint i = 0; i < folder->children->len; i++)
        if (g_str_equal(((TreeNode *)folder->children->pdata[i])->name, name))
            return folder->children->pdata[i];
    return NULL;
}

void tree_close(TreeNode *node)
{
    if (node->kind == NODE_FOLDER && node->within)
        return; // it could not be opened again
    g_clear_pointer(&node->children, g_ptr_array_unref);
    g_clear_pointer(&node->archive, archive_close);
}

void tree_follow_link(TreeNode *node)
{
    struct stat status;
    if (node->kind == NODE_SPECIAL && node->disk_path && stat(node->disk_path, &status) == 0)
        take_status(node, &status);
}

TreeNode *tree_open(const char *path, GError **error)
{
    g_autoptr(TreeNode) root = g_new0(TreeNode, 1);
    root->disk_path = g_canonicalize_filename(path, NULL);
    root->name = g_path_get_basename(root->disk_path);
    root->kind = g_file_test(path, G_FILE_TEST_IS_DIR) ? NODE_FOLDER : NODE_ARCHIVE;
    if (access(path, R_OK) != 0)
        fail_with_errno(error);
    else if (tree_children(root, error))
        return g_steal_pointer(&root);
    g_prefix_error(error, "cannot read %s as a folder or zip or tar archive: ", path);
    return NULL;
}

void tree_free(TreeNode *root)
{
    root->within = NULL;
    tree_close(root);
    g_free(root->name);
    g_free(root->disk_path);
    g_free(root);
}

GBytes *tree_read(const TreeNode *node, size_t limit, GError **error)
{
    if (node->kind == NODE_SPECIAL) {
        g_set_error_literal(error, ARCHIVE_READ_ERROR, READ_TOO_BIG, "it is a link or a device, not a file");
        return NULL;
    }
    if (node->size > limit)
        return read_fail_too_big(error, limit);
    if (node->within)
        return archive_contents(node->within, node->index, limit, error);
    char *contents = NULL;
    gsize size = 0;
    if (!g_file_get_contents(node->disk_path, &contents, &size, NULL))
        return fail_with_errno(error);
    return g_bytes_new_take(contents, size);
}

char *tree_path(const TreeNode *node)
{
    g_autoptr(GString) path = g_string_new(node->name);
    for (node = node->parent; node && node->parent; node = node->parent)
        g_string_prepend(g_string_prepend_c(path, '/'), node->name);
    return g_utf8_make_valid(path->str, -1);
}

bool tree_is_metadata(const TreeNode *node)
{
    static const char *const names[] = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", NULL};
    return node->kind != NODE_ESCAPE &&
           (g_strv_contains(names, node->name) || g_str_has_prefix(node->name, "._"));
}
