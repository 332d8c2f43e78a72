#pragma once
// One line of search: a plan of steps that is changed little by little. Chains share nothing but the puzzle, so
// threads cannot change what they find.

#include "uv/trial.h"

typedef struct {
    int number;
    uint64_t seed;
    Workers workers;
    Bench bench;
    double best_scale; // 0 until a plan has fitted
    Step *best, *current, *candidate;
    Outcome outcome; // of the current plan, at the bench's scale
    bool climbing;
} Chain;

// The largest items first; the caller frees it.
Step *chain_first_plan(const Puzzle *puzzle, int number);

// Chains of different numbers start from different plans.
Chain chain_new(const Puzzle *puzzle, int number, size_t snug_steps, const Workers *workers);
void chain_free(Chain *chain);

bool chain_try(Chain *chain, double scale); // whether the current plan fits
// Finds about the largest scale up to `limit` at which the current plan fits.
void chain_bisect(Chain *chain, double start, double limit);
// Looks for a plan that fits at a larger scale, until the bench's work reaches `work`.
void chain_climb(Chain *chain, double limit, int64_t work);
