"""The decorators of the hot loops."""

import numba

compiled = numba.njit(cache=True, nogil=True)
inlined = numba.njit(cache=True, nogil=True, inline="always")
# It may add in any order, and so several numbers at once.
vectorised = numba.njit(cache=True, nogil=True, fastmath=True)
