import torch
from formulas import formulas, heat
from measure import gpu_index, measure, on_gpu

device = torch.device("cuda", gpu_index) if on_gpu else torch.device("cpu")
shared = formulas(torch)

workloads = {
    **shared,
    "copy": torch.clone,
    "axpy": lambda x, y: torch.add(y, x, alpha=2),
    "std_axis0": lambda a: a.std(0, correction=0),
    "std_axis1": lambda a: a.std(1, correction=0),
    "softmax": lambda a: torch.softmax(a, 1),
    "transpose": lambda a: a.T.contiguous(),
    "sort": lambda x: x.sort().values,
    "median": lambda a: a.quantile(0.5, 1),
    "normal": torch.randn_like,
    "heat": lambda initial: heat(initial.clone()),
    "gather": [lambda a, columns: a[:, columns], lambda a, columns: a.index_select(1, columns)],
}


def measure_torch(workloads):
    measure(
        torch.__version__,
        workloads,
        upload=lambda elements: torch.tensor(elements, device=device),
        download=lambda result: result.cpu().numpy(),
        wait=lambda result: on_gpu and torch.cuda.synchronize(device),
    )


if __name__ == "__main__":
    measure_torch(workloads)
