#include "judge/verification.h"

#include "book/answers.h"
#include "book/files.h"
#include "judge/lab_cases.h"
#include "judge/subject/built_program.h"

// A claim that waits to be tried.
typedef struct {
    Verification *verification;
    guint index;
    char *path;
    int *left; // of its verification's claims
} PendingClaim;

typedef struct {
    Judge *judge;
    GMutex lock;
    GCond progress;
} Verifier;

const char *role_name(Role role)
{
    return role == ROLE_STARTER ? "starter" : role == ROLE_RIGHT ? "right" : "wrong";
}

static bool is_counted(const Finding *finding, bool roots_only)
{
    return finding->severity == SEVERITY_ERROR && (!roots_only || finding->consequence_of == NO_ROOT);
}

static KindSet error_kinds(const Verdict *verdict, bool roots_only)
{
    KindSet kinds = 0;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (is_counted(finding, roots_only))
            kinds |= KIND_BIT(finding->kind);
    }
    return kinds;
}

static char *kinds_text(KindSet kinds)
{
    GString *text = g_string_new(NULL);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (kinds & KIND_BIT(kind))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", kind_name(kind));
    return g_string_free(text, FALSE);
}

char *error_kinds_text(const Verdict *verdict, bool roots_only)
{
    return kinds_text(error_kinds(verdict, roots_only));
}

Words *error_causes(const Verdict *verdict, bool roots_only)
{
    Words *causes = words_new();
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        const char *name = cause_name(finding->cause_id);
        if (name && is_counted(finding, roots_only) && !g_strv_contains(words_list(causes), name))
            words_add(causes, name, NULL);
    }
    return causes;
}

static char *first_words(const Verdict *verdict)
{
    if (verdict->problem || verdict->findings.count == 0)
        return g_strdup(verdict->problem ? verdict->problem : "");
    const Finding *first = verdict_finding(verdict, 0);
    g_autofree char *line =
        first->site_count ? g_strdup_printf("line %d: ", first->sites->line) : g_strdup("");
    return g_strconcat(line, first->message, first->cause ? " " : NULL, first->cause, NULL);
}

static bool includes_all(const char *const *words, const char *const *wanted)
{
    for (; *wanted; wanted++)
        if (!g_strv_contains(words, *wanted))
            return false;
    return true;
}

// A starter must get exactly the causes that are stated, and a wrong answer at least those.
static char *complaint_about_causes(const Claim *claim, const char *words)
{
    const char *const *stated = (const char *const *)claim->causes;
    bool exactly = claim->role == ROLE_STARTER;
    g_autoptr(Words) found = error_causes(claim->verdict, exactly);
    if (!*stated ||
        (includes_all(words_list(found), stated) && (!exactly || includes_all(stated, words_list(found)))))
        return NULL;
    g_autofree char *stated_text = g_strjoinv(", ", claim->causes);
    g_autofree char *found_text = g_strjoinv(", ", (char **)words_list(found));
    return g_strdup_printf("should get the cause %s, but gets %s: %s", stated_text,
                           *found_text ? found_text : "none", words);
}

static char *complaint_about(const Claim *claim)
{
    KindSet stated = claim->fails_with;
    const Verdict *verdict = claim->verdict;
    g_autofree char *words = first_words(verdict);
    if (verdict->outcome == OUTCOME_UNCHECKED || verdict->problem)
        return g_strdup_printf("was not checked: %s", words);
    KindSet found = error_kinds(verdict, claim->role != ROLE_WRONG);
    g_autofree char *found_text = kinds_text(found);
    g_autofree char *stated_text = kinds_text(stated);
    if (claim->role == ROLE_RIGHT)
        return found ? g_strdup_printf("should pass, but fails with %s on seed %u: %s", found_text,
                                       claim->seed, words)
                     : NULL;
    if (verdict->outcome == OUTCOME_PASS)
        return g_strdup_printf("should fail with %s, but passes", stated_text);
    if (claim->role == ROLE_STARTER ? found == stated : (found & stated) == stated)
        return complaint_about_causes(claim, words);
    return g_strdup_printf("should fail with %s, but %s %s: %s", stated_text,
                           claim->role == ROLE_STARTER ? "its root causes are" : "gets", found_text, words);
}

// `grade` builds in a sandbox, which would hide such a header and so fail every student.
static char *complaint_about_headers(Judge *judge, const Attempt *attempt)
{
    g_auto(Subject) subject = {0};
    g_autoptr(Job) job = job_new(judge, NULL);
    g_auto(BuiltProgram) program = {.subject = &subject};
    if (!subject_open(&subject, judge, attempt, NULL) || !program_build(job, &program, NULL))
        return NULL;
    const char *header = program_undeclared_input(&program);
    return header ? g_strdup_printf("includes %s, which `grade` would not let the compiler read. Name its "
                                    "folder in nvcc_flags, as -I with an absolute path.",
                                    header)
                  : NULL;
}

// An answer that passes the open cases gets the verdict of the first hidden one that it does not pass. A
// starter's stated faults are those that its learner sees.
static Verdict *judge_claim(Judge *judge, const Attempt *attempt, Role role, GError **error)
{
    const Exercise *exercise = attempt->exercise;
    g_autoptr(LabCases) cases = lab_cases_new(judge, attempt);
    g_autoptr(Verdict) open = lab_cases_judge_open(cases, error);
    for (size_t i = 0;
         open && open->outcome == OUTCOME_PASS && role != ROLE_STARTER && i < exercise->hidden_case_count;
         i++) {
        g_autoptr(Verdict) hidden =
            lab_cases_judge(cases, (CaseRequest){exercise->case_count + i, .seed = attempt->seed}, error);
        if (!hidden || hidden->outcome != OUTCOME_PASS)
            return g_steal_pointer(&hidden);
    }
    return g_steal_pointer(&open);
}

static void try_claim(void *item, void *data)
{
    g_autofree PendingClaim *pending = item;
    g_autofree char *path = pending->path;
    Verifier *verifier = data;
    const Exercise *exercise = pending->verification->exercise;
    Claim *claim = &g_array_index(pending->verification->claims, Claim, pending->index);
    // A wrong answer has failed before it gets to the GPU. The sanitizer decides nothing, so it sees only the
    // starter and the model answer.
    Attempt attempt = {.exercise = exercise,
                       .file = path,
                       .name = exercise->file,
                       .seed = claim->seed,
                       .without_gpu = claim->role == ROLE_WRONG || claim->seed != JUDGE_DEFAULT_SEED,
                       .without_sanitizer = claim->role != ROLE_STARTER && !claim->is_model};
    g_autoptr(GError) error = NULL;
    claim->verdict = judge_claim(verifier->judge, &attempt, claim->role, &error);
    claim->complaint = claim->verdict ? complaint_about(claim) : g_strdup(error->message);
    if (!claim->complaint && !attempt.without_gpu && !attempt.without_sanitizer)
        claim->complaint = complaint_about_headers(verifier->judge, &attempt);
    g_mutex_lock(&verifier->lock);
    --*pending->left;
    g_cond_signal(&verifier->progress);
    g_mutex_unlock(&verifier->lock);
}

static void add_claim(Verification *verification, GPtrArray *queue, const VerifyOptions *options, Claim claim,
                      const char *path)
{
    if (options->answer && !g_str_equal(options->answer, claim.name))
        return;
    PendingClaim *pending = g_new(PendingClaim, 1);
    *pending = (PendingClaim){verification, verification->claims->len, g_strdup(path), NULL};
    g_ptr_array_add(queue, pending);
    claim.name = g_strdup(claim.name);
    claim.causes = g_strdupv(claim.causes);
    g_array_append_val(verification->claims, claim);
}

static bool write_answer(const Exercise *exercise, const Answer *answer, const char *folder, GError **error)
{
    for (size_t i = 0; exercise->files[i]; i++)
        if (!files_write_below(folder, exercise->files[i], answer->sources[i], strlen(answer->sources[i]),
                               0600, error))
            return false;
    return true;
}

// Later seeds come last, when the first has left the compiled answer in the cache.
static bool add_answers(Job *job, Verification *verification, GPtrArray *queue, const VerifyOptions *options,
                        GError **error)
{
    g_autoptr(GPtrArray) answers = answers_load(verification->exercise, error);
    const char *folder = answers ? job_folder(job, error) : NULL;
    for (int round = 0; folder && round < options->seeds; round++)
        for (guint i = 0; i < answers->len; i++) {
            const Answer *answer = answers->pdata[i];
            g_autofree char *own_folder = g_strdup_printf("%s/%u", folder, i);
            g_autofree char *path = g_build_filename(own_folder, verification->exercise->file, NULL);
            if (round == 0 && !write_answer(verification->exercise, answer, own_folder, error))
                return false;
            Claim claim = {answer->fails_with ? ROLE_WRONG : ROLE_RIGHT,
                           answer->name,
                           JUDGE_DEFAULT_SEED + (guint32)round,
                           answer->fails_with,
                           answer->causes,
                           .is_model = i == 0};
            if (round == 0 || claim.role == ROLE_RIGHT)
                add_claim(verification, queue, options, claim, path);
        }
    return folder != NULL;
}

static void clear_claim(void *data)
{
    Claim *claim = data;
    g_free(claim->name);
    g_strfreev(claim->causes);
    verdict_free(claim->verdict);
    g_free(claim->complaint);
}

static void begin_verification(Job *job, GThreadPool *pool, Verification *verification, int *left,
                               const VerifyOptions *options)
{
    const Exercise *exercise = verification->exercise;
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    verification->claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    g_array_set_clear_func(verification->claims, clear_claim);
    Claim starter = {ROLE_STARTER, "starter", JUDGE_DEFAULT_SEED, exercise->fails_with,
                     .causes = exercise->causes};
    add_claim(verification, queue, options, starter, exercise->starter_path);
    g_autoptr(GError) error = NULL;
    if (!add_answers(job, verification, queue, options, &error))
        verification->complaint = g_strdup(error->message);
    else if (queue->len == 0)
        verification->complaint = g_strdup_printf("it has no answer named %s", options->answer);
    *left = (int)queue->len;
    for (guint i = 0; i < queue->len; i++) {
        ((PendingClaim *)queue->pdata[i])->left = left;
        g_thread_pool_push(pool, queue->pdata[i], NULL);
    }
}

void verify_exercises(Judge *judge, const GPtrArray *exercises, const VerifyOptions *options)
{
    Verifier verifier = {.judge = judge};
    g_mutex_init(&verifier.lock);
    g_cond_init(&verifier.progress);
    g_autoptr(Job) job = job_new(judge, NULL);
    GThreadPool *pool = g_thread_pool_new(try_claim, &verifier, options->jobs, FALSE, NULL);
    g_autofree Verification *verifications = g_new0(Verification, exercises->len);
    g_autofree int *left = g_new0(int, exercises->len);
    for (guint i = 0; i < exercises->len; i++) {
        verifications[i].exercise = exercises->pdata[i];
        begin_verification(job, pool, &verifications[i], &left[i], options);
    }
    for (guint i = 0; i < exercises->len; i++) {
        g_mutex_lock(&verifier.lock);
        while (left[i] > 0)
            g_cond_wait(&verifier.progress, &verifier.lock);
        g_mutex_unlock(&verifier.lock);
        options->on_verification(&verifications[i], options->data);
        g_array_unref(verifications[i].claims);
        g_free(verifications[i].complaint);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    g_cond_clear(&verifier.progress);
    g_mutex_clear(&verifier.lock);
}

bool verification_holds(const Verification *verification)
{
    for (guint i = 0; i < verification->claims->len; i++)
        if (g_array_index(verification->claims, Claim, i).complaint)
            return false;
    return !verification->complaint;
}
