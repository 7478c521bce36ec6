#include "class/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

static void *fail(GError **error, int code, const char *reason)
{
    g_set_error_literal(error, TREE_ERROR, code, reason);
    return NULL;
}

static void *too_big(GError **error, size_t limit)
{
    g_set_error(error, TREE_ERROR, TREE_TOO_BIG, "it is larger than the limit of %zu MB", limit >> 20);
    return NULL;
}

static NodeKind kind_of_file(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && g_ascii_strcasecmp(extension, ".zip") == 0 ? NODE_ZIP : NODE_FILE;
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
        return fail(error, TREE_UNREADABLE, g_strerror(errno));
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

static bool entry_is_special(zip_t *archive, guint64 index)
{
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_file_get_external_attributes(archive, index, 0, &system, &attributes);
    mode_t type = (attributes >> 16) & S_IFMT;
    // zip(1) gives what it read from a pipe that type, though the contents are ordinary.
    return system == ZIP_OPSYS_UNIX && type != 0 && type != S_IFREG && type != S_IFDIR && type != S_IFIFO;
}

// `folders` finds a folder by its parent and name, since a zip lists paths in any order.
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

static void add_entry(TreeNode *zip, const zip_stat_t *entry, GHashTable *folders)
{
    g_auto(GStrv) parts = g_strsplit_set(entry->name, "/\\", TREE_MAX_DEPTH + 1);
    TreeNode *parent = zip;
    for (int i = 0; parts[i]; i++) {
        const char *part = parts[i];
        if (g_str_equal(part, "..") || (i == 0 && !*part && parts[1] && *parts[1]) || i == TREE_MAX_DEPTH) {
            add_child(parent, entry->name, NODE_ESCAPE);
            return;
        }
        if (!*part || g_str_equal(part, "."))
            continue;
        if (parts[i + 1]) {
            parent = folder_in(parent, part, folders);
            continue;
        }
        bool special = entry_is_special(zip->archive, entry->index);
        TreeNode *file = add_child(parent, part, special ? NODE_SPECIAL : kind_of_file(part));
        file->within = zip->archive;
        file->index = entry->index;
        file->size = entry->size;
    }
}

static zip_source_t *zip_source_of(TreeNode *node, zip_error_t *problem, GError **error)
{
    if (node->parent && node->size > TREE_MAX_ZIP_BYTES)
        return too_big(error, TREE_MAX_ZIP_BYTES);
    if (node->disk_path)
        return zip_source_file_create(node->disk_path, 0, -1, problem);
    node->archive_bytes = tree_read(node, TREE_MAX_ZIP_BYTES, error);
    if (!node->archive_bytes)
        return NULL;
    gsize size = 0;
    const void *data = g_bytes_get_data(node->archive_bytes, &size);
    return zip_source_buffer_create(data, size, 0, problem);
}

static bool open_archive(TreeNode *node, GError **error)
{
    zip_error_t problem;
    zip_error_init(&problem);
    GError *refusal = NULL;
    zip_source_t *source = zip_source_of(node, &problem, &refusal);
    node->archive = source ? zip_open_from_source(source, ZIP_RDONLY, &problem) : NULL;
    if (refusal)
        g_propagate_error(error, refusal);
    else if (!node->archive)
        fail(error, TREE_UNREADABLE, zip_error_strerror(&problem));
    if (!node->archive)
        zip_source_free(source);
    zip_error_fini(&problem);
    return node->archive;
}

static bool open_zip(TreeNode *node, GError **error)
{
    if (!open_archive(node, error))
        return false;
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    node->children = no_children();
    guint64 count = (guint64)zip_get_num_entries(node->archive, 0);
    for (guint64 i = 0; i < count; i++) {
        if (count + g_hash_table_size(folders) > TREE_MAX_ENTRIES) {
            g_set_error(error, TREE_ERROR, TREE_TOO_BIG, "it has more than %d entries", TREE_MAX_ENTRIES);
            return false;
        }
        zip_stat_t entry;
        if (zip_stat_index(node->archive, i, ZIP_FL_ENC_GUESS, &entry) != 0)
            return fail(error, TREE_UNREADABLE, zip_strerror(node->archive));
        add_entry(node, &entry, folders);
    }
    return true;
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(TreeNode *const *)a)->name, (*(TreeNode *const *)b)->name);
}

GPtrArray *tree_children(TreeNode *node, GError **error)
{
    if (!node->children && !(node->kind == NODE_ZIP ? open_zip(node, error) : open_folder(node, error))) {
        tree_close(node);
        return NULL;
    }
    g_ptr_array_sort(node->children, by_name);
    return node->children;
}

void tree_close(TreeNode *node)
{
    if (node->kind == NODE_FOLDER && node->within)
        return; // it could not be opened again
    g_clear_pointer(&node->children, g_ptr_array_unref);
    g_clear_pointer(&node->archive, zip_discard);
    g_clear_pointer(&node->archive_bytes, g_bytes_unref);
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
    root->kind = g_file_test(path, G_FILE_TEST_IS_DIR) ? NODE_FOLDER : NODE_ZIP;
    if (access(path, R_OK) != 0)
        fail(error, TREE_UNREADABLE, g_strerror(errno));
    else if (tree_children(root, error))
        return g_steal_pointer(&root);
    g_prefix_error(error, "cannot read %s as a folder or zip: ", path);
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

static GBytes *read_entry(const TreeNode *node, size_t limit, GError **error)
{
    zip_file_t *file = zip_fopen_index(node->within, node->index, 0);
    if (!file)
        return fail(error, TREE_UNREADABLE, zip_strerror(node->within));
    g_autoptr(GByteArray) contents = g_byte_array_new();
    guint8 block[1 << 14];
    zip_int64_t count = 0;
    while (contents->len <= limit && (count = zip_fread(file, block, sizeof block)) > 0)
        g_byte_array_append(contents, block, (guint)count);
    if (count < 0)
        fail(error, TREE_UNREADABLE, zip_file_strerror(file));
    else if (count > 0)
        too_big(error, limit);
    zip_fclose(file);
    return count == 0 ? g_byte_array_free_to_bytes(g_steal_pointer(&contents)) : NULL;
}

GBytes *tree_read(const TreeNode *node, size_t limit, GError **error)
{
    if (node->size > limit)
        return too_big(error, limit);
    if (node->within)
        return read_entry(node, limit, error);
    char *contents = NULL;
    gsize size = 0;
    if (!g_file_get_contents(node->disk_path, &contents, &size, NULL))
        return fail(error, TREE_UNREADABLE, g_strerror(errno));
    return g_bytes_new_take(contents, size);
}

char *tree_path(const TreeNode *node)
{
    g_autoptr(GString) path = g_string_new(node->name);
    for (node = node->parent; node && node->parent; node = node->parent)
        g_string_prepend(g_string_prepend_c(path, '/'), node->name);
    return g_utf8_make_valid(path->str, -1);
}

bool tree_is_litter(const TreeNode *node)
{
    static const char *const names[] = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", NULL};
    return node->kind != NODE_ESCAPE &&
           (g_strv_contains(names, node->name) || g_str_has_prefix(node->name, "._"));
}
