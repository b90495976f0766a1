"""The same allReduce as rank.js, into an array that is made once."""

import math
import sys
import time

import numpy as np
from mpi4py import MPI

RUNS = 10
world = MPI.COMM_WORLD
size = int(sys.argv[1])
repeats = min(200, math.ceil(2**24 / size))
x = np.random.default_rng(world.rank).random(size // 8)
total = np.empty_like(x)
times = np.empty(2 * RUNS)
for run in range(2 * RUNS):
    world.Barrier()
    start = time.perf_counter()
    for _ in range(repeats):
        world.Allreduce(x, total)
    times[run] = (time.perf_counter() - start) * 1000 / repeats
world.Allreduce(MPI.IN_PLACE, times, op=MPI.MAX)
if world.rank == 0:
    print(np.median(times[RUNS:]))
