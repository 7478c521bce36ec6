// The JSON of a finding (docs/json.md). To add a key, add a member to its struct and a line here.
#include "finding/schema.h"

#define SCALAR(value_type, Type)                                                                             \
    {                                                                                                        \
        .type = (value_type), .size = sizeof(Type)                                                           \
    }
#define NAMED(list)                                                                                          \
    {                                                                                                        \
        SCHEMA_NAME, sizeof(int), list, sizeof(list) / sizeof *(list), NULL                                  \
    }
#define NAMES(...) NAMED(((const char *const[]){__VA_ARGS__}))
#define STRUCT(Type, ...)                                                                                    \
    {                                                                                                        \
        SCHEMA_STRUCT, sizeof(Type), NULL, 0, (const SchemaMember[])                                         \
        {                                                                                                    \
            __VA_ARGS__,                                                                                     \
            {                                                                                                \
                0                                                                                            \
            }                                                                                                \
        }                                                                                                    \
    }

#define ALWAYS(key, Type, member, schema)                                                                    \
    {                                                                                                        \
        key, &(schema), MEMBER_ALWAYS, offsetof(Type, member), 0                                             \
    }
#define OPTIONAL(key, Type, member, schema)                                                                  \
    {                                                                                                        \
        key, &(schema), MEMBER_UNLESS_ZERO, offsetof(Type, member), 0                                        \
    }
#define POINTER(key, Type, member, schema)                                                                   \
    {                                                                                                        \
        key, &(schema), MEMBER_POINTER, offsetof(Type, member), 0                                            \
    }
#define PAIRED(form, key, Type, member, companion, schema)                                                   \
    {                                                                                                        \
        key, &(schema), form, offsetof(Type, member), offsetof(Type, companion)                              \
    }
#define FLAGGED(...) PAIRED(MEMBER_IF_FLAG, __VA_ARGS__)
#define LIST(...) PAIRED(MEMBER_LIST, __VA_ARGS__)
#define OPTIONAL_LIST(...) PAIRED(MEMBER_LIST_IF_ANY, __VA_ARGS__)

static const Schema TEXT = SCALAR(SCHEMA_TEXT, char *);
static const Schema MARK = SCALAR(SCHEMA_MARK, char);
static const Schema BOOL = SCALAR(SCHEMA_BOOL, bool);
static const Schema INT = SCALAR(SCHEMA_INT, int);
static const Schema INT64 = SCALAR(SCHEMA_INT64, int64_t);
static const Schema TRIPLE = SCALAR(SCHEMA_TRIPLE, int[3]);

static const Schema KIND = NAMED(kind_names);
static const Schema CAUSE = NAMED(cause_names);
static const Schema SEVERITY = NAMES("error", "note");
static const Schema FOUND_BY = NAMES(NULL, "gpu", "sanitizer");
static const Schema BUDGET = NAMED(budget_names);
static const Schema ACTION = NAMES("read", "write", "atomic");
static const Schema SPAN = NAMES(NULL, "lanes", "warps", "blocks");
static const Schema ROLE = NAMES("access", "barrier", "release", "signal", "observe", "acquire");

// clang-format off
static const Schema SITE = STRUCT(FindingSite,
    ALWAYS("file", FindingSite, file, TEXT),
    ALWAYS("line", FindingSite, line, INT),
    OPTIONAL("column", FindingSite, column, INT),
    OPTIONAL("function", FindingSite, function, TEXT),
    OPTIONAL("label", FindingSite, label, TEXT),
    OPTIONAL_LIST("path", FindingSite, path, path_length, SITE));

static const Schema OBJECT = STRUCT(FindingObject,
    OPTIONAL("name", FindingObject, name, TEXT),
    ALWAYS("element", FindingObject, element, TEXT),
    ALWAYS("space", FindingObject, space, TEXT),
    ALWAYS("offset", FindingObject, offset, INT64),
    ALWAYS("size", FindingObject, size, INT64),
    POINTER("allocated", FindingObject, allocated, SITE));

static const Schema PARTY = STRUCT(FindingParty,
    ALWAYS("who", FindingParty, who, TEXT),
    ALWAYS("action", FindingParty, action, ACTION),
    POINTER("site", FindingParty, site, SITE),
    FLAGGED("block", FindingParty, block, in_kernel, TRIPLE),
    FLAGGED("thread", FindingParty, thread, in_kernel, TRIPLE),
    OPTIONAL("async_copy", FindingParty, is_async_copy, BOOL),
    OPTIONAL("round", FindingParty, round, INT));

static const Schema SYNC = STRUCT(FindingSync,
    ALWAYS("what", FindingSync, what, TEXT),
    POINTER("site", FindingSync, site, SITE));

static const Schema LINK = STRUCT(ChainLink,
    ALWAYS("role", ChainLink, role, ROLE),
    ALWAYS("party", ChainLink, party, INT),
    ALWAYS("who", ChainLink, who, TEXT),
    ALWAYS("what", ChainLink, what, TEXT),
    POINTER("site", ChainLink, site, SITE),
    ALWAYS("missing", ChainLink, missing, BOOL));

static const Schema WAIT = STRUCT(FindingWait,
    ALWAYS("who", FindingWait, who, TEXT),
    POINTER("site", FindingWait, site, SITE),
    ALWAYS("word", FindingWait, word, TEXT),
    ALWAYS("value", FindingWait, value, TEXT),
    OPTIONAL("writer", FindingWait, writer, TEXT),
    POINTER("written_at", FindingWait, written_at, SITE),
    ALWAYS("is_lock", FindingWait, is_lock, BOOL));

static const Schema LEGEND = STRUCT(MapLegend,
    ALWAYS("mark", MapLegend, mark, MARK),
    ALWAYS("label", MapLegend, label, TEXT),
    OPTIONAL("line", MapLegend, line, INT));

static const Schema MAP = STRUCT(FindingMap,
    ALWAYS("title", FindingMap, title, TEXT),
    ALWAYS("width", FindingMap, width, INT),
    ALWAYS("cells", FindingMap, cells, TEXT),
    LIST("legend", FindingMap, legend, legend_count, LEGEND));

static const Schema TIMELINE_STEP = STRUCT(TimelineStep,
    ALWAYS("lane", TimelineStep, lane, INT),
    ALWAYS("what", TimelineStep, what, TEXT),
    POINTER("site", TimelineStep, site, SITE),
    LIST("after", TimelineStep, after, after_count, INT),
    ALWAYS("racing", TimelineStep, racing, BOOL),
    OPTIONAL("repeats", TimelineStep, repeats, INT));

static const Schema TIMELINE = STRUCT(FindingTimeline,
    LIST("lanes", FindingTimeline, lanes, lane_count, TEXT),
    LIST("steps", FindingTimeline, steps, step_count, TIMELINE_STEP));

static const Schema WINDOW = STRUCT(MismatchWindow,
    ALWAYS("row", MismatchWindow, row, INT),
    ALWAYS("column", MismatchWindow, column, INT),
    ALWAYS("rows", MismatchWindow, rows, INT),
    ALWAYS("columns", MismatchWindow, columns, INT));

static const Schema MISMATCH = STRUCT(FindingMismatch,
    ALWAYS("case", FindingMismatch, case_name, TEXT),
    ALWAYS("output", FindingMismatch, output, TEXT),
    ALWAYS("rows", FindingMismatch, rows, INT),
    ALWAYS("columns", FindingMismatch, columns, INT),
    ALWAYS("wrong", FindingMismatch, wrong, INT64),
    ALWAYS("any_order", FindingMismatch, any_order, BOOL),
    ALWAYS("window", FindingMismatch, window, WINDOW),
    LIST("expected", FindingMismatch, expected, expected_count, TEXT),
    LIST("actual", FindingMismatch, actual, actual_count, TEXT),
    LIST("cells", FindingMismatch, cells, cell_count, INT));

static const Schema GOAL = STRUCT(FindingGoal,
    ALWAYS("measure", FindingGoal, measure, TEXT),
    ALWAYS("value", FindingGoal, value, INT64),
    FLAGGED("at_least", FindingGoal, at_least, too_low, INT64),
    FLAGGED("at_most", FindingGoal, at_most, too_high, INT64));

static const Schema WARP_ACCESS = STRUCT(FindingWarpAccess,
    ALWAYS("shared", FindingWarpAccess, is_shared, BOOL),
    ALWAYS("writes", FindingWarpAccess, writes, BOOL),
    ALWAYS("size", FindingWarpAccess, size, INT),
    LIST("lanes", FindingWarpAccess, lanes, lane_count, INT),
    LIST("offsets", FindingWarpAccess, offsets, offset_count, INT64));

static const Schema RUN = STRUCT(FindingRun,
    ALWAYS("schedule", FindingRun, schedule, INT),
    OPTIONAL("script", FindingRun, script, TEXT),
    OPTIONAL("whole", FindingRun, whole, BOOL),
    FLAGGED("case", FindingRun, case_index, of_case, INT),
    OPTIONAL("case_name", FindingRun, case_name, TEXT));

static const Schema FINDING = STRUCT(Finding,
    ALWAYS("kind", Finding, kind, KIND),
    ALWAYS("severity", Finding, severity, SEVERITY),
    ALWAYS("message", Finding, message, TEXT),
    LIST("sites", Finding, sites, site_count, SITE),
    OPTIONAL("cause", Finding, cause, TEXT),
    OPTIONAL("cause_id", Finding, cause_id, CAUSE),
    ALWAYS("count", Finding, count, INT64),
    OPTIONAL("hazard", Finding, hazard, BOOL),
    OPTIONAL("review", Finding, review, BOOL),
    OPTIONAL("judge", Finding, found_by, FOUND_BY),
    POINTER("run", Finding, run, RUN),
    FLAGGED("seed", Finding, seed, has_seed, INT64),
    POINTER("object", Finding, object, OBJECT),
    OPTIONAL_LIST("parties", Finding, parties, party_count, PARTY),
    OPTIONAL("between", Finding, between, SPAN),
    POINTER("last_sync", Finding, last_sync, SYNC),
    OPTIONAL("same_value", Finding, same_value, BOOL),
    OPTIONAL_LIST("chain", Finding, chain, chain_length, LINK),
    OPTIONAL("one_order", Finding, one_order, BOOL),
    OPTIONAL_LIST("waits", Finding, waits, wait_count, WAIT),
    POINTER("map", Finding, map, MAP),
    POINTER("timeline", Finding, timeline, TIMELINE),
    OPTIONAL("replay_key", Finding, replay_key, TEXT),
    OPTIONAL("budget", Finding, budget, BUDGET),
    POINTER("mismatch", Finding, mismatch, MISMATCH),
    POINTER("goal", Finding, goal, GOAL),
    POINTER("warp_access", Finding, warp_access, WARP_ACCESS),
    OPTIONAL("log", Finding, log, TEXT));
// clang-format on

json_t *finding_to_json(const Finding *finding)
{
    json_t *json = schema_write(&FINDING, finding);
    if (finding->witness)
        json_object_set_new(json, "witness", json_deep_copy(finding->witness));
    if (finding->consequence_of != NO_ROOT)
        json_object_set_new(json, "consequence_of", json_integer(finding->consequence_of));
    return json;
}

Finding *finding_from_json(const json_t *json)
{
    const char *name = json_string_value(json_object_get(json, "kind"));
    FindingKind kind = 0;
    if (!name || !kind_from_name(name, &kind) || !json_is_string(json_object_get(json, "message")))
        return NULL;
    Finding *finding = finding_create(kind, SEVERITY_ERROR);
    schema_read(&FINDING, json, finding, finding);
    finding->witness = json_deep_copy(json_object_get(json, "witness"));
    const json_t *root = json_object_get(json, "consequence_of");
    if (json_is_integer(root) && (int)json_integer_value(root) >= 0)
        finding->consequence_of = (int)json_integer_value(root);
    return finding;
}
