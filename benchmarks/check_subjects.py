"""Subjects whose leaks are known, for the benchmarks, the calibration and the tests."""

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder


def level_mean(X, y, smoothing=0):
    groups = y.groupby(X.iloc[:, 0])
    return (groups.transform("sum") + smoothing * y.mean()) / (groups.transform("size") + smoothing)


def leave_one_out(X, y):
    groups = y.groupby(X.iloc[:, 0])
    return ((groups.transform("sum") - y) / (groups.transform("size") - 1)).fillna(y.mean())


def cross_fitted(X, y, folds=5):
    codes, labels = pd.factorize(X.iloc[:, 0])[0], y.to_numpy(dtype=float)
    encoded = np.empty(len(y))
    for seen, held in KFold(folds, shuffle=True, random_state=0).split(codes):
        sums, counts = (np.bincount(codes[seen], weights, codes.max() + 1) for weights in (labels[seen], None))
        encoded[held] = np.where(counts > 0, sums / np.maximum(counts, 1), labels[seen].mean())[codes[held]]
    return encoded


def ordered_statistics(X, y):
    groups = y.groupby(X.iloc[:, 0])
    return (groups.cumsum() - y + y.mean()) / (groups.cumcount() + 1)


def planted(X, y, size):
    """Normal noise, shifted by the label so that its AUC is 0.5 + `size`."""
    return np.random.normal(size=len(y)) + np.sqrt(2) * ndtri(0.5 + size) * y.to_numpy()


def counts(X, y):
    return X.iloc[:, 0].map(X.iloc[:, 0].value_counts())


def codes(X, y):
    return X.iloc[:, 0].astype("category").cat.codes


def encode_then_validate(X, y, scoring="roc_auc"):
    return cross_val_score(LogisticRegression(), level_mean(X, y).to_frame(), y, scoring=scoring).mean()


def validate_pipeline(X, y, scoring="roc_auc"):
    return cross_val_score(make_pipeline(TargetEncoder(), LogisticRegression()), X, y, scoring=scoring).mean()
