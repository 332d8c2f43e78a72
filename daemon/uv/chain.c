#include "uv/chain.h"

#include <string.h>

#define SCALE_STEP 1.005
#define FIRST_STRIDE 1.04
#define LONGEST_STRIDE 4.0
enum { TURNED_AT_START = 2 };
enum { PERCENT_PROMOTED = 5, PERCENT_MOVED = 25, PERCENT_OTHER_RULE = 10 }; // of all changes; the rest are turns

static size_t random_below(Chain *chain, size_t bound) {
    chain->seed = chain->seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(chain->seed >> 33) % bound;
}

// The earlier angles are the likelier ones.
static void turn_at_random(Chain *chain, Step *step) {
    size_t angles = chain->bench.puzzle->items[step->item].angles.count;
    if (random_below(chain, 2))
        step->angle = (uint8_t)random_below(chain, random_below(chain, angles) + 1);
    step->quarter = random_below(chain, 3) ? (uint8_t)random_below(chain, 4) : ANY_QUARTER;
}

typedef struct {
    double size;
    uint32_t item;
} Ranked;

static int compare_ranked(const void *first, const void *second) {
    const Ranked *a = first, *b = second;
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->item, b->item);
}

// A long thin item can be as hard to place as a large one; chains differ in how much they make of that.
Step *chain_first_plan(const Puzzle *puzzle, int number) {
    double length_weight = number / 2 % 2 ? 0.03 : 0.002;
    Ranked *ranked = NEW(Ranked, puzzle->count);
    for (uint32_t i = 0; i < puzzle->count; i++) {
        const Silhouette *item = &puzzle->items[i];
        ranked[i] = (Ranked){item->hull_area + length_weight * item->perimeter * item->perimeter, i};
    }
    sort_items(ranked, puzzle->count, sizeof *ranked, compare_ranked);
    Step *steps = NEW(Step, puzzle->count);
    for (size_t i = 0; i < puzzle->count; i++)
        steps[i] = (Step){.item = ranked[i].item, .quarter = ANY_QUARTER};
    free(ranked);
    return steps;
}

Chain chain_new(const Puzzle *puzzle, int number, size_t snug_steps, const Workers *workers) {
    Chain chain = {.number = number,
                   .seed = (uint64_t)number,
                   .workers = workers_alone(workers),
                   .bench = bench_new(puzzle),
                   .best = NEW(Step, puzzle->count),
                   .current = chain_first_plan(puzzle, number),
                   .candidate = NEW(Step, puzzle->count)};
    for (size_t i = 0; i < puzzle->count; i++) {
        chain.current[i].snug = number % 2 && i < snug_steps;
        if (number >= 4 && i < TURNED_AT_START)
            turn_at_random(&chain, &chain.current[i]);
    }
    return chain;
}

void chain_free(Chain *chain) {
    bench_free(&chain->bench);
    free(chain->best);
    free(chain->current);
    free(chain->candidate);
}

static void copy_plan(const Chain *chain, Step *to, const Step *from) {
    memcpy(to, from, chain->bench.puzzle->count * sizeof(Step));
}

static void take_outcome(Chain *chain, Outcome outcome) {
    chain->outcome = outcome;
    if (outcome.overflow == 0 && chain->bench.scale > chain->best_scale) {
        chain->best_scale = chain->bench.scale;
        copy_plan(chain, chain->best, chain->current);
    }
}

static void run_at(Chain *chain, double scale, int64_t bound) {
    bench_set_scale(&chain->bench, scale);
    take_outcome(chain, trial_run(&chain->bench, chain->current, 0, bound, &chain->workers));
}

bool chain_try(Chain *chain, double scale) {
    run_at(chain, scale, 0);
    return chain->outcome.overflow == 0;
}

// Takes ever longer strides until it has a scale that fits and one that does not, and then halves the gap.
void chain_bisect(Chain *chain, double start, double limit) {
    double too_large = INFINITY, scale = MIN(start, limit), stride = FIRST_STRIDE;
    double hopeless = puzzle_max_scale(chain->bench.puzzle) / chain->bench.puzzle->side; // each item is one cell
    while (!workers_cancelled(&chain->workers)) {
        too_large = chain_try(chain, scale) ? too_large : scale;
        double fits = chain->best_scale;
        if (fits >= limit || too_large <= MAX(fits * SCALE_STEP, hopeless))
            return;
        scale = fits == 0 ? too_large / stride : isinf(too_large) ? MIN(fits * stride, limit) : sqrt(fits * too_large);
        stride = MIN(stride * stride, LONGEST_STRIDE);
    }
}

static void move_step(Step *steps, size_t from, size_t to) {
    Step moved = steps[from];
    if (from < to)
        memmove(steps + from, steps + from + 1, (to - from) * sizeof(Step));
    else
        memmove(steps + to + 1, steps + to, (from - to) * sizeof(Step));
    steps[to] = moved;
}

// Changes the candidate before or at the first step that overflowed, and gives the first that may now land elsewhere.
static size_t change_plan(Chain *chain) {
    Step *steps = chain->candidate;
    size_t culprit = 0;
    while (culprit + 1 < chain->outcome.placed && !steps[culprit].overflow)
        culprit++;
    size_t kind = random_below(chain, 100), reach = MIN(culprit + 2, chain->outcome.placed);
    size_t early = random_below(chain, LEADERS) + 1,
           chosen = random_below(chain, random_below(chain, 2) ? reach : MIN(reach, early));
    if (kind < PERCENT_PROMOTED) {
        move_step(steps, culprit, MIN(chosen, culprit));
        return MIN(chosen, culprit);
    }
    size_t other = random_below(chain, MIN(reach, 2 * chosen + 4));
    if (kind < PERCENT_PROMOTED + PERCENT_MOVED && other != chosen) {
        move_step(steps, chosen, other);
        return MIN(chosen, other);
    }
    if (kind >= 100 - PERCENT_OTHER_RULE)
        steps[chosen].snug = !steps[chosen].snug;
    else
        turn_at_random(chain, &steps[chosen]);
    return chosen;
}

// Fit is not monotonic in scale, and depends much on the order and the angles. So ask for a little more than the best
// so far, and keep each change of plan that overflows no more.
void chain_climb(Chain *chain, double limit, int64_t work) {
    while (chain->bench.work < work && chain->best_scale > 0 && chain->best_scale < limit &&
           !workers_cancelled(&chain->workers)) {
        if (!chain->climbing || chain->outcome.overflow == 0) {
            run_at(chain, MIN(chain->best_scale * SCALE_STEP, limit), INT64_MAX);
            chain->climbing = true;
            continue;
        }
        copy_plan(chain, chain->candidate, chain->current);
        size_t first = change_plan(chain);
        Outcome outcome = trial_run(&chain->bench, chain->candidate, first, chain->outcome.overflow, &chain->workers);
        if (outcome.overflow <= chain->outcome.overflow) {
            copy_plan(chain, chain->current, chain->candidate);
            take_outcome(chain, outcome);
        }
    }
}
