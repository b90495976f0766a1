import cupy
from formulas import formulas
from measure import gpu_index, measure

device = cupy.cuda.Device(gpu_index)
device.use()
measure(cupy.__version__, formulas(cupy), cupy.asarray, cupy.asnumpy, wait=lambda result: device.synchronize())
