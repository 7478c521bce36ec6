// Builds the tree from libyaml's events. Its own loader bounds neither depth nor aliases.
#include "book/document.h"

#include "book/error.h"
#include "book/files.h"

#include <string.h>
#include <yaml.h>

enum { DEPTH_LIMIT = 32, NODE_LIMIT = 50000, EXPANDED_TEXT_LIMIT = 4 * FILE_SIZE_LIMIT, FORMAT = 1 };

typedef struct {
    Document *document;
    const char *input;
    size_t input_size;
    yaml_parser_t parser;
    yaml_event_t event; // the next to be consumed
    GHashTable *anchors;
    size_t text_size;
} Builder;

static bool fail_at(Builder *b, size_t line, const char *problem)
{
    if (!b->document->mistake)
        book_fail(&b->document->mistake, "%s:%zu: %s", b->document->path, line, problem);
    return false;
}

static bool fail_here(Builder *b, const char *problem)
{
    return fail_at(b, b->event.start_mark.line + 1, problem);
}

static size_t line_at(const Builder *b, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < MIN(offset, b->input_size); i++)
        line += b->input[i] == '\n';
    return line;
}

static bool fail_to_decode(Builder *b)
{
    size_t line = line_at(b, b->parser.problem_offset);
    if (g_utf8_validate_len(b->input, b->input_size, NULL))
        return fail_at(b, line, "there is a control character here, which YAML does not allow");
    return fail_at(b, line, "this is not UTF-8 text; save the file as UTF-8");
}

// Causes that libyaml's message would not lead anyone to. `line` counts from 0.
static const char *hidden_cause(const Builder *b, size_t line)
{
    const char *start = b->input;
    for (; line > 0 && start; line--) {
        start = strchr(start, '\n');
        start = start ? start + 1 : NULL;
    }
    if (!start)
        return NULL;
    if (start[strspn(start, " ")] == '\t')
        return "this line is indented with a tab; YAML needs spaces";
    if (g_str_has_prefix(start, "```"))
        return "this line is a Markdown fence, not YAML; remove it";
    return NULL;
}

static bool fail_to_parse(Builder *b)
{
    const yaml_parser_t *parser = &b->parser;
    if (parser->error == YAML_READER_ERROR)
        return fail_to_decode(b);
    size_t line = parser->problem_mark.line;
    const char *cause = hidden_cause(b, line);
    if (cause)
        return fail_at(b, line + 1, cause);

    g_autoptr(GString) problem = g_string_new(parser->problem);
    if (parser->context)
        g_string_append_printf(problem, " %s from line %zu", parser->context, parser->context_mark.line + 1);
    const char *no_break = strstr(b->input, "\u00A0");
    if (no_break)
        g_string_append_printf(problem, "; line %zu has a no-break space, which is no space to YAML",
                               line_at(b, no_break - b->input));
    else if (strstr(problem->str, "mapping values") || strstr(problem->str, "cannot start any token"))
        g_string_append(problem, "; text that holds ': ' or starts with punctuation needs quotes");
    return fail_at(b, line + 1, problem->str);
}

static bool advance(Builder *b)
{
    yaml_event_delete(&b->event);
    return yaml_parser_parse(&b->parser, &b->event) || fail_to_parse(b);
}

static bool within_limits(Builder *b, const Node *parent)
{
    int depth = 0;
    for (; parent; parent = parent->parent)
        depth++;
    if (depth >= DEPTH_LIMIT)
        return fail_here(b, "this nests deeper than the limit of 32 levels");
    if (b->document->nodes->len >= NODE_LIMIT)
        return fail_here(b, "with aliases expanded, the file has more than the limit of 50000 values");
    if (b->text_size > EXPANDED_TEXT_LIMIT)
        return fail_here(b, "with aliases expanded, the file is larger than the limit of 4 MiB");
    return true;
}

static Node *add_node(Builder *b, Node *parent, const char *key, NodeType type, const char *text)
{
    b->text_size += (text ? strlen(text) : 0) + (key ? strlen(key) : 0);
    if (!within_limits(b, parent))
        return NULL;
    Node *node = g_new(Node, 1);
    *node =
        (Node){b->document, parent, key, (int)b->event.start_mark.line + 1, type, text, g_ptr_array_new()};
    g_ptr_array_add(b->document->nodes, node);
    if (parent)
        g_ptr_array_add(parent->children, node);
    return node;
}

static Node *copy_node(Builder *b, Node *parent, const char *key, const Node *original)
{
    Node *copy = add_node(b, parent, key, original->type, original->text);
    for (guint i = 0; copy && i < original->children->len; i++) {
        const Node *child = original->children->pdata[i];
        if (!copy_node(b, copy, child->key, child))
            return NULL;
    }
    return copy;
}

// Only a finished node gets its anchor, so an alias cannot form a cycle.
static Node *finish(Builder *b, Node *node, const char *anchor)
{
    if (node && anchor)
        g_hash_table_insert(b->anchors, g_strdup(anchor), node);
    return node && advance(b) ? node : NULL;
}

static const char *scalar_text(Builder *b)
{
    return g_string_chunk_insert(b->document->strings, (const char *)b->event.data.scalar.value);
}

static Node *parse_node(Builder *b, Node *parent, const char *key);

static Node *parse_scalar(Builder *b, Node *parent, const char *key)
{
    const char *text = scalar_text(b);
    bool empty =
        b->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && g_strv_contains(KEYS("", "~", "null"), text);
    Node *node = add_node(b, parent, key, empty ? NODE_EMPTY : NODE_TEXT, text);
    return finish(b, node, (const char *)b->event.data.scalar.anchor);
}

static Node *parse_alias(Builder *b, Node *parent, const char *key)
{
    const Node *original = g_hash_table_lookup(b->anchors, b->event.data.alias.anchor);
    if (!original) {
        fail_here(b, "this alias has no anchor before it; text that starts with '*' needs quotes");
        return NULL;
    }
    return finish(b, copy_node(b, parent, key, original), NULL);
}

static Node *parse_list(Builder *b, Node *parent, const char *key)
{
    g_autofree char *anchor = g_strdup((const char *)b->event.data.sequence_start.anchor);
    Node *list = add_node(b, parent, key, NODE_LIST, NULL);
    if (!list || !advance(b))
        return NULL;
    while (b->event.type != YAML_SEQUENCE_END_EVENT)
        if (!parse_node(b, list, NULL))
            return NULL;
    return finish(b, list, anchor);
}

static bool parse_pair(Builder *b, Node *map, GHashTable *seen)
{
    if (b->event.type != YAML_SCALAR_EVENT)
        return fail_here(b, "a key must be plain text");
    const char *key = scalar_text(b);
    int line = (int)b->event.start_mark.line + 1;
    Node *value = advance(b) ? parse_node(b, map, key) : NULL;
    if (!value)
        return false;
    value->line = line;
    const Node *earlier = g_hash_table_lookup(seen, key);
    if (earlier)
        node_fail(value, "given twice; the first is on line %d", earlier->line);
    g_hash_table_insert(seen, (gpointer)key, value);
    return !earlier;
}

// `<<: *anchor` brings in the keys of another map that this one lacks.
static bool merge(Builder *b, Node *map, GHashTable *seen)
{
    Node *merged = g_hash_table_lookup(seen, "<<");
    if (!merged)
        return true;
    if (!node_is_map(merged, NULL))
        return false;
    g_ptr_array_remove(map->children, merged);
    for (guint i = 0; i < merged->children->len; i++) {
        const Node *child = merged->children->pdata[i];
        if (!g_hash_table_contains(seen, child->key) && !copy_node(b, map, child->key, child))
            return false;
    }
    return true;
}

static Node *parse_map(Builder *b, Node *parent, const char *key)
{
    g_autofree char *anchor = g_strdup((const char *)b->event.data.mapping_start.anchor);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    Node *map = add_node(b, parent, key, NODE_MAP, NULL);
    if (!map || !advance(b))
        return NULL;
    while (b->event.type != YAML_MAPPING_END_EVENT)
        if (!parse_pair(b, map, seen))
            return NULL;
    return merge(b, map, seen) ? finish(b, map, anchor) : NULL;
}

// node = scalar | alias | list | map
static Node *parse_node(Builder *b, Node *parent, const char *key)
{
    switch (b->event.type) {
    case YAML_ALIAS_EVENT:
        return parse_alias(b, parent, key);
    case YAML_SEQUENCE_START_EVENT:
        return parse_list(b, parent, key);
    case YAML_MAPPING_START_EVENT:
        return parse_map(b, parent, key);
    default:
        return parse_scalar(b, parent, key);
    }
}

// stream = STREAM-START (DOCUMENT-START node DOCUMENT-END)* STREAM-END, with one node that is not empty
static bool parse_stream(Builder *b)
{
    for (int i = 0; i < 2; i++)
        if (!advance(b))
            return false;
    while (b->event.type == YAML_DOCUMENT_START_EVENT) {
        Node *node = advance(b) ? parse_node(b, NULL, NULL) : NULL;
        if (!node || !advance(b))
            return false;
        if (node->type == NODE_EMPTY)
            continue;
        if (b->document->root)
            return fail_at(b, node->line, "a second document starts here; the file must hold just one");
        b->document->root = node;
    }
    return b->document->root || fail_at(b, 1, "the file is empty");
}

static void check_format(const Node *root)
{
    const Node *format = node_is_map(root, NULL) ? node_required(root, "format") : NULL;
    gint64 number = node_integer(format, FORMAT);
    if (number > FORMAT)
        node_fail(format, "format %s needs a newer Warpbook; this one reads format 1", format->text);
    else if (number < FORMAT)
        node_fail(format, "expected 1");
}

static void node_free(gpointer node)
{
    g_ptr_array_unref(((Node *)node)->children);
    g_free(node);
}

Document *document_load(const char *path, GError **error)
{
    size_t size = 0;
    g_autofree char *input = files_read(path, &size, error);
    if (!input)
        return NULL;
    g_autoptr(Document) document = g_new0(Document, 1);
    document->path = g_strdup(path);
    document->nodes = g_ptr_array_new_with_free_func(node_free);
    document->strings = g_string_chunk_new(size + 1);

    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Builder builder = {.document = document, .input = input, .input_size = size, .anchors = anchors};
    yaml_parser_initialize(&builder.parser);
    yaml_parser_set_input_string(&builder.parser, (const unsigned char *)input, size);
    if (parse_stream(&builder))
        check_format(document->root);
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    return document_ok(document, error) ? g_steal_pointer(&document) : NULL;
}

void document_free(Document *document)
{
    g_free(document->path);
    g_clear_error(&document->mistake);
    g_ptr_array_unref(document->nodes);
    g_string_chunk_free(document->strings);
    g_free(document);
}

bool document_ok(const Document *document, GError **error)
{
    if (document->mistake)
        g_propagate_error(error, g_error_copy(document->mistake));
    return !document->mistake;
}
