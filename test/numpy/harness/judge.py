"""Says how a result of Lanewise differs from NumPy's."""

import numpy as np

NARROWED = {"float64": "float32", "complex128": "complex64"}


def difference(actual, expected, rules):
    if isinstance(actual, dict):
        if not isinstance(expected, dict):
            return difference(tuple(actual.values()), expected, rules)
        if actual.keys() != expected.keys():
            return f"The fields are {list(actual)}, and NumPy's {list(expected)}."
        return first_difference(((name, actual[name], expected[name]) for name in actual), rules)
    if isinstance(actual, tuple):
        if not isinstance(expected, (tuple, list)) or len(actual) != len(expected):
            return f"There are {len(actual)} results, and NumPy gives {expected!r}."
        return first_difference(zip(range(len(actual)), actual, expected), rules)
    if isinstance(actual, np.ndarray):
        return array_difference(actual, np.asarray(expected), rules)
    if isinstance(expected, (float, complex, np.inexact)) and isinstance(actual, (int, float, complex)):
        return array_difference(np.asarray(actual, np.asarray(expected).dtype), np.asarray(expected), rules, True)
    is_same = np.ndim(expected) == 0 and actual == expected
    return None if is_same else f"The result is {actual!r}, and NumPy's {expected!r}."


def first_difference(triples, rules):
    for name, actual, expected in triples:
        if how := difference(actual, expected, rules):
            return f"Result {name}: {how}"
    return None


def array_difference(actual, expected, rules, is_plain=False):
    ulps = rules["ulps"]
    if not rules["hasFloat64"] and expected.dtype.name in NARROWED:
        # NumPy rounded once, at the end, and the device at each step.
        expected, ulps = expected.astype(NARROWED[expected.dtype.name]), max(ulps, 2)
    if actual.shape != expected.shape or (actual.dtype != expected.dtype and not is_plain):
        return f"The result is {actual.dtype}{list(actual.shape)}, and NumPy's {expected.dtype}{list(expected.shape)}."
    agrees = agreement(actual, expected, ulps, rules) if expected.dtype.kind in "fc" else actual == expected
    if np.all(agrees):
        return None
    at = tuple(np.argwhere(~agrees)[0].tolist())
    return f"{np.sum(~agrees)} of {actual.size} differ. At {list(at)} is {actual[at]!r}, and NumPy has {expected[at]!r}."


def agreement(actual, expected, ulps, rules):
    """Which elements agree. Each part of a complex number is judged against the magnitude of the whole."""
    limits = np.finfo(expected.dtype)
    parts = [(part(actual).astype(float), part(expected).astype(float)) for part in (np.real, np.imag)]
    magnitude = np.maximum(float(limits.tiny), finite(np.abs(rules["scale"]).astype(float)))
    for _, theirs in parts:
        magnitude = np.maximum(magnitude, finite(np.abs(theirs)))
    allowed = ulps * float(limits.eps) * magnitude + (float(limits.tiny) if rules["flushes"] else 0)
    agrees = np.ones(expected.shape, bool)
    for ours, theirs in parts:
        agrees &= (ours == theirs) | (np.isnan(ours) & np.isnan(theirs)) | (np.abs(ours - theirs) <= allowed)
        if rules["signedZeros"]:
            agrees &= (ours != 0) | (theirs != 0) | (np.signbit(ours) == np.signbit(theirs))
    return agrees


def finite(x):
    return np.where(np.isfinite(x), x, 0)
