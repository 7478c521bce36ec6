// Writes and reads structs as JSON from one description of their members, so that the two cannot disagree.
#pragma once
#include "finding/finding.h"

typedef enum {
    SCHEMA_TEXT,   // const char *
    SCHEMA_MARK,   // char
    SCHEMA_BOOL,   // bool
    SCHEMA_INT,    // int
    SCHEMA_INT64,  // int64_t
    SCHEMA_TRIPLE, // int[3]
    SCHEMA_NAME,   // an enum
    SCHEMA_STRUCT,
} SchemaType;

typedef struct {
    SchemaType type;
    size_t size;
    const char *const *names; // of an enum's values; NULL for one that is never written
    size_t name_count;
    const struct SchemaMember *members; // of a struct, ending with a NULL key
} Schema;

typedef enum {
    MEMBER_ALWAYS,
    MEMBER_UNLESS_ZERO,
    MEMBER_IF_FLAG, // `companion` is a bool that says whether it is present
    MEMBER_POINTER, // absent if NULL
    MEMBER_LIST,    // `companion` is its size_t count
    MEMBER_LIST_IF_ANY,
} MemberForm;

typedef struct SchemaMember {
    const char *key;
    const Schema *schema;
    MemberForm form;
    size_t offset, companion;
} SchemaMember;

json_t *schema_write(const Schema *schema, const void *value);

// Fills a zeroed value. What has the wrong type stays zero, except that a required text becomes "".
void schema_read(const Schema *schema, const json_t *json, void *value, Finding *owner);

// A JSON string from text that need not be valid UTF-8, such as a file name.
json_t *text_json(const char *text);
