"""Hand-written parallel loops. Products are left out, since Numba would only call NumPy's BLAS."""

import numba
import numpy
from measure import constants, measure
from numba import prange
from numpy import float32

# Numba widens float32 to float64 beside a plain Python number, hence all the typed constants.
RATE, VOLATILITY, DIFFUSION = map(float32, (constants.rate, constants.volatility, constants.diffusion))
SCALE, PEAK = float32(constants.normalScale), float32(constants.normalPeak)
A5, A4, A3, A2, A1 = map(float32, constants.normalPolynomial)
ZERO, HALF, ONE, TWO, FOUR = map(float32, (0, 0.5, 1, 2, 4))
HEAT_STEPS = constants.heatSteps
ESCAPE_LIMIT = constants.escapeLimit
SOFTENING = float32(constants.softening)
TILE = 32

serial = numba.njit(fastmath=True, error_model="numpy")
parallel = numba.njit(fastmath=True, error_model="numpy", parallel=True)


def with_output(loop, shape_of=lambda first, *others: first.shape, dtype=None):
    """NumPy allocates the output, because it asks for huge pages and Numba does not."""

    def call(*inputs):
        out = numpy.empty(shape_of(*inputs), dtype or inputs[0].dtype)
        loop(out, *inputs)
        return out

    return call


@parallel
def fused(out, x):
    for i in prange(x.size):
        out[i] = numpy.exp(-x[i] * x[i]) * numpy.sin(x[i]) + HALF


@parallel
def axpy(out, x, y):
    for i in prange(x.size):
        out[i] = TWO * x[i] + y[i]


@serial
def normal_cdf(d):
    k = ONE / (ONE + SCALE * abs(d))
    tail = PEAK * numpy.exp(-HALF * d * d) * k * (A1 + k * (A2 + k * (A3 + k * (A4 + k * A5))))
    return ONE - tail if d > 0 else tail


@parallel
def black_scholes(out, spot, strike, years):
    for i in prange(out.size):
        spread = VOLATILITY * numpy.sqrt(years[i])
        d = (numpy.log(spot[i] / strike[i]) + (RATE + HALF * VOLATILITY * VOLATILITY) * years[i]) / spread
        out[i] = spot[i] * normal_cdf(d) - strike[i] * numpy.exp(-RATE * years[i]) * normal_cdf(d - spread)


@serial
def total(row):
    result = ZERO
    for j in range(row.size):
        result += row[j]
    return result


@parallel
def sum_axis1(a):
    out = numpy.empty(len(a), a.dtype)
    for i in prange(len(a)):
        out[i] = total(a[i])
    return out


@parallel
def sum_axis0(a, threads):
    partial = numpy.zeros((threads, a.shape[1]), a.dtype)
    for thread in prange(threads):
        for i in range(thread * len(a) // threads, (thread + 1) * len(a) // threads):
            for j in range(a.shape[1]):
                partial[thread, j] += a[i, j]
    return partial.sum(0)


@parallel
def std_axis0(a, threads):
    mean = sum_axis0(a, threads) / float32(len(a))
    partial = numpy.zeros((threads, a.shape[1]), a.dtype)
    for thread in prange(threads):
        for i in range(thread * len(a) // threads, (thread + 1) * len(a) // threads):
            for j in range(a.shape[1]):
                partial[thread, j] += (a[i, j] - mean[j]) ** 2
    return numpy.sqrt(partial.sum(0) / float32(len(a)))


@parallel
def std_axis1(a):
    out = numpy.empty(len(a), a.dtype)
    count = float32(a.shape[1])
    for i in prange(len(a)):
        mean = total(a[i]) / count
        squares = ZERO
        for j in range(a.shape[1]):
            squares += (a[i, j] - mean) ** 2
        out[i] = numpy.sqrt(squares / count)
    return out


@parallel
def softmax(out, a):
    for i in prange(len(a)):
        peak = a[i].max()
        for j in range(a.shape[1]):
            out[i, j] = numpy.exp(a[i, j] - peak)
        scale = ONE / total(out[i])
        for j in range(a.shape[1]):
            out[i, j] *= scale


@parallel
def transpose(out, a):
    rows, columns = out.shape
    for band in prange((rows + TILE - 1) // TILE):
        for left in range(0, columns, TILE):
            for i in range(band * TILE, min((band + 1) * TILE, rows)):
                for j in range(left, min(left + TILE, columns)):
                    out[i, j] = a[j, i]


@parallel
def heat_step(out, u):
    for i in prange(1, len(u) - 1):
        above, row, below, target = u[i - 1], u[i], u[i + 1], out[i]
        for j in range(row.size - 2):
            around = above[j + 1] + below[j + 1] + row[j] + row[j + 2]
            target[j + 1] = row[j + 1] + DIFFUSION * (around - FOUR * row[j + 1])


def heat(initial):
    u, spare = initial.copy(), initial.copy()
    for _ in range(HEAT_STEPS):
        heat_step(spare, u)
        u, spare = spare, u
    return u


@parallel
def kmeans(out, points, centres):
    for i in prange(len(points)):
        nearest, least = 0, float32(3e38)
        for centre in range(len(centres)):
            distance = ZERO
            for j in range(points.shape[1]):
                distance += (points[i, j] - centres[centre, j]) ** 2
            if distance < least:
                nearest, least = centre, distance
        out[i] = nearest


@parallel
def gather(out, a, columns):
    for i in prange(len(a)):
        for j in range(columns.size):
            out[i, j] = a[i, columns[j]]


@parallel
def cumsum(out, x, threads):
    starts = numpy.zeros(threads + 1, x.dtype)
    for thread in prange(threads - 1):
        starts[thread + 1] = total(x[thread * x.size // threads : (thread + 1) * x.size // threads])
    starts = starts.cumsum()
    for thread in prange(threads):
        running = starts[thread]
        for i in range(thread * x.size // threads, (thread + 1) * x.size // threads):
            running += x[i]
            out[i] = running


@parallel
def median(out, a):
    for i in prange(len(a)):
        out[i] = numpy.median(a[i])


@parallel
def count_positive(x, threads):
    counts = numpy.zeros(threads + 1, numpy.int64)
    for thread in prange(threads):
        part, count = x[thread * x.size // threads : (thread + 1) * x.size // threads], 0
        for i in range(part.size):
            count += part[i] > 0
        counts[thread + 1] = count
    return counts.cumsum()


@parallel
def keep_positive(out, x, starts, threads):
    for thread in prange(threads):
        at, i = starts[thread], thread * x.size // threads
        # Writing each element, and moving on only for those that stay, needs no branch on the data.
        while at < starts[thread + 1]:
            out[at] = x[i]
            at += x[i] > 0
            i += 1


def mask(x):
    starts = count_positive(x, THREADS)
    out = numpy.empty(starts[-1], x.dtype)
    keep_positive(out, x, starts, THREADS)
    return out


@parallel
def normal(out, x):
    for i in prange(out.size):
        out[i] = numpy.random.standard_normal()


@parallel
def escape_times(out, re, im):
    for i in prange(len(im)):
        for j in range(re.size):
            x, y, steps = 0.0, 0.0, 0
            while steps < ESCAPE_LIMIT and x * x + y * y <= 4:
                x, y = x * x - y * y + re[j], 2 * x * y + im[i, 0]
                steps += 1
            out[i, j] = steps


def mandelbrot(out, re, im):
    # Rows differ in cost, so threads take a few at a time.
    with numba.parallel_chunksize(8):
        escape_times(out, re, im)


@parallel
def nbody(out, positions, masses):
    x, y, z = positions[0], positions[1], positions[2]
    for i in prange(masses.size):
        ax, ay, az = ZERO, ZERO, ZERO
        for j in range(masses.size):
            dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
            squared = dx * dx + dy * dy + dz * dz + SOFTENING
            pull = masses[j] / (squared * numpy.sqrt(squared))
            ax += pull * dx
            ay += pull * dy
            az += pull * dz
        out[0, i], out[1, i], out[2, i] = ax, ay, az


THREADS = numba.get_num_threads()

measure(
    numba.__version__,
    {
        "fused": with_output(fused),
        "axpy": with_output(axpy),
        "black_scholes": with_output(black_scholes),
        "sum": lambda a: sum_axis1(a).sum(),
        "sum_axis0": lambda a: sum_axis0(a, THREADS),
        "sum_axis1": sum_axis1,
        "std_axis0": lambda a: std_axis0(a, THREADS),
        "std_axis1": std_axis1,
        "softmax": with_output(softmax),
        "transpose": with_output(transpose, lambda a: a.T.shape),
        "heat": heat,
        "kmeans": with_output(kmeans, lambda points, centres: len(points), numpy.int64),
        "gather": with_output(gather, lambda a, columns: (len(a), len(columns))),
        "cumsum": with_output(lambda out, x: cumsum(out, x, THREADS)),
        "median": with_output(median, len),
        "mask": mask,
        "normal": with_output(normal),
        "map": with_output(fused),
        "mandelbrot": with_output(mandelbrot, lambda re, im: (len(im), len(re)), numpy.int64),
        "nbody": with_output(nbody),
        "small_add": serial(lambda a, b: a + b),
    },
)
