#include "judge/simulate/progress.h"

static void read_progress(ProgressReader *reader, const json_t *progress)
{
    RunProgress *now = &reader->now;
    gint64 time = g_get_monotonic_time(), blocks_done = json_integer_at(progress, "blocks_done");
    gint64 launches = json_integer_at(progress, "launches_done");
    const char *kernel = json_text_at(progress, "kernel");
    if (launches != now->launches_done || g_strcmp0(kernel, reader->kernel) != 0 ||
        blocks_done < now->blocks_done) {
        reader->first_seen_at = time;
        reader->first_seen_blocks = blocks_done;
    }
    g_free(reader->kernel);
    reader->kernel = g_strdup(kernel);
    *now = (RunProgress){now->run, launches, reader->kernel, blocks_done, json_integer_at(progress, "blocks"),
                         -1};
    double seconds = (double)(time - reader->first_seen_at) / G_USEC_PER_SEC;
    if (seconds >= 1 && blocks_done > reader->first_seen_blocks)
        now->seconds_left =
            seconds * (double)(now->blocks - blocks_done) / (double)(blocks_done - reader->first_seen_blocks);
}

static void read_fault(const ProgressReader *reader, json_t *found)
{
    const Attempt *attempt = reader->program->subject->attempt;
    program_rename_json(reader->program, found);
    g_autoptr(Finding) finding = finding_from_json(found);
    if (finding && attempt->on_fault && finding_is_fault(finding) && finding->kind != KIND_LIMIT)
        attempt->on_fault(finding, attempt->data);
}

void progress_poll(const GString *stream, void *data)
{
    ProgressReader *reader = data;
    if (reader->read > stream->len) // the process was started again
        reader->read = 0;
    for (const char *end; (end = memchr(stream->str + reader->read, '\n', stream->len - reader->read));) {
        const char *start = stream->str + reader->read;
        json_auto_t *line = json_loadb(start, (size_t)(end - start), 0, NULL);
        reader->read = (size_t)(end + 1 - stream->str);
        if (json_object_get(line, "progress"))
            read_progress(reader, json_object_get(line, "progress"));
        else if (json_object_get(line, "found"))
            read_fault(reader, json_object_get(line, "found"));
    }
    const Attempt *attempt = reader->program->subject->attempt;
    attempt->on_progress(&reader->now, attempt->data);
}

void progress_reader_clear(ProgressReader *reader)
{
    g_free(reader->kernel);
}
