"""The user's profile: one SQLite file, which several processes may write at once."""

from pagegrove.profile.faults import DamagedError, DiskFullError, ProfileError
from pagegrove.profile.store import Profile

__all__ = ["DamagedError", "DiskFullError", "Profile", "ProfileError"]
