"""Every encoder tells levels apart in the same way."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from leakgauge import encoders

each_encoder = pytest.mark.parametrize("name", [name for name in encoders.__all__ if name != "PretrainedEncoder"])


def fitted(name, x, y):
    """The function from a column to its encoded rows, each as text that can be compared."""
    encoder = getattr(encoders, name)().fit(x, y)

    def encode(values):
        output = encoder.transform(values)
        return [str(row) for row in (output.toarray() if sparse.issparse(output) else output).tolist()]

    return encode


@each_encoder
@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_every_kind_of_missing_value_is_one_level(name, dtype):
    encode = fitted(name, pd.Series(["oak", None, np.nan, pd.NA] * 5, dtype=dtype), [1, 0, 0, 0] * 5)
    oak, *missing = encode(["oak", None, np.nan, pd.NA, pd.NaT])
    assert len(set(missing)) == 1
    assert oak not in missing


@each_encoder
def test_a_number_and_its_text_are_one_level(name):
    encode = fitted(name, [41, 41, 58] * 5, [1, 1, 0] * 5)
    assert encode(["41", "58"]) == encode([41.0, 58.0]) == encode([41, 58])
    assert len(set(encode([41, 58]))) == 2
    if name != "PartsEncoder":  # Fitted on numbers, it gives numbers.
        assert encode(["041"]) != encode([41])


@pytest.mark.parametrize(
    "name", [name for name in encoders.__all__ if name not in ("PretrainedEncoder", "PartsEncoder")]
)
def test_an_integer_id_is_encoded_as_its_text_would_be(name):
    ids, y = pd.Series(2**60 + np.arange(40) % 7), np.arange(40) % 7 < 3
    assert_array_equal(fitted(name, ids, y)(ids), fitted(name, ids.astype(str), y)(ids.astype(str)))
