#include "finding/schema.h"

#include <stdlib.h>
#include <string.h>

json_t *text_json(const char *text)
{
    json_t *json = json_string(text);
    char *ascii = json || !text ? NULL : strdup(text);
    if (!ascii)
        return json;
    for (char *at = ascii; *at; at++)
        if (*at & 0x80)
            *at = '?';
    json = json_string(ascii);
    free(ascii);
    return json;
}

static bool is_zero(const char *bytes, size_t size)
{
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static json_t *write_list(const Schema *schema, const char *items, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, schema_write(schema, items + i * schema->size));
    return list;
}

// NULL if the member is absent.
static json_t *write_member(const SchemaMember *member, const char *parent)
{
    const void *value = parent + member->offset, *companion = parent + member->companion;
    switch (member->form) {
    case MEMBER_ALWAYS:
        return schema_write(member->schema, value);
    case MEMBER_UNLESS_ZERO:
        return is_zero(value, member->schema->size) ? NULL : schema_write(member->schema, value);
    case MEMBER_IF_FLAG:
        return *(const bool *)companion ? schema_write(member->schema, value) : NULL;
    case MEMBER_POINTER:
        return *(void *const *)value ? schema_write(member->schema, *(void *const *)value) : NULL;
    default:
        if (member->form == MEMBER_LIST_IF_ANY && *(const size_t *)companion == 0)
            return NULL;
        return write_list(member->schema, *(void *const *)value, *(const size_t *)companion);
    }
}

static json_t *write_struct(const Schema *schema, const void *value)
{
    json_t *object = json_object();
    for (const SchemaMember *member = schema->members; member->key; member++) {
        json_t *json = write_member(member, value);
        if (json)
            json_object_set_new(object, member->key, json);
    }
    return object;
}

json_t *schema_write(const Schema *schema, const void *value)
{
    const int *number = value;
    switch (schema->type) {
    case SCHEMA_TEXT:
        return *(const char *const *)value ? text_json(*(const char *const *)value) : json_null();
    case SCHEMA_MARK:
        return json_stringn(value, 1);
    case SCHEMA_BOOL:
        return json_boolean(*(const bool *)value);
    case SCHEMA_INT:
        return json_integer(*number);
    case SCHEMA_INT64:
        return json_integer(*(const int64_t *)value);
    case SCHEMA_TRIPLE:
        return json_pack("[iii]", number[0], number[1], number[2]);
    case SCHEMA_NAME:
        return json_string(schema->names[*number]);
    default:
        return write_struct(schema, value);
    }
}

static void read_list(const Schema *schema, const json_t *json, void **items, size_t *count, Finding *owner)
{
    for (*count = 0; *count < json_array_size(json); ++*count) {
        *items = finding_extend(owner, *items, *count, schema->size);
        schema_read(schema, json_array_get(json, *count), (char *)*items + *count * schema->size, owner);
    }
}

static void read_member(const SchemaMember *member, const json_t *json, char *parent, Finding *owner)
{
    void *value = parent + member->offset, *companion = parent + member->companion;
    if (member->form == MEMBER_LIST || member->form == MEMBER_LIST_IF_ANY) {
        read_list(member->schema, json, value, companion, owner);
        return;
    }
    if (member->form == MEMBER_ALWAYS && member->schema->type == SCHEMA_TEXT)
        *(const char **)value = "";
    if (!json || json_is_null(json))
        return;
    if (member->form == MEMBER_IF_FLAG)
        *(bool *)companion = true;
    if (member->form == MEMBER_POINTER)
        value = *(void **)value = finding_allocate(owner, member->schema->size);
    schema_read(member->schema, json, value, owner);
}

static int index_of_name(const Schema *schema, const char *name)
{
    for (size_t i = 0; name && i < schema->name_count; i++)
        if (schema->names[i] && strcmp(name, schema->names[i]) == 0)
            return (int)i;
    return 0;
}

void schema_read(const Schema *schema, const json_t *json, void *value, Finding *owner)
{
    const char *text = json_string_value(json);
    switch (schema->type) {
    case SCHEMA_TEXT:
        if (text)
            *(const char **)value = finding_text(owner, "%s", text);
        break;
    case SCHEMA_MARK:
        *(char *)value = *(text ? text : "?");
        break;
    case SCHEMA_BOOL:
        *(bool *)value = json_is_true(json);
        break;
    case SCHEMA_INT:
        *(int *)value = (int)json_integer_value(json);
        break;
    case SCHEMA_INT64:
        *(int64_t *)value = json_integer_value(json);
        break;
    case SCHEMA_TRIPLE:
        for (size_t i = 0; i < 3; i++)
            ((int *)value)[i] = (int)json_integer_value(json_array_get(json, i));
        break;
    case SCHEMA_NAME:
        *(int *)value = index_of_name(schema, text);
        break;
    case SCHEMA_STRUCT:
        for (const SchemaMember *member = schema->members; member->key; member++)
            read_member(member, json_object_get(json, member->key), value, owner);
        break;
    }
}
