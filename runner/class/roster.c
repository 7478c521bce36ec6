#include "class/roster.h"

#include "book/error.h"

#include <gio/gio.h>

#define ARCHIVE_ENDINGS "tar(\\.\\w+)?|t[gx]z|tbz2?|rar|7z|gz|bz2|xz|zst"

// How course systems name the entries of a bulk download. The first that matches wins.
static const struct {
    const char *system;
    bool files_only;
    const char *pattern;
} conventions[] = {
    {"moodle", false, "^(?<name>.*?)_(?<id>\\d+)_assignsubmission_[a-z]+(_(?<file>.*))?$"},
    {"canvas", true, "^(?<late>LATE_)?(?<name>anon_[A-Za-z0-9]+)_((?<upload>\\d+)_)?(?<file>.+)$"},
    {"canvas", true, "^(?<name>[^A-Z. ]*?)(?<late>_LATE)?_(?<id>\\d+)_(?<upload>\\d+)_(?<file>.+)$"},
    {"canvas", true, "^(?<name>[^A-Z. ]*?)(?<late>_LATE)?_(?<id>\\d+)_(?<file>(text|link)\\.html)$"},
};

// What an entry's name says of it.
typedef struct {
    const char *system;
    char *name, *id, *file;
    guint64 upload;
    bool late;
} Label;

static void label_clear(Label *label)
{
    g_free(label->name);
    g_free(label->id);
    g_free(label->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Label, label_clear)

static char *captured(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return text && *text ? g_steal_pointer(&text) : NULL;
}

static bool read_course_label(const TreeNode *node, Label *label)
{
    for (size_t i = 0; i < G_N_ELEMENTS(conventions); i++) {
        g_autoptr(GRegex) regex = g_regex_new(conventions[i].pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if ((conventions[i].files_only && node->kind == NODE_FOLDER) ||
            !g_regex_match(regex, node->name, 0, &match))
            continue;
        g_autofree char *late = captured(match, "late");
        g_autofree char *upload = captured(match, "upload");
        *label = (Label){
            .system = conventions[i].system,
            .name = captured(match, "name"),
            .id = captured(match, "id"),
            .file = captured(match, "file"),
            .upload = upload ? g_ascii_strtoull(upload, NULL, 10) : 0,
            .late = late != NULL,
        };
        if (!label->name)
            label->name = g_strdup(label->id);
        return true;
    }
    return false;
}

bool name_is_foreign_archive(const char *name)
{
    return g_regex_match_simple("\\.(" ARCHIVE_ENDINGS ")$", name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool read_plain_label(const TreeNode *node, Label *label)
{
    if (node->kind == NODE_FOLDER || node->kind == NODE_SPECIAL) {
        label->name = node->name[0] == '.' ? NULL : g_strdup(node->name);
        return label->name;
    }
    g_autoptr(GRegex) regex =
        g_regex_new("^(?<name>.+?)\\.(zip|cu|" ARCHIVE_ENDINGS ")$", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(regex, node->name, 0, &match))
        label->name = captured(match, "name");
    return label->name;
}

static void upload_clear(Upload *upload)
{
    g_free(upload->name);
}

static void submission_free(Submission *submission)
{
    g_free(submission->name);
    g_free(submission->given_name);
    g_free(submission->id);
    g_array_unref(submission->uploads);
    g_free(submission);
}

static void add_upload(Roster *roster, GHashTable *known, TreeNode *node, const Label *label)
{
    g_autofree char *key = g_strjoin("/", label->name, label->id, NULL);
    Submission *submission = g_hash_table_lookup(known, key);
    if (!submission) {
        submission = g_new0(Submission, 1);
        submission->given_name = g_utf8_make_valid(label->name, -1);
        submission->system = label->system;
        submission->id = g_strdup(label->id);
        submission->uploads = g_array_new(false, false, sizeof(Upload));
        g_array_set_clear_func(submission->uploads, (GDestroyNotify)upload_clear);
        g_ptr_array_add(roster->submissions, submission);
        g_hash_table_insert(known, g_steal_pointer(&key), submission);
    }
    submission->late |= label->late;
    Upload upload = {node, g_strdup(label->file ? label->file : node->name), label->upload};
    g_array_append_val(submission->uploads, upload);
}

// Like realpath, for a path whose last parts may not be there yet.
static char *resolved(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(whole), *name = g_path_get_basename(whole);
    g_autofree char *real_parent = resolved(parent);
    return g_build_filename(real_parent, name, NULL);
}

// What `path` adds to the node's own path: "" if they are one place, NULL if it lies elsewhere.
static char *path_below(const TreeNode *node, const char *path)
{
    g_autofree char *here = node->disk_path ? realpath(node->disk_path, NULL) : NULL;
    g_autofree char *there = resolved(path);
    if (!here || !g_str_has_prefix(there, here))
        return NULL;
    const char *rest = there + strlen(here);
    return *rest == '\0' || *rest == '/' ? g_strdup(rest) : NULL;
}

static bool is_at(const TreeNode *node, const char *path)
{
    g_autofree char *rest = path_below(node, path);
    return rest && !*rest;
}

// The entries of an open folder or zip that could be somebody's work.
static GPtrArray *entries_of(const TreeNode *folder, const char *exclude)
{
    GPtrArray *entries = g_ptr_array_new();
    for (guint i = 0; i < folder->children->len; i++) {
        TreeNode *node = folder->children->pdata[i];
        if (!tree_is_litter(node) && !is_at(node, exclude))
            g_ptr_array_add(entries, node);
    }
    return entries;
}

static bool has_child(const TreeNode *folder, const char *name)
{
    for (guint i = 0; i < folder->children->len; i++)
        if (g_str_equal(((TreeNode *)folder->children->pdata[i])->name, name))
            return true;
    return false;
}

static void count_sources(const TreeNode *node, const TreeNode *owner, GHashTable *owners, bool *repeated)
{
    for (guint i = 0; node->children && i < node->children->len; i++)
        count_sources(node->children->pdata[i], owner, owners, repeated);
    if (node->kind != NODE_FILE || !g_str_has_suffix(node->name, ".cu") || tree_is_litter(node))
        return;
    const TreeNode *other = g_hash_table_lookup(owners, node->name);
    *repeated |= other && other != owner;
    g_hash_table_insert(owners, node->name, (gpointer)owner);
}

// Whether the only entry of a folder or zip is the class itself, rather than its only student.
static bool wraps_class(TreeNode *outer, TreeNode *inner)
{
    g_auto(Label) own = {0};
    if ((inner->kind != NODE_FOLDER && inner->kind != NODE_ZIP) || read_course_label(inner, &own) ||
        !tree_children(inner, NULL) || has_child(inner, ".warpbook"))
        return false;
    g_autofree char *zipped = g_strconcat(inner->name, ".zip", NULL);
    if (g_str_has_suffix(inner->name, "-submissions") || g_str_equal(outer->name, zipped))
        return true;
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    bool repeated = false;
    int zips = 0;
    for (guint i = 0; i < inner->children->len; i++) {
        const TreeNode *child = inner->children->pdata[i];
        g_auto(Label) label = {0};
        if (read_course_label(child, &label))
            return true;
        zips += child->kind == NODE_ZIP;
        count_sources(child, child, owners, &repeated);
    }
    return outer->kind == NODE_ZIP && (repeated || zips > 1);
}

bool roster_is_download(const TreeNode *folder)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < folder->children->len; i++) {
        const TreeNode *node = folder->children->pdata[i];
        g_auto(Label) label = {0};
        if (tree_is_litter(node))
            continue;
        if (!read_course_label(node, &label))
            return false;
        g_hash_table_add(names, g_steal_pointer(&label.name));
    }
    return g_hash_table_size(names) > 1;
}

static void read_class(Roster *roster, GHashTable *known, const char *exclude)
{
    TreeNode *folder = roster->tree;
    g_autoptr(GPtrArray) entries = entries_of(folder, exclude);
    for (int depth = 0; depth < 3 && entries->len == 1 && wraps_class(folder, entries->pdata[0]); depth++) {
        folder = entries->pdata[0];
        g_ptr_array_unref(entries);
        entries = entries_of(folder, exclude);
    }
    for (guint i = 0; i < entries->len; i++) {
        TreeNode *node = entries->pdata[i];
        tree_follow_link(node); // at this level a link is the teacher's own
        g_auto(Label) label = {0};
        g_autofree char *holds_marks = path_below(node, exclude);
        if (node->kind != NODE_ESCAPE && !holds_marks &&
            (read_course_label(node, &label) || read_plain_label(node, &label)))
            add_upload(roster, known, node, &label);
        else
            g_ptr_array_add(roster->ignored, tree_path(node));
    }
}

static int by_name(gconstpointer a, gconstpointer b)
{
    const Submission *first = *(Submission *const *)a;
    const Submission *second = *(Submission *const *)b;
    int order = g_ascii_strcasecmp(first->given_name, second->given_name);
    return order ? order : strcmp(first->given_name, second->given_name);
}

static void name_uniquely(GPtrArray *submissions)
{
    g_ptr_array_sort(submissions, by_name);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < submissions->len; i++) {
        gpointer *place = &submissions->pdata[i];
        Submission *submission = *place;
        bool shared = (i > 0 && by_name(place - 1, place) == 0) ||
                      (i + 1 < submissions->len && by_name(place, place + 1) == 0);
        submission->name = shared && submission->id
                               ? g_strdup_printf("%s (%s)", submission->given_name, submission->id)
                               : g_strdup(submission->given_name);
        for (int copy = 2; g_hash_table_contains(taken, submission->name); copy++) {
            g_free(submission->name);
            submission->name = g_strdup_printf("%s (%d)", submission->given_name, copy);
        }
        g_hash_table_add(taken, submission->name);
    }
}

Roster *roster_read(const char *path, const char *student, const char *exclude, GError **error)
{
    TreeNode *tree = tree_open(path, error);
    if (!tree)
        return NULL;
    g_autoptr(Roster) roster = g_new(Roster, 1);
    *roster = (Roster){tree, g_ptr_array_new_with_free_func((GDestroyNotify)submission_free),
                       g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(Label) label = {.name = g_strdup(student)};
    bool one_zip = tree->kind == NODE_ZIP && has_child(tree, SUBMISSION_MANIFEST);
    if (is_at(tree, exclude)) {
        book_fail(error, "the marks cannot go among the submissions; give --out a folder of its own");
        return NULL;
    }
    if (student || (one_zip && read_plain_label(tree, &label))) {
        add_upload(roster, known, tree, &label);
    } else if (has_child(tree, ".warpbook")) {
        book_fail(error, "%s is one workspace, not a class; add --student NAME to grade it", path);
        return NULL;
    } else {
        read_class(roster, known, exclude);
    }
    if (roster->submissions->len == 0) {
        book_fail(error, "%s holds no submissions: no folder, zip, or Canvas or Moodle file", path);
        return NULL;
    }
    name_uniquely(roster->submissions);
    return g_steal_pointer(&roster);
}

void roster_free(Roster *roster)
{
    g_ptr_array_unref(roster->submissions);
    g_ptr_array_unref(roster->ignored);
    tree_free(roster->tree);
    g_free(roster);
}

char *roster_digest(const Roster *roster)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < roster->submissions->len; i++)
        g_string_append_printf(names, "%s/", ((Submission *)roster->submissions->pdata[i])->name);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, names->str, -1);
}
