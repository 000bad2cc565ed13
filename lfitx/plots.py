"""Charts. Each function returns a matplotlib figure and leaves pyplot alone.

All but ``plot_bins`` draw a chart of an audit's report, from the result of :func:`lfitx.audit` or
the content of its report.json. ``attribute`` may be left out when one attribute is protected.
"""

from lfitx._audit.figures import (
    absolute_increment,
    bias_rules,
    direct_effects,
    gap_parts,
    impact_ratios,
    normalized_percentage,
    partial_weight,
    proxies,
    stage_ratios,
    sweep,
)
from lfitx._tuning.plots import plot_bins

__all__ = [
    "absolute_increment",
    "bias_rules",
    "direct_effects",
    "gap_parts",
    "impact_ratios",
    "normalized_percentage",
    "partial_weight",
    "plot_bins",
    "proxies",
    "stage_ratios",
    "sweep",
]
