import torch
from formulas import heat, heat_step, transformed
from torch_side import measure_torch, workloads


def compiled(function):
    return torch.compile(function, dynamic=False)


# One step is compiled, since a hundred unrolled ones take minutes.
step = compiled(heat_step)

measure_torch({**transformed(compiled, workloads), "heat": lambda initial: heat(initial.clone(), step)})
