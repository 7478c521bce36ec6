#include "judge/verification.h"

#include "book/answers.h"
#include "judge/build/job.h"

// A claim that waits to be tried.
typedef struct {
    Verification *verification;
    guint index;
    char *path;
    KindSet fails_with;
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

static KindSet error_kinds(const Verdict *verdict, bool roots_only)
{
    KindSet kinds = 0;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = verdict_finding(verdict, i);
        if (finding->severity == SEVERITY_ERROR && (!roots_only || finding->consequence_of < 0))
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

static char *first_words(const Verdict *verdict)
{
    if (verdict->problem || verdict->findings.count == 0)
        return g_strdup(verdict->problem ? verdict->problem : "");
    const Finding *first = verdict_finding(verdict, 0);
    g_autofree char *line =
        first->site_count ? g_strdup_printf("line %d: ", first->sites->line) : g_strdup("");
    return g_strconcat(line, first->message, first->cause ? " " : NULL, first->cause, NULL);
}

static char *complaint_about(const Claim *claim, KindSet stated)
{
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
        return NULL;
    return g_strdup_printf("should fail with %s, but %s %s: %s", stated_text,
                           claim->role == ROLE_STARTER ? "its root causes are" : "gets", found_text, words);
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
                       .without_sanitizer = pending->index > 1};
    g_autoptr(GError) error = NULL;
    claim->verdict = judge_attempt(verifier->judge, &attempt, &error);
    claim->complaint =
        claim->verdict ? complaint_about(claim, pending->fails_with) : g_strdup(error->message);
    g_mutex_lock(&verifier->lock);
    --*pending->left;
    g_cond_signal(&verifier->progress);
    g_mutex_unlock(&verifier->lock);
}

static void add_claim(Verification *verification, GPtrArray *queue, Claim claim, const char *path,
                      KindSet fails_with)
{
    PendingClaim *pending = g_new(PendingClaim, 1);
    *pending = (PendingClaim){verification, verification->claims->len, g_strdup(path), fails_with, NULL};
    g_ptr_array_add(queue, pending);
    g_array_append_val(verification->claims, claim);
}

// Later seeds come last, when the first has left the compiled answer in the cache.
static bool add_answers(Job *job, Verification *verification, GPtrArray *queue, int seeds, GError **error)
{
    g_autoptr(GPtrArray) answers = answers_load(verification->exercise, error);
    const char *folder = answers ? job_folder(job, error) : NULL;
    for (int round = 0; folder && round < seeds; round++)
        for (guint i = 0; i < answers->len; i++) {
            const Answer *answer = answers->pdata[i];
            g_autofree char *path = g_strdup_printf("%s/%u.cu", folder, i);
            if (round == 0 &&
                !g_file_set_contents_full(path, answer->source, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
                return false;
            if (round == 0 || !answer->fails_with)
                add_claim(verification, queue,
                          (Claim){answer->fails_with ? ROLE_WRONG : ROLE_RIGHT, g_strdup(answer->name),
                                  JUDGE_DEFAULT_SEED + (guint32)round, NULL, NULL},
                          path, answer->fails_with);
        }
    return folder != NULL;
}

static void clear_claim(void *data)
{
    Claim *claim = data;
    g_free(claim->name);
    verdict_free(claim->verdict);
    g_free(claim->complaint);
}

static void begin_verification(Job *job, GThreadPool *pool, Verification *verification, int *left, int seeds)
{
    const Exercise *exercise = verification->exercise;
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    verification->claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    g_array_set_clear_func(verification->claims, clear_claim);
    add_claim(verification, queue, (Claim){ROLE_STARTER, g_strdup("starter"), JUDGE_DEFAULT_SEED, NULL, NULL},
              exercise->starter_path, exercise->fails_with);
    g_autoptr(GError) error = NULL;
    if (!add_answers(job, verification, queue, seeds, &error))
        verification->complaint = g_strdup(error->message);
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
        begin_verification(job, pool, &verifications[i], &left[i], options->seeds);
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
