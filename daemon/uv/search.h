#pragma once
// Looks for the largest scale at which silhouettes fit one page. Budgets count work, never time, and the thread count
// plays no part in the result.

#include "layout/layout.h"
#include "uv/trial.h"

// The owner frees `steps`.
typedef struct {
    double scale;
    Step *steps; // one for each item
} Solution;

size_t puzzle_capacity(const Puzzle *puzzle); // how many items a page holds when each is a single cell
// A rough figure for the scale that a search will find. It is not worth hoping for more than SEARCH_HOPE times that.
#define SEARCH_HOPE 1.2
double puzzle_likely_scale(const Puzzle *puzzle);

// Stops at `wanted`, and spends `share` of the effort's budget. The items must be within the capacity.
// The scale is 0 where none was found. After a cancel the solution means nothing.
Solution search_scale(const Puzzle *puzzle, double wanted, Effort effort, double share, const Workers *workers);
