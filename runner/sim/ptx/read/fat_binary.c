#include "sim/ptx/read/fat_binary.h"

#include <stdio.h>
#include <string.h>

#define WRAPPER_MAGIC 0x466243b1U
#define IMAGE_MAGIC 0xba55ed50U
enum { KIND_PTX = 1, COMPRESSED_BY_LZ4 = 0x2000, COMPRESSED_BY_ZSTD = 0x8000, OUR_ARCHITECTURE = 80 };

typedef struct {
    uint32_t magic, version;
    const void *image;
} Wrapper;

typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t entry_bytes;
} ImageHeader;

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t payload_size;
    uint32_t compressed_size, options_offset;
    uint16_t minor, major;
    uint32_t architecture, name_offset, name_size;
    uint64_t flags;
} EntryHeader;

static const char *fail(PtxError *error, const char *message)
{
    error->line = 0;
    snprintf(error->message, sizeof error->message, "%s", message);
    return NULL;
}

// The newest PTX that our GPU could run; failing that, the oldest.
static bool suits_better(uint32_t architecture, uint32_t best)
{
    return best > OUR_ARCHITECTURE ? architecture < best
                                   : architecture > best && architecture <= OUR_ARCHITECTURE;
}

const char *ptx_from_fat_image(const void *image, size_t size, size_t *length, PtxError *error)
{
    static const char damaged[] = "the fat binary is damaged";
    ImageHeader header;
    if (size < sizeof header)
        return fail(error, damaged);
    memcpy(&header, image, sizeof header);
    if (header.magic != IMAGE_MAGIC || header.header_size > size ||
        header.entry_bytes > size - header.header_size)
        return fail(error, damaged);

    const char *at = (const char *)image + header.header_size, *text = NULL;
    const char *lack = "the fat binary holds no PTX";
    uint32_t best = UINT32_MAX;
    for (uint64_t left = header.entry_bytes; left > 0;) {
        EntryHeader entry;
        if (left < sizeof entry)
            return fail(error, damaged);
        memcpy(&entry, at, sizeof entry);
        if (entry.header_size < sizeof entry || entry.header_size > left ||
            entry.payload_size > left - entry.header_size)
            return fail(error, damaged);
        if (entry.kind == KIND_PTX && entry.flags & (COMPRESSED_BY_LZ4 | COMPRESSED_BY_ZSTD)) {
            lack = "the PTX in the fat binary is compressed; build it with --no-compress";
        } else if (entry.kind == KIND_PTX && suits_better(entry.architecture, best)) {
            best = entry.architecture;
            text = at + entry.header_size;
            *length = strnlen(text, entry.payload_size);
        }
        at += entry.header_size + entry.payload_size;
        left -= entry.header_size + entry.payload_size;
    }
    return text ? text : fail(error, lack);
}

const char *ptx_from_fat_binary(const void *wrapper, size_t *length, PtxError *error)
{
    Wrapper known;
    memcpy(&known, wrapper, sizeof known);
    if (known.magic != WRAPPER_MAGIC || !known.image)
        return fail(error, "this is not a fat binary");
    // Only the image itself says how long it is.
    return ptx_from_fat_image(known.image, PTRDIFF_MAX, length, error);
}
