// The async proxy: bulk copies, st.async and wgmma (PTX ISA 8.6). An operation's accesses are ordered after
// what its thread had seen at the start, and before only what follows a wait for it.
//
// Their records hold the issuing warp and lanes, but a time that names the operation. Such a time is above
// every barrier's, and above every later operation's, so no comparison of times ever orders it.
#pragma once
#include "sim/check/order.h"

static inline uint32_t async_time(AsyncId id)
{
    return ~id;
}

static inline bool time_is_async(uint32_t time)
{
    return time > INT32_MAX;
}

// A clock holds 1 for this key once the operation is known to be complete.
static inline uint64_t async_key(uint32_t time)
{
    return UINT64_C(2) << 40 | (uint32_t)~time;
}

static inline unsigned proxy_fence_layer(bool is_shared)
{
    return is_shared ? LAYER_PROXY_FENCED_SHARED : LAYER_PROXY_FENCED_GLOBAL;
}
