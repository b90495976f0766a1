"""Whole programs in ordinary NumPy style. JAX shares them, with its own loops, writes and random numbers."""

import math

import numpy
from measure import constants as c

INNER = slice(1, -1)


def plain_loop(count, step, state):
    for _ in range(count):
        state = step(state)
    return state


def plain_set(array, index, value):
    array[index] = value
    return array


def plain_subtract(array, index, value):
    array[index] -= value
    return array


def plain_normal(shape):
    return numpy.random.default_rng(1).standard_normal(shape)


def programs(xp, loop=plain_loop, set_at=plain_set, subtract_at=plain_subtract, normal=plain_normal):
    def orbits(start, masses):
        def step(state):
            positions, velocities = state
            offsets = positions[None] - positions[:, None]
            squared = (offsets * offsets).sum(-1) + c.softening
            pull = masses / (squared * xp.sqrt(squared))
            velocities = velocities + c.timeStep * (offsets * pull[:, :, None]).sum(1)
            return positions + c.timeStep * velocities, velocities

        return loop(c.rounds["orbits"], step, (start, xp.zeros_like(start)))[0]

    def stencil(initial):
        def step(u):
            centre = u[INNER, INNER, INNER]
            around = u[:-2, INNER, INNER] + u[2:, INNER, INNER] + u[INNER, :-2, INNER] + u[INNER, 2:, INNER]
            around = around + u[INNER, INNER, :-2] + u[INNER, INNER, 2:]
            return set_at(u, (INNER, INNER, INNER), centre + c.diffusion * (around - 6 * centre))

        return loop(c.rounds["stencil"], step, initial.copy())

    def laplacian(u):
        out = 4 * u
        out = subtract_at(out, numpy.s_[1:], u[:-1])
        out = subtract_at(out, numpy.s_[:-1], u[1:])
        out = subtract_at(out, numpy.s_[:, 1:], u[:, :-1])
        return subtract_at(out, numpy.s_[:, :-1], u[:, 1:])

    def gradients(b):
        def step(state):
            x, residual, direction, error = state
            applied = laplacian(direction)
            length = error / (direction * applied).sum()
            x = x + length * direction
            residual = residual - length * applied
            following = (residual * residual).sum()
            return x, residual, residual + following / error * direction, following

        return loop(c.rounds["gradients"], step, (xp.zeros_like(b), b, b, (b * b).sum()))[0]

    def logistic(features, chances):
        labels = (chances > 0.5).astype(features.dtype)

        def step(weights):
            predicted = 1 / (1 + xp.exp(-(features @ weights)))
            return weights - c.learningRate * (features.T @ (predicted - labels) / labels.size)

        return loop(c.rounds["logistic"], step, xp.zeros_like(features[0]))

    def pricing(spots):
        step = 1 / c.rounds["pricing"]
        shocks = normal((spots.size, c.rounds["pricing"]))
        growth = c.volatility * math.sqrt(step) * shocks + (c.rate - c.volatility**2 / 2) * step
        paths = spots[:, None] * xp.exp(growth.cumsum(1))
        return math.exp(-c.rate) * xp.maximum(paths.mean(1) - c.strike, 0).mean()

    def clusters(points, start):
        def step(centres):
            labels = ((points[:, None] - centres) ** 2).sum(2).argmin(1)
            members = (labels[:, None] == xp.arange(len(centres))).astype(points.dtype)
            return members.T @ points / xp.maximum(members.sum(0), 1)[:, None]

        return loop(c.rounds["clusters"], step, start)

    return {each.__name__: each for each in (orbits, stencil, gradients, logistic, pricing, clusters)}
