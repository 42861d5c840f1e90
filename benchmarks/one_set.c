/* baseline.c on a single set: one_set nim|outcome MOVE... (ascending). Prints its period and preperiod. */
#define main baseline_main
#include "baseline.c"
#undef main

int main(int argc, char **argv) {
    int moves[62];
    if (argc < 3 || argc > 64) return 2;
    outcomes_only = !strcmp(argv[1], "outcome");
    for (int i = 2; i < argc; i++) moves[i - 2] = atoi(argv[i]);
    solve(moves, argc - 2);
    printf("{\"period\": %" PRId64 ", \"preperiod\": %" PRId64 ", \"cpu_seconds\": 0}\n", period_sum, preperiod_sum);
    return 0;
}
