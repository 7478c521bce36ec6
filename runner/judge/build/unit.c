#include "judge/build/unit.h"

#include "judge/build/compile.h"

char *unit_compiled_path(const Unit *unit)
{
    g_autofree char *name = g_path_get_basename(unit->file->name);
    g_autofree char *suffix = g_strconcat(".", source_file_extension(unit->file), NULL);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '_');
    return g_strconcat(unit->built_in, "/copy/", name, g_str_has_suffix(name, suffix) ? "" : suffix, NULL);
}

char *unit_rename(const Unit *unit, const char *text)
{
    if (!unit->built_in)
        return g_strdup(text);
    const char *name = unit->file->name;
    g_autofree char *copy = unit_compiled_path(unit);
    g_autofree char *link = g_strconcat(unit->built_in, "/home/", NULL);
    g_autofree char *home = g_strndup(name, strrchr(name, '/') ? (size_t)(strrchr(name, '/') + 1 - name) : 0);
    g_autofree char *renamed = text_replace(text, copy, name);
    g_autofree char *beside = g_strconcat(unit->built_in, "/copy/", NULL);
    g_autofree char *with_headers = text_replace(renamed, beside, home);
    return text_replace(with_headers, link, home);
}

static void rename_string(json_t *value, const void *unit)
{
    if (!json_is_string(value))
        return;
    g_autofree char *renamed = unit_rename(unit, json_string_value(value));
    g_autofree char *valid = g_utf8_make_valid(renamed, -1);
    json_string_set(value, valid);
}

void unit_rename_json(const Unit *unit, json_t *value)
{
    json_visit(value, rename_string, unit);
}

void unit_rename_findings(const Unit *unit, FindingList *findings)
{
    findings_visit(findings, rename_string, unit);
}

Unit unit_like(const Unit *unit, UnitPurpose purpose, Architecture architecture)
{
    return (Unit){unit->file, unit->flags, unit->device_only, purpose, .architecture = architecture};
}

bool unit_is_for_simulator(const Unit *unit)
{
    return unit->purpose == UNIT_FOR_SIMULATOR || unit->purpose == UNIT_VARIANT ||
           unit->purpose == UNIT_OPTIMISED;
}

// Headers are found from the file's folder and the current one, so a product with any is good only there.
static char *place_of(const Unit *unit)
{
    g_autofree char *directory = g_get_current_dir();
    g_autoptr(Words) place = words_new();
    words_add(place, directory, unit->file->home, unit->file->directory, NULL);
    return hash_words(place);
}

static bool restore(Job *job, Unit *unit, const char *key, const char *product)
{
    g_auto(CacheEntry) entry = {0};
    g_autofree char *place = place_of(unit);
    if (!cache_get(job->judge->cache, key, &entry) ||
        (json_object_size(entry.inputs) > 0 && g_strcmp0(json_text_at(entry.notes, "place"), place) != 0) ||
        !process_write_file(product, entry.content, NULL))
        return false;
    unit->built_in = g_strcompress(json_text_at(entry.notes, "built_in"));
    unit->lines = json_incref(json_object_get(entry.notes, "lines"));
    unit->resources = json_incref(json_object_get(entry.notes, "resources"));
    json_object_update(unit->inputs, entry.inputs);
    return true;
}

static void remember(Job *job, const Unit *unit, const char *key, const char *product)
{
    g_autofree char *place = place_of(unit);
    g_autofree char *built_in = g_strescape(unit->built_in, NULL);
    g_auto(CacheEntry) entry = {
        unit->purpose == UNIT_LINES ? g_bytes_new(NULL, 0) : file_bytes(product, NULL),
        json_incref(unit->inputs),
        json_pack("{ss ss sO* sO*}", "place", place, "built_in", built_in, "lines", unit->lines, "resources",
                  unit->resources),
    };
    if (entry.content)
        cache_put(job->judge->cache, key, &entry);
}

static bool make_product(Job *job, Unit *unit, const char *product, GError **error)
{
    g_autoptr(Words) flags = compile_flags(job, unit, unit->purpose);
    g_autoptr(Words) key = job_key(job, unit->file->is_answer ? "answer" : "program file");
    words_add(key, unit->file->name, unit->file->code, NULL);
    for (SourceFile *const *header = unit->file->headers; header && *header; header++)
        words_add(key, (*header)->name, (*header)->code, NULL);
    words_printf(key, "%d", unit->purpose);
    words_extend(key, words_list(flags));
    words_extend(key, words_list(unit->flags->native));
    g_autofree char *hash = hash_words(key);
    // A plain C++ file's headers are listed only for the simulator, and a cubin is of no use without its PTX.
    bool cacheable = (unit->file->is_cuda || unit_is_for_simulator(unit)) &&
                     !(unit->device_only && unit->purpose == UNIT_FOR_GPU);
    if (cacheable && restore(job, unit, hash, product))
        return true;
    unit->built_in = g_strdup(unit->folder);
    if (!compile_unit(job, unit, error))
        return false;
    unit_rename_findings(unit, &unit->findings);
    if (cacheable && unit->findings.count == 0)
        remember(job, unit, hash, product);
    return true;
}

bool unit_compile(Job *job, Unit *unit, GError **error)
{
    unit->inputs = json_object();
    Finding *refusal = source_file_refusal(unit->file);
    for (SourceFile *const *header = unit->file->headers; !refusal && header && *header; header++)
        refusal = source_file_refusal(*header);
    if (refusal)
        return finding_list_add(&unit->findings, refusal) != NULL;
    if (!(unit->folder = job_folder(job, error)))
        return false;
    g_autofree char *product = g_build_filename(unit->folder, "product", NULL);
    if (!make_product(job, unit, product, error))
        return false;
    if (unit->findings.count == 0) {
        unit->product = g_steal_pointer(&product);
        unit->ptx = unit->device_only ? compile_ptx_path(unit) : NULL;
    }
    return true;
}

void unit_clear(Unit *unit)
{
    g_free(unit->built_in);
    g_free(unit->product);
    g_free(unit->ptx);
    finding_list_clear(&unit->findings);
    json_decref(unit->inputs);
    json_decref(unit->lines);
    json_decref(unit->resources);
}
