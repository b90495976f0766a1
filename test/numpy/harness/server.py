"""NumPy's side of the differential tests and of the sweep: one line of JSON in, one line out."""

import ast
import base64
import json
import sys
import time
import traceback
import tracemalloc
import warnings

import numpy as np
import scipy

from judge import difference

warnings.simplefilter("ignore")
np.seterr(all="ignore")
np.set_printoptions(threshold=40, edgeitems=2, floatmode="unique", linewidth=120)


def array_of(given):
    dtype, shape = given["dtype"], given["shape"]
    carrier = "float32" if dtype in ("float16", "bfloat16") else dtype
    if "file" in given:
        x = np.fromfile(given["file"], carrier)
    else:
        x = np.frombuffer(bytearray(base64.b64decode(given["base64"])), carrier)
    x = x.reshape(given["stored"]).astype(dtype, copy=False)
    if given["view"] == "transposed":
        return x.T.copy().T
    if given["view"] == "reversed":
        return np.flip(np.flip(x).copy())
    if given["view"] == "broadcast":
        return np.broadcast_to(x, shape)
    if given["view"] == "sliced":
        view = np.ones([*shape[:-1], 2 * shape[-1] + 1], dtype)[..., 1::2]
        view[...] = x
        return view
    return x


def decode(given):
    if isinstance(given, list):
        return tuple(map(decode, given))
    if not isinstance(given, dict):
        return given
    if given.get("$") == "array":
        return array_of(given)
    if "$" in given:
        return {"int": int, "float": float}[given["$"]](given["text"])
    record = {name: decode(each) for name, each in given.items()}
    return complex(record["re"], record["im"]) if record.keys() == {"re", "im"} else record


def function_of(code, arguments):
    """A function that runs the lines of `code` on the arguments, and returns the value of the last."""
    *statements, last = ast.parse(code.strip()).body
    module = ast.parse(f"def run({', '.join(arguments)}): pass")
    module.body[0].body = [*statements, ast.Return(last.value)]
    scope = {"np": np, "scipy": scipy}
    exec(compile(ast.fix_missing_locations(module), "<case>", "exec"), scope)
    run, values = scope["run"], tuple(arguments.values())
    return lambda: run(*values)


def describe(value):
    if not isinstance(value, np.ndarray):
        return repr(value)
    return f"{value.dtype}{list(value.shape)}, strides {value.strides}: {value}"


def judge(code, arguments, outcome, rules):
    def differs(how):
        shown = [f"  {name} = {describe(value)}" for name, value in decode(arguments).items()]
        return {"difference": "\n".join([how, *shown])}

    if "crash" in outcome:
        return differs(outcome["crash"])
    run = function_of(code, decode(arguments))
    try:
        expected = run()
    except (ValueError, TypeError, IndexError, ArithmeticError) as error:
        return {"refused": True} if "error" in outcome else differs(f"Only NumPy refuses: {error!r}")
    if "error" in outcome:
        return differs(f"Only Lanewise refuses: {outcome['error']}")
    scale = function_of(rules["scale"], decode(arguments))()
    how = difference(decode(outcome["actual"]), expected, {**rules, "scale": scale})
    return differs(how) if how else {}


def measure(code, arguments, seconds, memory):
    """The least time of a call, in batches long enough for the clock, and the most memory that one takes."""
    run = function_of(code, decode(arguments))
    cost = {}
    if memory:
        tracemalloc.start()
        run()
        cost["bytes"] = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    best, count, batches, end = float("inf"), 1, 0, time.perf_counter() + seconds
    while batches < 2 or time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(count):
            run()
        elapsed = time.perf_counter() - start
        best, batches = min(best, elapsed / count), batches + 1
        if elapsed > 5 * seconds:
            break
        if elapsed < 5e-4:
            count *= 2
    return {"seconds": best, **cost}


COMMANDS = {"judge": judge, "measure": measure, "version": lambda: np.__version__}
replies, sys.stdout = sys.stdout, sys.stderr

for line in sys.stdin:
    request = json.loads(line)
    try:
        reply = {"answer": COMMANDS[request.pop("command")](**request)}
    except Exception:
        reply = {"failure": traceback.format_exc()}
    print(json.dumps(reply), file=replies, flush=True)
