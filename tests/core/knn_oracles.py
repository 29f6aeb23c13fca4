"""k-NN as it is defined, one query and one k at a time."""

import numpy as np


def weights(X, query, k, *, by_distance=False, scales=1.0):
    distances = np.sqrt((((X - query) / scales) ** 2).sum(axis=1))
    largest = np.maximum(np.abs(X).max(axis=0), np.abs(query)) / scales
    rounding = 4 * np.finfo(float).eps * np.linalg.norm(largest[np.ptp(X, axis=0) > 0])
    radius = np.sort(distances)[k - 1]
    tied = np.abs(distances - radius) <= rounding + 1e-15 * radius
    nearer = (distances < radius) & ~tied
    shares = nearer + tied * (k - nearer.sum()) / tied.sum()
    if by_distance:
        at_zero = distances <= rounding
        shares = 1.0 * at_zero if at_zero.any() else shares / distances
    return shares / shares.sum()


def path(X, y, queries, ks, **options):
    return np.array([[weights(X, query, k, **options) @ y for query in queries] for k in ks])


def loo_path(X, y, rows, ks, **options):
    columns = [path(np.delete(X, i, 0), np.delete(y, i), X[[i]], ks, **options) for i in rows]
    return np.hstack(columns)


def radius_path(X, queries, ks, *, scales=1.0):
    distances = np.sqrt((((X - queries[:, None]) / scales) ** 2).sum(axis=2))
    return np.sort(distances)[:, np.asarray(ks) - 1].T
