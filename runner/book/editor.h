#pragma once
#include "book/store.h"

// Lets clangd understand the workspace's files. Settings that the learner has changed are left alone.
bool editor_write_settings(Store *store, GError **error);
