// A suite for each student and a case for each exercise. What could not be graded is an error, not a failure.
#include "class/outputs.h"

// XML 1.0 cannot hold control characters even escaped, so they are made visible first.
static char *escaped(const char *text)
{
    g_autofree char *visible = text_visible(text);
    return g_markup_escape_text(visible, -1);
}

static void write_case(FILE *file, const char *student, const GradedExercise *exercise, const Mark *mark)
{
    g_autofree char *id = escaped(exercise->id);
    (void)fprintf(file, "    <testcase classname=\"%s\" name=\"%s\">\n      <properties>\n", student, id);
    if (mark->status != MARK_UNGRADED)
        (void)fprintf(file, "        <property name=\"points\" value=\"%s\"/>\n",
                      points_of(mark->points).text);
    (void)fprintf(file,
                  "        <property name=\"max_points\" value=\"%s\"/>\n"
                  "        <property name=\"review\" value=\"%s\"/>\n      </properties>\n",
                  points_of(exercise->points).text, mark->review ? "true" : "false");
    g_autofree char *explanation = mark_explanation(mark);
    g_autofree char *message = escaped(explanation);
    if (mark->status != MARK_PASS)
        (void)fprintf(file, "      <%s type=\"%s\" message=\"%s\"/>\n",
                      mark->status == MARK_UNGRADED ? "error" : "failure", mark_status_names[mark->status],
                      message);
    else if (*message)
        (void)fprintf(file, "      <system-out>%s</system-out>\n", message);
    (void)fputs("    </testcase>\n", file);
}

static void open_element(FILE *file, const char *start, const char *name, size_t tests, size_t passes,
                         size_t errors)
{
    (void)fprintf(file, "%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"0\">\n",
                  start, name, tests, tests - passes - errors, errors);
}

static void write_suite(FILE *file, const Gradebook *gradebook, const Student *student)
{
    size_t counts[MARK_STATUSES] = {0};
    for (size_t i = 0; i < gradebook->exercise_count; i++)
        counts[student->marks[i].status]++;
    g_autofree char *name = escaped(student->name);
    open_element(file, "  <testsuite", name, gradebook->exercise_count, counts[MARK_PASS],
                 counts[MARK_UNGRADED]);
    for (size_t i = 0; i < gradebook->exercise_count; i++)
        write_case(file, name, &gradebook->exercises[i], &student->marks[i]);
    (void)fputs("  </testsuite>\n", file);
}

void junit_write(FILE *file, const Gradebook *gradebook)
{
    g_autofree char *title = escaped(gradebook->title);
    (void)fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", file);
    open_element(file, "<testsuites", title, gradebook->students->len * gradebook->exercise_count,
                 gradebook_count(gradebook, MARK_PASS), gradebook_count(gradebook, MARK_UNGRADED));
    for (guint i = 0; i < gradebook->students->len; i++)
        write_suite(file, gradebook, gradebook_student(gradebook, i));
    (void)fputs("</testsuites>\n", file);
}
