import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_limits

from regress_core import batches


@given(
    arrays(
        float,
        array_shapes(min_dims=2, max_dims=2, max_side=12),
        elements=st.sampled_from([-1.5, -0.0, 0.0, 1.0]) | st.floats(-9, 9),
    )
)
def test_unique_rows_are_those_of_numpy_in_its_order(X):
    rows, of_row = batches.unique_rows(X)
    expected, inverse = np.unique(X, axis=0, return_inverse=True)
    assert_array_equal(rows, expected)
    assert_array_equal(of_row, inverse.ravel())


def test_blas_gets_its_threads_back_when_the_last_caller_leaves():
    def threads():
        return {each.num_threads for each in batches._blas()}

    with threadpool_limits(2, "blas"):
        usual, first, second = threads(), batches.one_blas_thread(), batches.one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)  # as two threads may, out of order
        assert threads() <= {1}
        second.__exit__(None, None, None)
        assert threads() == usual
