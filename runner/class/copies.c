#include "class/copies.h"

#include "book/answers.h"
#include "class/intake/answer_text.h"

enum { LEAST_OWN_TOKENS = 40, MOST_NAMED = 5 };

// The words whose spelling is not the student's choice.
static bool is_fixed_word(const char *word)
{
    static GRegex *fixed;
    if (!fixed)
        fixed = g_regex_new(
            "^(__\\w+|(cuda|atomic|make_)\\w+|(thread|block)Idx|(block|grid)Dim|warpSize|u?(char|short|int|"
            "long)\\d?|"
            "(float|double)\\d?|u?int\\d+_t|size_t|bool|void|auto|signed|unsigned|const|constexpr|volatile|"
            "static|"
            "extern|struct|if|else|for|while|do|switch|case|default|break|continue|return|sizeof|true|false|"
            "f?(min|max|abs)f?|(sqrt|exp|log|pow|sin|cos)f?)$",
            G_REGEX_RAW, 0, NULL);
    return g_regex_match(fixed, word, 0, NULL);
}

// A name becomes the distance back to its last use, which renaming does not change. Each function starts
// afresh, since a name that two functions share may have been changed in only one.
static size_t add_tokens(GChecksum *sum, GBytes *source)
{
    g_auto(GStrv) tokens = code_tokens(source);
    g_autoptr(GHashTable) last_use = g_hash_table_new(g_str_hash, g_str_equal);
    size_t count = 0;
    for (int depth = 0; tokens[count]; count++) {
        char *token = tokens[count];
        bool is_coordinate = count > 0 && g_str_equal(tokens[count - 1], ".") && !token[1];
        bool is_name = (g_ascii_isalpha(*token) || *token == '_') && !is_coordinate && !is_fixed_word(token);
        size_t last = is_name ? GPOINTER_TO_SIZE(g_hash_table_lookup(last_use, token)) : 0;
        g_autofree char *shape = is_name ? g_strdup_printf("$%zu", last ? count + 1 - last : 0) : NULL;
        g_checksum_update(sum, (const guchar *)(shape ? shape : token),
                          (gssize)strlen(shape ? shape : token) + 1);
        if (is_name)
            g_hash_table_insert(last_use, token, GSIZE_TO_POINTER(count + 1));
        depth += (*token == '{') - (*token == '}');
        if (*token == '}' && depth == 0)
            g_hash_table_remove_all(last_use);
    }
    return count;
}

// NULL if the folder lacks a file.
static char *hash_of_folder(const Exercise *exercise, const char *folder, size_t *tokens)
{
    g_auto(GStrv) texts = answers_read_files(exercise, folder, NULL);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (char **text = texts; text && *text; text++) {
        g_autoptr(GBytes) source = g_bytes_new_static(*text, strlen(*text));
        *tokens += add_tokens(sum, source);
    }
    return texts ? g_strdup(g_checksum_get_string(sum)) : NULL;
}

void copies_fingerprint(Mark *mark, const Exercise *exercise, const GPtrArray *sources)
{
    if (exercise->task != TASK_WRITE)
        return;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    size_t tokens = 0, starter_tokens = 0, model_tokens = 0;
    for (guint i = 0; i < sources->len; i++)
        tokens += add_tokens(sum, sources->pdata[i]);
    g_free(hash_of_folder(exercise, exercise->directory, &starter_tokens));
    if (tokens < starter_tokens + LEAST_OWN_TOKENS)
        return;
    g_autofree char *model = hash_of_folder(exercise, exercise->solution_directory, &model_tokens);
    mark->code_hash = g_strdup(g_checksum_get_string(sum));
    mark->equals_model = g_strcmp0(model, mark->code_hash) == 0;
}

char *copies_suspicion(const Gradebook *gradebook, const Student *student, size_t exercise)
{
    const Mark *mark = &student->marks[exercise];
    g_autoptr(GString) equals = g_string_new(mark->equals_model ? "the model answer" : "");
    int count = 0;
    for (guint i = 0; mark->code_hash && i < gradebook->students->len; i++) {
        const Student *other = gradebook_student(gradebook, i);
        if (other != student && g_strcmp0(other->marks[exercise].code_hash, mark->code_hash) == 0 &&
            count++ < MOST_NAMED)
            g_string_append_printf(equals, "%s%s", equals->len ? ", " : "", other->name);
    }
    if (count > MOST_NAMED)
        g_string_append_printf(equals, " and %d more", count - MOST_NAMED);
    return equals->len
               ? g_strdup_printf("Apart from comments, spacing and names, the code equals that of: %s. The "
                                 "mark is not changed.",
                                 equals->str)
               : NULL;
}
