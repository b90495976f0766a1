"""The workloads in NumPy's notation. CuPy, JAX and PyTorch share it, and each replaces what it does better."""

import operator

from measure import constants


def heat_interior(u):
    centre = u[1:-1, 1:-1]
    return centre + constants.diffusion * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * centre)


def heat_step(u):
    u[1:-1, 1:-1] = heat_interior(u)
    return u


def heat(u, step=heat_step):
    for _ in range(constants.heatSteps):
        u = step(u)
    return u


def formulas(xp):
    def normal_cdf(d):
        k = 1 / (1 + constants.normalScale * xp.abs(d))
        polynomial = constants.normalPolynomial[0] * k
        for coefficient in constants.normalPolynomial[1:]:
            polynomial = (polynomial + coefficient) * k
        tail = constants.normalPeak * xp.exp(-0.5 * d * d) * polynomial
        return xp.where(d > 0, 1 - tail, tail)

    def black_scholes(spot, strike, years):
        spread = constants.volatility * xp.sqrt(years)
        d = (xp.log(spot / strike) + (constants.rate + constants.volatility**2 / 2) * years) / spread
        return spot * normal_cdf(d) - strike * xp.exp(-constants.rate * years) * normal_cdf(d - spread)

    def softmax(a):
        weights = xp.exp(a - a.max(1, keepdims=True))
        weights /= weights.sum(1, keepdims=True)
        return weights

    def singular_values_first(a):
        u, s, vh = xp.linalg.svd(a)
        return s, u, vh

    return {
        "copy": lambda x: x.copy(),
        "fused": lambda x: xp.exp(-x * x) * xp.sin(x) + 0.5,
        "axpy": lambda x, y: 2 * x + y,
        "black_scholes": black_scholes,
        "sum": lambda a: a.sum(),
        "sum_axis0": lambda a: a.sum(0),
        "sum_axis1": lambda a: a.sum(1),
        "std_axis0": lambda a: a.std(0),
        "std_axis1": lambda a: a.std(1),
        "softmax": softmax,
        "transpose": lambda a: a.T.copy(),
        "matmul": operator.matmul,
        "gram": lambda a: a.T @ a,
        "heat": lambda initial: heat(initial.copy()),
        "kmeans": [
            lambda points, centres: ((points[:, None] - centres) ** 2).sum(2).argmin(1),
            lambda points, centres: ((centres**2).sum(1) - points @ (2 * centres.T)).argmin(1),
        ],
        "gather": [lambda a, columns: a[:, columns], lambda a, columns: xp.take(a, columns, axis=1)],
        "cumsum": lambda x: x.cumsum(0),
        "sort": xp.sort,
        "median": lambda a: xp.median(a, 1),
        "mask": lambda x: x[x > 0],
        "gemv": operator.matmul,
        "cholesky": xp.linalg.cholesky,
        "solve": xp.linalg.solve,
        "inv": xp.linalg.inv,
        "qr": lambda a: tuple(xp.linalg.qr(a))[::-1],
        "eigh": xp.linalg.eigh,
        "svd": singular_values_first,
        "fft": xp.fft.fft,
        "rfft": xp.fft.rfft,
        "fft2": xp.fft.fft2,
        "small_add": operator.add,
        "launch": operator.add,
    }


def transformed(transform, workloads):
    """Applies a compiler to every alternative of every workload."""
    return {
        name: [transform(each) for each in ([workload] if callable(workload) else workload)]
        for name, workload in workloads.items()
    }
