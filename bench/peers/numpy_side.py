import numpy
from formulas import formulas
from measure import measure

measure(numpy.__version__, formulas(numpy))
