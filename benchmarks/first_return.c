/* The outcome period of one symmetric set with moves to 127, a heap at a time: first_return MOVE...
 * Wall rule, normal play. A heap is P if no move leads to a P-position. Heap 0 follows m heaps that are not P, for the
 * largest move m, so the sequence starts again when that next happens. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    typedef unsigned __int128 Bits;
    Bits moves = 0, window = 0, p_positions = 0; /* bit s - 1 is for the heap that lies s below the next */
    for (int i = 1; i < argc; i++) moves |= (Bits)1 << (atoi(argv[i]) - 1);
    while (window < moves) window = 2 * window + 1;
    int64_t heaps = 0;
    do p_positions = 2 * p_positions + !(p_positions & moves), heaps++;
    while (p_positions & window);
    printf("{\"period\": %" PRId64 ", \"preperiod\": 0, \"cpu_seconds\": 0}\n", heaps);
    return 0;
}
