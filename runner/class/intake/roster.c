#include "class/intake/roster.h"

#include "book/error.h"
#include "book/files.h"

#include <gio/gio.h>

// How course systems name the entries of a bulk download. The first that matches wins.
// Moodle's default group, for students who are in no other, has no number.
static const struct {
    const char *system;
    bool flat; // the download has no folders
    const char *pattern;
} conventions[] = {
    {"moodle", false, "^(?<name>.*?)(_(?<id>\\d+))?_assignsubmission_[a-z]+(_(?<file>.*))?$"},
    {"canvas", true, "^(?<late>LATE_)?(?<name>anon_[A-Za-z0-9]+)_((?<upload>\\d+)_)?(?<file>.+)$"},
    {"canvas", true, "^(?<name>[^A-Z. ]*?)(?<late>_LATE)?_(?<id>\\d+)_(?<upload>\\d+)_(?<file>.+)$"},
    {"canvas", true, "^(?<name>[^A-Z. ]*?)(?<late>_LATE)?_(?<id>\\d+)_(?<file>(text|link)\\.html)$"},
};

// The parts of an entry's name.
typedef struct {
    const char *system;
    char *name, *id, *file;
    guint64 upload;
    bool late;
} ParsedName;

static void label_clear(ParsedName *label)
{
    g_free(label->name);
    g_free(label->id);
    g_free(label->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ParsedName, label_clear)

static char *captured(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return text && *text ? g_steal_pointer(&text) : NULL;
}

static bool follows_convention(const TreeNode *node, size_t convention, GMatchInfo **match)
{
    static GRegex *compiled[G_N_ELEMENTS(conventions)];
    if (!compiled[convention])
        compiled[convention] =
            g_regex_new(conventions[convention].pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    return g_regex_match(compiled[convention], node->name, 0, match);
}

// A folder with a flat download's kind of name is an unpacked upload, if files beside it have such names too.
static bool is_beside_upload(const TreeNode *folder, size_t convention)
{
    for (guint i = 0; folder->parent && i < folder->parent->children->len; i++) {
        const TreeNode *other = folder->parent->children->pdata[i];
        if (other->kind != NODE_FOLDER && follows_convention(other, convention, NULL))
            return true;
    }
    return false;
}

static bool read_course_label(const TreeNode *node, ParsedName *label)
{
    for (size_t i = 0; i < G_N_ELEMENTS(conventions); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!follows_convention(node, i, &match) ||
            (conventions[i].flat && node->kind == NODE_FOLDER && !is_beside_upload(node, i)))
            continue;
        g_autofree char *late = captured(match, "late");
        g_autofree char *upload = captured(match, "upload");
        *label = (ParsedName){
            .system = conventions[i].system,
            .name = captured(match, "name"),
            .id = captured(match, "id"),
            .file = captured(match, "file"),
            .upload = upload ? g_ascii_strtoull(upload, NULL, 10) : 0,
            .late = late != NULL,
        };
        if (!label->name)
            label->name = g_strdup(label->id ? label->id : node->name);
        return true;
    }
    return false;
}

static bool read_plain_label(const TreeNode *node, ParsedName *label)
{
    if (node->kind == NODE_FOLDER || node->kind == NODE_SPECIAL) {
        label->name = node->name[0] == '.' ? NULL : g_strdup(node->name);
        return label->name;
    }
    g_autofree char *stem = archive_stem(node->name, NULL);
    const char *dot = strrchr(node->name, '.');
    if (!stem && dot && g_ascii_strcasecmp(dot, ".cu") == 0)
        stem = g_strndup(node->name, (size_t)(dot - node->name));
    label->name = stem && *stem ? g_steal_pointer(&stem) : NULL;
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

static void add_upload(Roster *roster, GHashTable *known, TreeNode *node, const ParsedName *label)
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

// The entries of an open folder or archive that could be somebody's work.
static GPtrArray *entries_of(const TreeNode *folder, const char *exclude)
{
    GPtrArray *entries = g_ptr_array_new();
    for (guint i = 0; i < folder->children->len; i++) {
        TreeNode *node = folder->children->pdata[i];
        if (!tree_is_metadata(node) && !is_at(node, exclude))
            g_ptr_array_add(entries, node);
    }
    return entries;
}

static void count_sources(const TreeNode *node, const TreeNode *owner, GHashTable *owners, bool *repeated)
{
    for (guint i = 0; node->children && i < node->children->len; i++)
        count_sources(node->children->pdata[i], owner, owners, repeated);
    if (node->kind != NODE_FILE || !g_str_has_suffix(node->name, ".cu") || tree_is_metadata(node))
        return;
    const TreeNode *other = g_hash_table_lookup(owners, node->name);
    *repeated |= other && other != owner;
    g_hash_table_insert(owners, node->name, (gpointer)owner);
}

// Whether the only entry of a folder or archive is the class itself, rather than its only student.
static bool wraps_class(TreeNode *outer, TreeNode *inner)
{
    g_auto(ParsedName) own = {0};
    if ((inner->kind != NODE_FOLDER && inner->kind != NODE_ARCHIVE) || read_course_label(inner, &own) ||
        !tree_children(inner, NULL) || tree_child(inner, ".warpbook"))
        return false;
    g_autofree char *outer_stem = archive_stem(outer->name, NULL);
    if (g_str_has_suffix(inner->name, "-submissions") || g_strcmp0(outer_stem, inner->name) == 0)
        return true;
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    bool repeated = false;
    int archives = 0;
    for (guint i = 0; i < inner->children->len; i++) {
        const TreeNode *child = inner->children->pdata[i];
        g_auto(ParsedName) label = {0};
        if (read_course_label(child, &label))
            return true;
        archives += child->kind == NODE_ARCHIVE;
        count_sources(child, child, owners, &repeated);
    }
    return outer->kind == NODE_ARCHIVE && (repeated || archives > 1);
}

bool roster_is_download(const TreeNode *folder)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < folder->children->len; i++) {
        const TreeNode *node = folder->children->pdata[i];
        g_auto(ParsedName) label = {0};
        if (tree_is_metadata(node))
            continue;
        if (!read_course_label(node, &label))
            return false;
        g_hash_table_add(names, g_steal_pointer(&label.name));
    }
    return g_hash_table_size(names) > 1;
}

// Whether `copy` has every file of `packed`, with the same bytes. Counts the files compared.
static bool has_files_of(TreeNode *copy, const TreeNode *packed, guint *files)
{
    if (packed->kind != NODE_FOLDER) {
        if (copy->kind != packed->kind || copy->size != packed->size)
            return false;
        g_autoptr(GBytes) one = tree_read(copy, FILE_SIZE_LIMIT, NULL);
        g_autoptr(GBytes) other = tree_read(packed, FILE_SIZE_LIMIT, NULL);
        *files += one && other;
        return !one || !other || g_bytes_equal(one, other);
    }
    if (copy->kind != NODE_FOLDER || !tree_children(copy, NULL))
        return false;
    for (guint i = 0; i < packed->children->len; i++) {
        const TreeNode *child = packed->children->pdata[i];
        TreeNode *twin = tree_child(copy, child->name);
        if (!tree_is_metadata(child) && !(twin && has_files_of(twin, child, files)))
            return false;
    }
    return true;
}

// What unpacking a student's archive in the class's folder has left there, under a name that is not theirs.
static GHashTable *unpacked_copies(const TreeNode *folder, const GPtrArray *entries)
{
    GHashTable *copies = g_hash_table_new(NULL, NULL);
    for (guint i = 0; !folder->archive && !folder->within && i < entries->len; i++) {
        TreeNode *archive = entries->pdata[i];
        if (archive->kind != NODE_ARCHIVE)
            continue;
        g_autofree char *stem = archive_stem(archive->name, NULL);
        const GPtrArray *children = tree_children(archive, NULL);
        for (guint j = 0; children && j < children->len; j++) {
            const TreeNode *packed = children->pdata[j];
            TreeNode *copy = tree_child(folder, packed->name);
            guint files = 0;
            if (copy && copy != archive && !g_str_equal(copy->name, stem) &&
                has_files_of(copy, packed, &files) && files > 0)
                g_hash_table_add(copies, copy);
        }
        tree_close(archive);
    }
    return copies;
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
    g_autoptr(GHashTable) copies = unpacked_copies(folder, entries);
    for (guint i = 0; i < entries->len; i++) {
        TreeNode *node = entries->pdata[i];
        tree_follow_link(node); // at this level a link is the teacher's own
        g_auto(ParsedName) label = {0};
        g_autofree char *holds_marks = path_below(node, exclude);
        if (node->kind != NODE_ESCAPE && !holds_marks &&
            (read_course_label(node, &label) ||
             (!g_hash_table_contains(copies, node) && read_plain_label(node, &label))))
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
    g_auto(ParsedName) label = {.name = g_strdup(student)};
    bool one_submission = tree->kind == NODE_ARCHIVE && tree_child(tree, SUBMISSION_MANIFEST);
    if (is_at(tree, exclude)) {
        book_fail(error, "the marks cannot go among the submissions; give --out a folder of its own");
        return NULL;
    }
    if (student || (one_submission && read_plain_label(tree, &label))) {
        add_upload(roster, known, tree, &label);
    } else if (tree_child(tree, ".warpbook")) {
        book_fail(error, "%s is one workspace, not a class; add --student NAME to grade it", path);
        return NULL;
    } else {
        read_class(roster, known, exclude);
    }
    if (roster->submissions->len == 0) {
        book_fail(error, "%s holds no submissions: no folder, archive, or Canvas or Moodle file", path);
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
