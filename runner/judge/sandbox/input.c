#include "judge/sandbox/input.h"

#include <errno.h>
#include <unistd.h>

struct Input {
    GMutex lock;
    GString *bytes;
    bool ended;
};

Input *input_new(void)
{
    Input *input = g_new0(Input, 1);
    g_mutex_init(&input->lock);
    input->bytes = g_string_new(NULL);
    return input;
}

Input *input_new_fixed(const char *text)
{
    Input *input = input_new();
    g_string_append(input->bytes, text);
    input->ended = true;
    return input;
}

void input_free(Input *input)
{
    g_string_free(input->bytes, TRUE);
    g_mutex_clear(&input->lock);
    g_free(input);
}

// Reading the terminal from the background would stop us.
static bool in_background(void)
{
    pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground >= 0 && foreground != getpgrp();
}

// False if nothing is there yet.
static bool read_more(Input *input)
{
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) <= 0)
        return false;
    char chunk[65536];
    ssize_t size = in_background() ? 0 : read(STDIN_FILENO, chunk, sizeof chunk);
    if (size > 0)
        g_string_append_len(input->bytes, chunk, size);
    else if (size == 0 || (errno != EINTR && errno != EAGAIN))
        input->ended = true;
    return true;
}

struct pollfd feed_advance(Feed *feed)
{
    if (feed->pipe < 0)
        return (struct pollfd){.fd = -1};
    Input *input = feed->input;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&input->lock);
    if (feed->sent == input->bytes->len && !input->ended && !read_more(input))
        return (struct pollfd){.fd = STDIN_FILENO, .events = POLLIN};
    ssize_t written = write(feed->pipe, input->bytes->str + feed->sent, input->bytes->len - feed->sent);
    feed->sent += (size_t)MAX(written, 0);
    if (input->ended && feed->sent == input->bytes->len) {
        close(feed->pipe);
        feed->pipe = -1;
    }
    return (struct pollfd){.fd = feed->pipe, .events = POLLOUT};
}
