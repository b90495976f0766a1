"""The process of one Python side: the counterpart of ../measure.js, ../timing.js and ../digest.js."""

import json
import statistics
import sys
from pathlib import Path
from time import perf_counter
from types import SimpleNamespace

import numpy

SAMPLES = 4096

constants = SimpleNamespace(**json.loads((Path(__file__).parent.parent / "constants.json").read_text()))
job = json.load(sys.stdin)
device_kind, _, ordinal = job["device"].partition(":")
on_gpu = device_kind == "cuda"
gpu_index = int(ordinal or 0)


def measure(version, workloads, upload=numpy.array, download=numpy.asarray, wait=lambda result: None):
    """A list among the workloads holds alternatives, of which the fastest counts."""
    send({"version": version})
    for row in job["rows"]:
        alternatives = workloads.get(row["code"], [])
        if callable(alternatives):
            alternatives = [alternatives]
        inputs = [input_of(each, upload) for each in row["inputs"]]
        results = [
            {"digest": digest_of(download(first_of(workload(*inputs)))), "milliseconds": median_time(row, workload, inputs, wait)}
            for workload in alternatives
        ]
        send({"name": row["name"], **min(results, key=lambda result: result["milliseconds"], default={})})


def input_of(described, upload):
    array = upload(numpy.fromfile(described["path"], described["dtype"]).reshape(described["shape"]))
    view = described.get("view")
    return array.T if view == "transposed" else array[..., ::2] if view == "sliced" else array


def first_of(result):
    return result[0] if isinstance(result, tuple) else result


def send(message):
    print(json.dumps(message, allow_nan=False), flush=True)


def median_time(row, workload, inputs, wait):
    batch = row.get("batch", 1)
    times = []
    began = perf_counter()
    while not times or perf_counter() - began < job["seconds"] * (5 if len(times) < 3 else 1):
        start = perf_counter()
        for _ in range(batch):
            result = workload(*inputs)
        queued = perf_counter()
        wait(first_of(result))
        end = queued if row.get("hostOnly") else perf_counter()
        del result
        times.append(1000 * (end - start) / batch)
    return statistics.median_low(times)


def digest_of(result):
    elements = numpy.ravel(result)
    if numpy.iscomplexobj(elements):
        elements = elements.view(elements.real.dtype)
    return {
        "size": elements.size,
        "magnitude": float(numpy.abs(elements).mean(dtype="float64")),
        "samples": elements[:: elements.size // SAMPLES | 1].tolist(),
    }
