"""The decorators of the hot loops."""

import sys
import threading
from contextlib import suppress
from importlib import import_module

import numba

compiled = numba.njit(cache=True, nogil=True)
inlined = numba.njit(cache=True, nogil=True, inline="always")
# It may add in any order, and so several numbers at once.
vectorised = numba.njit(cache=True, nogil=True, fastmath=True)

_BLAS = "scipy.linalg.cython_blas"

# numba's array functions load all of scipy.linalg, a sixth of a command's start, only to choose how to compile
# np.convolve. So it is hidden while they load, unless another thread might want it just then.
if _BLAS not in sys.modules and threading.active_count() == 1:
    sys.modules[_BLAS] = None  # type: ignore[assignment]
    try:
        with suppress(ImportError):
            import_module("numba.np.arraymath")
    finally:
        del sys.modules[_BLAS]
