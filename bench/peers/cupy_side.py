import cupy
from formulas import formulas
from measure import gpu_index, measure
from programs import programs

device = cupy.cuda.Device(gpu_index)
device.use()
generator = cupy.random.default_rng(1)
workloads = {
    **formulas(cupy),
    **programs(cupy, normal=generator.standard_normal),
    "normal": lambda x: generator.standard_normal(x.shape, x.dtype),
}
measure(cupy.__version__, workloads, cupy.asarray, cupy.asnumpy, wait=lambda result: device.synchronize())
