"""UCI Adult (Becker and Kohavi, CC BY 4.0), which ships with the package."""

import gzip
import hashlib
import io
from pathlib import Path

import pandas as pd

from leakgauge.errors import InputError

DATA_FILES = ("files/adult.data.gz", "files/adult.test.gz")
SHA256 = {
    "adult.data": "5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d",
    "adult.test": "a2a9044bc167a35b2361efbabec64e89d69ce82d9790d2980119aac5fd7e9c05",
}
TARGET = "income"
COLUMNS = (
    *("age", "workclass", "fnlwgt", "education", "education-num", "marital-status", "occupation"),
    *("relationship", "race", "sex", "capital-gain", "capital-loss", "hours-per-week", "native-country", TARGET),
)


def read_part(name: str) -> pd.DataFrame:
    """The rows of `adult.data` or `adult.test`. `?` is a level, and income is `<=50K` or `>50K`."""
    path = Path(__file__).parent / "files" / f"{name}.gz"
    content = gzip.decompress(path.read_bytes())
    if hashlib.sha256(content).hexdigest() != SHA256[name]:
        raise InputError(f"{path} is not the original {name}; install leakgauge again")
    rows = pd.read_csv(io.BytesIO(content), names=COLUMNS, skipinitialspace=True, comment="|", na_filter=False)
    return rows.assign(**{TARGET: rows[TARGET].str.removesuffix(".")})


def load_adult() -> pd.DataFrame:
    """All 48,842 rows: `adult.data`, then `adult.test`."""
    return pd.concat([read_part(name) for name in SHA256], ignore_index=True)
