// The container in which nvcc embeds device code.
#pragma once
#include "sim/ptx/ptx.h"

// As ptx_from_fat_binary, for an image that may be cut short or damaged.
const char *ptx_from_fat_image(const void *image, size_t size, size_t *length, PtxError *error);
