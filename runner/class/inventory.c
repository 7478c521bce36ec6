#include "class/inventory.h"

typedef struct {
    guint64 upload;
    int depth, zip_depth;
} Place;

// The first reason stands.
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

static const TreeNode *zip_around(const TreeNode *node)
{
    while (node->kind != NODE_ZIP)
        node = node->parent;
    return node;
}

static bool is_source_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, ".cu") || g_str_has_suffix(lower, ".cpp") || g_str_has_suffix(lower, ".c");
}

static void visit(Inventory *inventory, TreeNode *node, const char *name, Place place);

static void visit_children(Inventory *inventory, TreeNode *node, Place place)
{
    place.depth++;
    place.zip_depth += node->kind == NODE_ZIP;
    if (place.depth > TREE_MAX_DEPTH || place.zip_depth > INVENTORY_MAX_ZIP_DEPTH) {
        give_reason(&inventory->refusal, node, "is nested too deeply");
        return;
    }
    g_autoptr(GError) error = NULL;
    GPtrArray *children = tree_children(node, &error);
    if (!children && error->code == TREE_TOO_BIG)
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
        if (child->kind == NODE_ESCAPE || !(tree_is_litter(child) || child->name[0] == '.'))
            visit(inventory, child, child->name, place);
    }
}

static void visit(Inventory *inventory, TreeNode *node, const char *name, Place place)
{
    if (node->within)
        inventory->expansion += MIN(node->size, (guint64)INVENTORY_MAX_EXPANSION + 1);
    if (node->kind == NODE_ESCAPE) {
        give_reason(&inventory->refusal, zip_around(node),
                    "was refused: its entry %.200s leads outside the zip or is nested too deeply",
                    node->name);
    } else if (inventory->expansion > INVENTORY_MAX_EXPANSION) {
        give_reason(&inventory->refusal, zip_around(node), "was refused: it expands to more than %d MB",
                    INVENTORY_MAX_EXPANSION >> 20);
    } else if (++inventory->entries > TREE_MAX_ENTRIES || inventory->items->len > INVENTORY_MAX_SOURCES) {
        give_reason(&inventory->refusal, node, "is past the limit of %d files or %d source files",
                    TREE_MAX_ENTRIES, INVENTORY_MAX_SOURCES);
    } else if (node->kind == NODE_FOLDER || node->kind == NODE_ZIP) {
        visit_children(inventory, node, place);
    } else if (name_is_foreign_archive(name)) {
        give_reason(&inventory->obstacle, node, "is an archive other than a zip; unpack it and grade again");
    } else if (is_source_name(name)) {
        Item item = {node, g_utf8_make_valid(name, -1), tree_path(node), place.upload};
        g_array_append_val(inventory->items, item);
    } else if (place.depth == 0 && (g_str_equal(name, "text.html") || g_str_equal(name, "link.html"))) {
        give_reason(&inventory->text, node, "is text or a link, not a file of source");
    } else if (g_str_equal(name, "onlinetext.html")) {
        give_reason(&inventory->text, node, "is text, not a file of source");
    }
}

static void item_clear(Item *item)
{
    g_free(item->name);
    g_free(item->path);
}

Inventory *inventory_take(const Submission *submission)
{
    Inventory *inventory = g_new0(Inventory, 1);
    inventory->submission = submission;
    inventory->items = g_array_new(false, false, sizeof(Item));
    g_array_set_clear_func(inventory->items, (GDestroyNotify)item_clear);
    for (guint i = 0; i < submission->uploads->len; i++) {
        const Upload *upload = &g_array_index(submission->uploads, Upload, i);
        visit(inventory, upload->node, upload->name, (Place){.upload = upload->upload});
    }
    return inventory;
}

// A folder within a zip stays open, but the zips in it need not.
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
    g_free(inventory->refusal);
    g_free(inventory->obstacle);
    g_free(inventory->text);
    g_free(inventory);
}
