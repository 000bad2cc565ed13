"""Statistics that know nothing of audits: shares, pooling, regression and cross-fitting."""
