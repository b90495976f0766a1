import jax
from formulas import formulas, heat_interior, transformed
from measure import constants, gpu_index, measure, on_gpu

jax.config.update("jax_enable_x64", True)
# Otherwise a GPU multiplies float32 matrices in TF32, which no other side does.
jax.config.update("jax_default_matmul_precision", "highest")
device = jax.devices("gpu")[gpu_index] if on_gpu else jax.devices("cpu")[0]


def heat(initial):
    return jax.lax.fori_loop(0, constants.heatSteps, lambda _, u: u.at[1:-1, 1:-1].set(heat_interior(u)), initial)


workloads = {**formulas(jax.numpy), "softmax": lambda a: jax.nn.softmax(a, axis=1), "heat": heat}

measure(
    jax.__version__,
    transformed(jax.jit, workloads),
    upload=lambda elements: jax.device_put(elements, device),
    wait=lambda result: result.block_until_ready(),
)
