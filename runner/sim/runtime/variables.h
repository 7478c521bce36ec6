// The variables of the program's host code, by their addresses.
#pragma once
#include "sim/runtime/debug_info.h"
#include "sim/runtime/stack.h"

typedef struct {
    const char *name;
    uintptr_t address;
    size_t size;
    Dwarf_Die type;
} HostVariable;

// The variable that holds `address`, among those that are in scope in the frame. The frame may have gone.
bool variable_in_frame(const NativeFrame *frame, uintptr_t address, HostVariable *variable);

// The variable with static storage that holds `address`.
bool variable_static_at(uintptr_t address, HostVariable *variable);

// Those with static storage in turn; false past the last. One that cannot be read has size 0.
bool variable_static(size_t index, HostVariable *variable);

// A pointer, as the source spells it.
typedef struct {
    char text[128];      // "streams[1]", "pipeline.upload"
    Dwarf_Die pointee;   // set if `pointee_size` is
    size_t pointee_size; // 0 for void and for the opaque handles
} PointerPath;

// The pointer at `address` within the variable; false if something else lies there.
bool pointer_path_in(HostVariable *variable, uintptr_t address, PointerPath *path);

// Goes on to the pointer that lies `offset` bytes into what the path points at.
bool pointer_path_follow(PointerPath *path, size_t offset);

// The DW_ATE_ number of what it points at; 0 unless that is a base type.
unsigned pointer_path_encoding(PointerPath *path);
