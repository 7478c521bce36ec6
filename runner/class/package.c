#include "class/package.h"

#include "book/error.h"
#include "book/files.h"
#include "class/intake/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DEPTH = 16 };

typedef struct {
    GBytes *contents;
    mode_t mode;
} PackageMember;

struct Package {
    char *top;
    GTree *members; // by name
};

static void member_free(PackageMember *member)
{
    g_bytes_unref(member->contents);
    g_free(member);
}

static int by_name(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

Package *package_new(const char *top)
{
    Package *package = g_new(Package, 1);
    *package = (Package){g_strdup(top ? top : ""),
                         g_tree_new_full(by_name, NULL, g_free, (GDestroyNotify)member_free)};
    return package;
}

void package_free(Package *package)
{
    g_tree_unref(package->members);
    g_free(package->top);
    g_free(package);
}

static void add(Package *package, const char *name, GBytes *contents, mode_t mode)
{
    PackageMember *member = g_new(PackageMember, 1);
    *member = (PackageMember){contents, mode};
    g_tree_replace(package->members, g_strdup(name), member);
}

void package_add_bytes(Package *package, const char *name, const char *bytes, size_t size)
{
    add(package, name, g_bytes_new(bytes, size), 0644);
}

void package_add_text(Package *package, const char *name, const char *text)
{
    package_add_bytes(package, name, text, strlen(text));
}

static bool add_path(Package *package, const char *name, const char *path, int depth, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        char *bytes = NULL;
        gsize size = 0;
        if (g_file_get_contents(path, &bytes, &size, error))
            add(package, name, g_bytes_new_take(bytes, size),
                g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) ? 0755 : 0644);
        return bytes;
    }
    if (depth > MAX_DEPTH)
        return book_fail(error, "%s is nested too deeply", path);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    for (const char *entry; folder && (entry = g_dir_read_name(folder));) {
        g_autofree char *inner_name = g_build_filename(name, entry, NULL);
        g_autofree char *inner_path = g_build_filename(path, entry, NULL);
        if (entry[0] != '.' && !g_str_has_suffix(entry, "~") &&
            !add_path(package, inner_name, inner_path, depth + 1, error))
            return false;
    }
    return folder;
}

bool package_add_path(Package *package, const char *name, const char *path, GError **error)
{
    return add_path(package, name, path, 0, error);
}

static bool add_to_zip(struct archive *zip, const char *name, const PackageMember *member)
{
    gsize size = 0;
    const void *data = g_bytes_get_data(member->contents, &size);
    struct archive_entry *header = archive_entry_new();
    archive_entry_set_pathname(header, name);
    archive_entry_set_mode(header, AE_IFREG | member->mode);
    archive_entry_set_size(header, (la_int64_t)size);
    archive_entry_set_mtime(header, time(NULL), 0);
    int status = archive_write_header(zip, header);
    archive_entry_free(header);
    return status >= ARCHIVE_WARN && archive_write_data(zip, data, size) == (la_ssize_t)size;
}

static la_ssize_t append_block(struct archive *zip G_GNUC_UNUSED, void *bytes, const void *block, size_t size)
{
    g_string_append_len(bytes, block, (gssize)size);
    return (la_ssize_t)size;
}

bool package_is_zip_name(const char *path)
{
    return g_regex_match_simple("\\.zip$", path, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

// The file is replaced in one step, so a failure leaves an older zip as it was.
bool package_write_zip(const Package *package, const char *path, GError **error)
{
    if (!package_is_zip_name(path))
        return book_fail(error, "%s: the name must end in .zip", path);
    g_auto(SavedLocale) locale G_GNUC_UNUSED = archive_use_utf8();
    g_autoptr(GString) bytes = g_string_new(NULL);
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_set_options(zip, "compression-level=1");
    archive_write_set_bytes_in_last_block(zip, 1);
    bool added = archive_write_open(zip, bytes, NULL, append_block, NULL) == ARCHIVE_OK;
    for (GTreeNode *node = g_tree_node_first(package->members); node && added;
         node = g_tree_node_next(node)) {
        g_autofree char *name = g_build_filename(package->top, g_tree_node_key(node), NULL);
        added = add_to_zip(zip, name, g_tree_node_value(node));
    }
    bool whole = (added && archive_write_close(zip) == ARCHIVE_OK) ||
                 book_fail(error, "cannot write %s: %s", path, archive_error_string(zip));
    archive_write_free(zip);
    return whole && (g_file_set_contents(path, bytes->str, (gssize)bytes->len, NULL) ||
                     files_fail(error, "write", path));
}

static bool write_members(const Package *package, const char *path, GError **error)
{
    for (GTreeNode *node = g_tree_node_first(package->members); node; node = g_tree_node_next(node)) {
        const PackageMember *member = g_tree_node_value(node);
        gsize size = 0;
        const char *data = g_bytes_get_data(member->contents, &size);
        if (!files_write_below(path, g_tree_node_key(node), data, size, (int)member->mode, error))
            return false;
    }
    return true;
}

// An incomplete bundle could be handed out by mistake, and the next try needs an empty folder.
static void remove_members(const Package *package, const char *path)
{
    for (GTreeNode *node = g_tree_node_first(package->members); node; node = g_tree_node_next(node)) {
        g_autofree char *file = g_build_filename(path, g_tree_node_key(node), NULL);
        const char *name = file + strlen(file) - strlen(g_tree_node_key(node));
        unlink(file);
        for (char *slash; (slash = strrchr(name, '/'));) {
            *slash = '\0';
            rmdir(file); // once it is empty
        }
    }
}

bool package_write_folder(const Package *package, const char *path, GError **error)
{
    g_autoptr(GDir) existing = g_dir_open(path, 0, NULL);
    if (existing && g_dir_read_name(existing))
        return book_fail(error, "%s already holds files; name a new folder", path);
    if (write_members(package, path, error))
        return true;
    remove_members(package, path);
    return false;
}
