"""Find the training balance that makes a classifier fairer.

The method is that of "Fair for a few: Improving Fairness in Doubly Imbalanced Datasets"
(arXiv 2506.14306). ``strategy="grid"`` runs its search, and the default is a guided search.
"""

from fairsample._ratios import balance_ratios, common_size
from fairsample._sampler import BalanceSampler
from fairsample._search import BalanceSearch

__all__ = ["BalanceSampler", "BalanceSearch", "balance_ratios", "common_size"]
