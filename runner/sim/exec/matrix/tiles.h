// Moving matrices between memory and registers.
#pragma once
#include "sim/exec/step.h"

void exec_move_tile(const Step *step); // wmma.load and wmma.store
void exec_move_rows(const Step *step); // ldmatrix and stmatrix
void exec_transpose(const Step *step); // movmatrix
