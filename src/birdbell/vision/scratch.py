"""Keep the memory that each photo's arithmetic needs afresh."""

import numpy as np

_SCRATCH_BYTES = 2**24


def keep_scratch_memory() -> None:
    """Freeing one large block stops glibc from handing smaller ones back to the system after every step."""
    np.empty(_SCRATCH_BYTES, np.uint8)
