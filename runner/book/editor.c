#include "book/editor.h"

bool editor_write_settings(Store *store, GError **error)
{
    return store_write_text(store, "compile_flags.txt", "-xcuda\n-std=c++17\n", STORE_IF_ABSENT, error);
}
