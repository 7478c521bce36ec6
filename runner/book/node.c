// Reads typed values from a document's nodes.
#include "book/document.h"

#include "book/error.h"

#include <math.h>
#include <string.h>

// As in "cases[2].dim", counting from 0.
static void append_key_path(GString *path, const Node *node)
{
    if (!node->parent)
        return;
    append_key_path(path, node->parent);
    guint index = 0;
    if (node->key)
        g_string_append_printf(path, "%s%.60s", path->len ? "." : "", node->key);
    else if (g_ptr_array_find(node->parent->children, node, &index))
        g_string_append_printf(path, "[%u]", index);
}

void node_fail(const Node *node, const char *format, ...)
{
    if (!node || node->document->mistake)
        return;
    g_autoptr(GString) message = g_string_new(NULL);
    append_key_path(message, node);
    if (message->len)
        g_string_append(message, ": ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    book_fail(&node->document->mistake, "%s:%d: %s", node->document->path, node->line, message->str);
}

static void fail_unknown(const Node *node, const char *what, const char *word, const char *const *known)
{
    const char *closest = closest_name(word, known);
    g_autofree char *all = g_strjoinv(", ", (char **)known);
    if (closest)
        node_fail(node, "unknown %s '%.60s'; did you mean '%s'?", what, word, closest);
    else
        node_fail(node, "unknown %s '%.60s'; expected one of: %s", what, word, all);
}

static bool expect(const Node *node, NodeType type, const char *wanted)
{
    static const char *const found[] = {
        [NODE_EMPTY] = "nothing",
        [NODE_TEXT] = "text",
        [NODE_LIST] = "a list",
        [NODE_MAP] = "keys and values",
    };
    if (!node || node->type == type)
        return node != NULL;
    bool needs_quotes = type == NODE_TEXT && node->type == NODE_MAP;
    node_fail(node, "expected %s, found %s%s", wanted, found[node->type],
              needs_quotes ? "; text that holds ': ' needs quotes" : "");
    return false;
}

bool node_is_map(const Node *node, const char *const *keys)
{
    if (!expect(node, NODE_MAP, "keys and values"))
        return false;
    for (guint i = 0; keys && i < node->children->len && !node->document->mistake; i++) {
        const Node *child = node->children->pdata[i];
        if (g_strv_contains(keys, child->key))
            continue;
        if (child->type == NODE_EMPTY && strchr(child->key, ' '))
            node_fail(child, "unknown key; between { and }, text that holds a comma needs quotes");
        fail_unknown(child, "key", child->key, keys);
    }
    return true;
}

static const Node *find_key(const Node *map, const char *key)
{
    for (guint i = 0; map && map->type == NODE_MAP && i < map->children->len; i++) {
        const Node *child = map->children->pdata[i];
        if (g_str_equal(child->key, key))
            return child;
    }
    return NULL;
}

const Node *node_optional(const Node *map, const char *key)
{
    const Node *value = find_key(map, key);
    return value && value->type != NODE_EMPTY ? value : NULL;
}

const Node *node_required(const Node *map, const char *key)
{
    const Node *value = find_key(map, key);
    if (!value)
        node_fail(map, "'%s' is missing", key);
    else if (value->type == NODE_EMPTY)
        node_fail(value, "has no value; text that is empty or starts with '#' needs quotes");
    else if (value->type == NODE_LIST && value->children->len == 0)
        node_fail(value, "the list is empty");
    return node_optional(map, key);
}

size_t node_length(const Node *list)
{
    return expect(list, NODE_LIST, "a list") ? list->children->len : 0;
}

const Node *node_item(const Node *list, size_t index)
{
    return list->children->pdata[index];
}

const char *node_text(const Node *node, const char *absent)
{
    return expect(node, NODE_TEXT, "text") ? node->text : absent;
}

const char *node_line(const Node *node, const char *absent)
{
    if (!expect(node, NODE_TEXT, "text"))
        return absent;
    const char *line = g_strstrip(g_string_chunk_insert(node->document->strings, node->text));
    if (!*line || strchr(line, '\n'))
        node_fail(node, "expected one line of text");
    return line;
}

gint64 node_integer(const Node *node, gint64 absent)
{
    gint64 value = absent;
    if (!expect(node, NODE_TEXT, "a whole number"))
        return absent;
    bool hexadecimal = g_str_has_prefix(node->text, "0x");
    if (!g_ascii_string_to_signed(node->text + (hexadecimal ? 2 : 0), hexadecimal ? 16 : 10, G_MININT64,
                                  G_MAXINT64, &value, NULL))
        node_fail(node, "expected a whole number, found '%.60s'", node->text);
    return value;
}

double node_amount(const Node *node, double absent)
{
    if (!expect(node, NODE_TEXT, "a number"))
        return absent;
    char *end = NULL;
    double value = g_ascii_strtod(node->text, &end);
    if (end != node->text && !*end && isfinite(value) && value >= 0)
        return value;
    node_fail(node, "expected a number that is not negative, such as 2 or 0.5; found '%.60s'", node->text);
    return absent;
}

bool node_boolean(const Node *node, bool absent)
{
    if (!expect(node, NODE_TEXT, "true or false"))
        return absent;
    g_autofree char *word = g_ascii_strdown(node->text, -1);
    bool value = g_strv_contains(KEYS("true", "yes", "on"), word);
    if (!value && !g_strv_contains(KEYS("false", "no", "off"), word))
        node_fail(node, "expected true or false, found '%.60s'", node->text);
    return value;
}

int node_choice(const Node *node, const char *const *choices)
{
    if (!expect(node, NODE_TEXT, "text"))
        return 0;
    for (int i = 0; choices[i]; i++)
        if (g_str_equal(node->text, choices[i]))
            return i;
    fail_unknown(node, "value", node->text, choices);
    return 0;
}

char **node_texts(const Node *list)
{
    size_t count = node_length(list);
    char **texts = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        texts[i] = g_strdup(node_text(node_item(list, i), ""));
    return texts;
}

KindSet node_kinds(const Node *node)
{
    if (node && node->type == NODE_TEXT)
        return KIND_BIT(node_choice(node, kind_names));
    KindSet kinds = 0;
    for (size_t i = 0; i < node_length(node); i++)
        kinds |= KIND_BIT(node_choice(node_item(node, i), kind_names));
    return kinds;
}

char **node_causes(const Node *node)
{
    if (node && node->type == NODE_TEXT)
        return g_strdupv((char *[]){(char *)node->text, NULL});
    return node_texts(node);
}
