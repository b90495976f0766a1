"""Only what SciPy does otherwise than NumPy."""

from functools import partial

import scipy
import scipy.fft
from measure import measure

measure(scipy.__version__, {name: partial(getattr(scipy.fft, name), workers=-1) for name in ("fft", "rfft", "fft2")})
