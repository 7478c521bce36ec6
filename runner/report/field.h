// Reading a finding's JSON. A verdict may come from a stored file, so any key may be absent or of the wrong
// type.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

static inline const char *field_text(const json_t *object, const char *key, const char *otherwise)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : otherwise;
}

// Never negative, and small enough to add and to lay out.
static inline int field_count(const json_t *object, const char *key)
{
    json_int_t value = json_integer_value(json_object_get(object, key));
    return (int)CLAMP(value, 0, G_MAXINT / 4);
}

static inline bool field_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static inline const json_t *field_item(const json_t *object, const char *key, size_t index)
{
    return json_array_get(json_object_get(object, key), index);
}

static inline int field_length(const json_t *object, const char *key)
{
    return (int)json_array_size(json_object_get(object, key));
}

// "tile[3][17]", or as near to that as is known.
static inline const char *field_element(const json_t *finding)
{
    const json_t *object = json_object_get(finding, "object");
    return field_text(object, "element", field_text(object, "name", "the value"));
}
