#include "judge/build/preprocessed.h"

#include <stdlib.h>
#include <string.h>

// marker = "# " LINE [STRING]
bool preprocessed_next(PreprocessedLine *reader)
{
    while (reader->next && *reader->next) {
        const char *text = reader->text = reader->next;
        const char *end = strchrnul(text, '\n');
        reader->length = (size_t)(end - text);
        reader->next = *end ? end + 1 : end;
        reader->line++;
        if (text[0] != '#' || text[1] != ' ' || !g_ascii_isdigit(text[2]))
            return true;
        reader->line = (int)strtol(text + 2, NULL, 10) - 1;
        const char *open = memchr(text, '"', reader->length), *close = memrchr(text, '"', reader->length);
        if (open != close) {
            g_autofree char *escaped = g_strndup(open + 1, (size_t)(close - open - 1));
            g_free(reader->file);
            reader->file = g_strcompress(escaped);
        }
    }
    return false;
}

void preprocessed_clear(PreprocessedLine *reader)
{
    g_free(reader->file);
}
