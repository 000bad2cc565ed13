"""The audit: do outcomes differ, does the attribute matter in itself, and what stands in for it."""

from lfitx._audit.result import Audit
from lfitx._audit.run import audit

__all__ = ["Audit", "audit"]
