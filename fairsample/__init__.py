"""Find the training balance that makes a classifier fairer.

The method is that of "Fair for a few: Improving Fairness in Doubly Imbalanced Datasets"
(arXiv 2506.14306). Every default follows it; what goes beyond it is an option.
"""

from fairsample._ratios import balance_ratios, common_size
from fairsample._sampler import BalanceSampler
from fairsample._search import BalanceSearch

__all__ = ["BalanceSampler", "BalanceSearch", "balance_ratios", "common_size"]
