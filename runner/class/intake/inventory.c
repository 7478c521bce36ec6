#include "class/intake/inventory.h"

#include "book/exercise.h"
#include "book/files.h"

typedef struct {
    guint64 upload;
    int depth, archive_depth;
} Nesting;

// Only the first reason is kept.
G_GNUC_PRINTF(3, 4) static void give_reason(char **reason, const TreeNode *node, const char *format, ...)
{
    if (*reason)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *path = tree_path(node);
    g_autofree char *sentence = g_strdup_printf("%s %s.", path, what);
    *reason = g_utf8_make_valid(sentence, -1);
}

static const TreeNode *archive_around(const TreeNode *node)
{
    while (node->kind != NODE_ARCHIVE)
        node = node->parent;
    return node;
}

static bool is_source_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, ".cu") || file_role(name) == FILE_SOURCE;
}

static void add_file(GArray *list, TreeNode *node, const char *name, guint64 upload)
{
    SubmittedFile file = {node, g_utf8_make_valid(name, -1), tree_path(node), upload, !is_source_name(name)};
    g_array_append_val(list, file);
}

static void note_unsupported_archive(Inventory *inventory, const TreeNode *node)
{
    g_autofree char *stem = archive_stem(node->name, NULL);
    if (stem && !tree_child(node->parent, stem))
        give_reason(&inventory->obstacle, node,
                    "is neither a zip nor a tar archive; unpack it into a folder named '%s' beside it, and "
                    "grade again",
                    stem);
}

static void visit(Inventory *inventory, TreeNode *node, const char *name, Nesting nesting);

static void visit_children(Inventory *inventory, TreeNode *node, Nesting nesting)
{
    nesting.depth++;
    nesting.archive_depth += node->kind == NODE_ARCHIVE;
    if (nesting.depth > TREE_MAX_DEPTH || nesting.archive_depth > INVENTORY_MAX_ARCHIVE_DEPTH) {
        give_reason(&inventory->refusal, node, "is nested too deeply");
        return;
    }
    g_autoptr(GError) error = NULL;
    GPtrArray *children = tree_children(node, &error);
    if (!children && error->code == READ_TOO_BIG)
        give_reason(&inventory->refusal, node, "was refused: %s", error->message);
    else if (!children)
        give_reason(&inventory->obstacle, node, "could not be read: %s", error->message);
    if (children && roster_is_download(node)) {
        give_reason(&inventory->obstacle, node,
                    "is a download of several students' work; grade it on its own");
        return;
    }
    for (guint i = 0; children && i < children->len && !inventory->refusal; i++) {
        TreeNode *child = children->pdata[i];
        // Hidden folders hold progress, backups and editors' checkpoints, none of which is an answer.
        if (child->kind == NODE_ESCAPE || !(tree_is_metadata(child) || child->name[0] == '.'))
            visit(inventory, child, child->name, nesting);
    }
}

static void visit(Inventory *inventory, TreeNode *node, const char *name, Nesting nesting)
{
    g_autofree char *stem = archive_stem(name, NULL);
    if (node->within)
        inventory->expansion += MIN(node->size, (guint64)TREE_MAX_EXPANSION + 1);
    if (node->kind == NODE_ESCAPE) {
        give_reason(
            &inventory->refusal, archive_around(node),
            "was refused: its entry %.200s leads outside the zip or tar archive, or is nested too deeply",
            node->name);
    } else if (inventory->expansion > TREE_MAX_EXPANSION) {
        give_reason(&inventory->refusal, archive_around(node), "was refused: it expands to more than %d MB",
                    TREE_MAX_EXPANSION >> 20);
    } else if (++inventory->entries > TREE_MAX_ENTRIES || inventory->source_count > INVENTORY_MAX_SOURCES) {
        give_reason(&inventory->refusal, node, "is past the limit of %d files or %d source files",
                    TREE_MAX_ENTRIES, INVENTORY_MAX_SOURCES);
    } else if (node->kind == NODE_FOLDER || node->kind == NODE_ARCHIVE) {
        visit_children(inventory, node, nesting);
    } else if (stem) {
        note_unsupported_archive(inventory, node);
    } else if (is_source_name(name) || file_role(name) == FILE_HEADER) {
        add_file(inventory->items, node, name, nesting.upload);
        inventory->source_count += is_source_name(name);
    } else if (nesting.depth == 0 && (g_str_equal(name, "text.html") || g_str_equal(name, "link.html"))) {
        give_reason(&inventory->text, node, "is text or a link, not a file of source");
    } else if (g_str_equal(name, "onlinetext.html")) {
        give_reason(&inventory->text, node, "is text, not a file of source");
    } else if (inventory->others->len < INVENTORY_MAX_SOURCES) {
        add_file(inventory->others, node, name, nesting.upload);
    }
}

static void item_clear(SubmittedFile *item)
{
    g_free(item->name);
    g_free(item->path);
}

Inventory *inventory_take(const Submission *submission)
{
    Inventory *inventory = g_new0(Inventory, 1);
    inventory->submission = submission;
    inventory->items = g_array_new(false, false, sizeof(SubmittedFile));
    inventory->others = g_array_new(false, false, sizeof(SubmittedFile));
    g_array_set_clear_func(inventory->items, (GDestroyNotify)item_clear);
    g_array_set_clear_func(inventory->others, (GDestroyNotify)item_clear);
    for (guint i = 0; i < submission->uploads->len; i++) {
        const Upload *upload = &g_array_index(submission->uploads, Upload, i);
        visit(inventory, upload->node, upload->name, (Nesting){.upload = upload->upload});
    }
    return inventory;
}

// A folder within an archive stays open, but the archives in it need not.
static void close_all(TreeNode *node)
{
    tree_close(node);
    for (guint i = 0; node->children && i < node->children->len; i++)
        close_all(node->children->pdata[i]);
}

void inventory_free(Inventory *inventory)
{
    for (guint i = 0; i < inventory->submission->uploads->len; i++)
        close_all(g_array_index(inventory->submission->uploads, Upload, i).node);
    g_array_unref(inventory->items);
    g_array_unref(inventory->others);
    g_free(inventory->refusal);
    g_free(inventory->obstacle);
    g_free(inventory->text);
    g_free(inventory);
}

void inventory_add_to_checksum(const Inventory *inventory, GChecksum *sum)
{
    g_checksum_update(sum, (const guchar *)inventory->submission->name, -1);
    for (guint i = 0; !inventory->refusal && i < inventory->items->len; i++) {
        const SubmittedFile *file = &g_array_index(inventory->items, SubmittedFile, i);
        g_autoptr(GBytes) source = file->is_header ? NULL : tree_read(file->node, FILE_SIZE_LIMIT, NULL);
        if (source && g_bytes_get_size(source) > 0)
            g_checksum_update(sum, g_bytes_get_data(source, NULL), (gssize)g_bytes_get_size(source));
    }
}
