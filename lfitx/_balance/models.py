"""The classifiers that the command line offers."""

from typing import Any, NamedTuple

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC


class Classifier(NamedTuple):
    """An unfitted estimator, and whether a sparse matrix makes it faster."""

    title: str
    estimator: Any
    likes_sparse: bool


CLASSIFIERS = {
    "lr": Classifier("logistic regression", LogisticRegression(max_iter=1000), True),
    "rf": Classifier(
        "random forest", RandomForestClassifier(n_estimators=30, min_samples_leaf=5), False
    ),
    # A kernel SVM takes time quadratic in the rows, and a search fits thousands of models.
    "svm": Classifier("linear SVM", LinearSVC(dual=False), True),
    # Without smoothing, a category that one class of a small sample lacks decides alone.
    "nb": Classifier("naive Bayes", GaussianNB(var_smoothing=0.05), False),
}
