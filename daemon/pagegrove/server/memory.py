"""Keeping a resting daemon small under glibc, whose allocator holds on to what each thread has freed."""

import ctypes
import platform

M_ARENA_MAX = -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Threads take turns at the interpreter lock anyway, so a heap for each gains nothing."""
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 1)


def release_free_memory() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
