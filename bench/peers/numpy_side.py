import numpy
from formulas import formulas
from measure import measure
from programs import programs

generator = numpy.random.default_rng(1)

measure(
    numpy.__version__,
    {**formulas(numpy), **programs(numpy), "normal": lambda x: generator.standard_normal(x.shape, x.dtype)},
)
