#include "uv/search.h"

#include "uv/chain.h"

#define LIKELY_FILL 0.8
enum { USUAL_SIDE = 1024, START_WORK = 250000, START_WORK_PER_ITEM = 3500 }; // of a chain's bisection, roughly

// Each round ends the worse half of the chains, and shares their work among the rest.
typedef struct {
    int chains, least_chains, rounds;
    int64_t work;      // in all, for climbing; the first bisections may take as much again
    size_t snug_steps; // in every second chain's first plan
} Budget;

static const Budget BUDGETS[] = {
    [EFFORT_FAST] = {1, 1, 1, 0, 0},
    [EFFORT_NORMAL] = {2, 1, 1, 3500000, LEADERS},
    [EFFORT_BEST] = {16, 2, 4, 120000000, SIZE_MAX},
};

size_t puzzle_capacity(const Puzzle *puzzle) {
    size_t across = (size_t)((puzzle->side + puzzle->padding) / (1 + puzzle->padding));
    return across * across;
}

// Solves area s^2 + bands s = room, where the bands are the margins along the items and the room lacks their corners.
double puzzle_likely_scale(const Puzzle *puzzle) {
    double gap = puzzle->padding + 1, page = LIKELY_FILL * puzzle->side * puzzle->side, area = 0, bands = 0;
    double room = MAX(page - gap * gap * (double)puzzle->count, page / 100);
    for (const Silhouette *item = puzzle->items; item < puzzle->items + puzzle->count; item++) {
        area += MIN(item->area, item->hull_area);
        bands += item->perimeter * gap / 2;
    }
    double divisor = bands + sqrt(bands * bands + 4 * area * room), most = puzzle_max_scale(puzzle);
    return divisor > 0 ? MIN(2 * room / divisor, most) : most;
}

// Work on a small page is little, and so is the gain from more of it. Many items leave room for few chains.
static Budget budget_for(const Puzzle *puzzle, Effort effort, double share) {
    Budget budget = BUDGETS[effort];
    double page = (double)puzzle->side * puzzle->side / (USUAL_SIDE * USUAL_SIDE);
    budget.work = (int64_t)((double)budget.work * share * MIN(page, 1));
    while (budget.chains > budget.least_chains &&
           budget.chains * page * (START_WORK + START_WORK_PER_ITEM * (double)puzzle->count) > (double)budget.work)
        budget.chains /= 2;
    return budget;
}

typedef struct {
    Budget budget;
    double likely, limit;
    const Workers *workers;
    Chain *chains; // the best first
    int active, round;
} Search;

static void run_chain(void *context, size_t index) {
    enum { STAGES = 8 };
    const Search *search = context;
    const Budget *budget = &search->budget;
    Chain *chain = &search->chains[index];
    if (search->round == 0 && (search->limit > SEARCH_HOPE * search->likely || !chain_try(chain, search->limit)))
        chain_bisect(chain, search->likely, search->limit);
    int64_t start = chain->bench.work, work = budget->work / budget->rounds / search->active;
    for (int stage = 1; stage <= STAGES; stage++) {
        chain_climb(chain, search->limit, start + work * stage / STAGES);
        if ((int)index == search->active - 1)
            workers_report(search->workers, "pack", (size_t)search->round * STAGES + (size_t)stage,
                           (size_t)budget->rounds * STAGES);
    }
}

static int compare_chains(const void *first, const void *second) {
    const Chain *a = first, *b = second;
    return a->best_scale != b->best_scale ? COMPARE(b->best_scale, a->best_scale) : COMPARE(a->number, b->number);
}

Solution search_scale(const Puzzle *puzzle, double wanted, Effort effort, double share, const Workers *workers) {
    Budget budget = budget_for(puzzle, effort, share);
    Search search = {budget,  puzzle_likely_scale(puzzle),       MIN(wanted, puzzle_max_scale(puzzle)),
                     workers, NEW(Chain, (size_t)budget.chains), budget.chains,
                     0};
    for (int c = 0; c < budget.chains; c++)
        search.chains[c] = chain_new(puzzle, c, budget.snug_steps, workers);
    workers_report(workers, "pack", 0, 0);
    // What fits at the first try needs no search.
    if (search.limit < search.likely)
        chain_try(search.chains, search.limit);
    for (; search.round < budget.rounds && search.chains[0].best_scale < search.limit; search.round++) {
        workers_run(workers, NULL, (size_t)search.active, run_chain, &search);
        sort_items(search.chains, (size_t)search.active, sizeof(Chain), compare_chains);
        search.active = search.active > 2 ? search.active / 2 : search.active;
    }
    Solution solution = {search.chains[0].best_scale, memory_copy(search.chains[0].best, puzzle->count, sizeof(Step))};
    for (int c = 0; c < budget.chains; c++)
        chain_free(&search.chains[c]);
    free(search.chains);
    return solution;
}
