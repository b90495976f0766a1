import jax
from formulas import formulas, heat_interior, transformed
from measure import constants, gpu_index, measure, on_gpu
from programs import programs

jax.config.update("jax_enable_x64", True)
# Otherwise a GPU multiplies float32 matrices in TF32, which no other side does.
jax.config.update("jax_default_matmul_precision", "highest")
device = jax.devices("gpu")[gpu_index] if on_gpu else jax.devices("cpu")[0]


def heat(initial):
    return jax.lax.fori_loop(0, constants.heatSteps, lambda _, u: u.at[1:-1, 1:-1].set(heat_interior(u)), initial)


key = jax.random.key(1)
workloads = {
    **formulas(jax.numpy),
    **programs(
        jax.numpy,
        loop=lambda count, step, state: jax.lax.fori_loop(0, count, lambda _, each: step(each), state),
        set_at=lambda array, index, value: array.at[index].set(value),
        subtract_at=lambda array, index, value: array.at[index].subtract(value),
        normal=lambda shape: jax.random.normal(key, shape),
    ),
    "softmax": lambda a: jax.nn.softmax(a, axis=1),
    "heat": heat,
    "normal": lambda x: jax.random.normal(key, x.shape, x.dtype),
}
# A compiled function's result must have a known size.
mask = workloads.pop("mask")

measure(
    jax.__version__,
    {**transformed(jax.jit, workloads), "mask": mask},
    upload=lambda elements: jax.device_put(elements, device),
    wait=lambda result: result.block_until_ready(),
)
