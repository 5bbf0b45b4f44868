"""Adult as the Tab-PE study splits it, and what is public about its columns."""

import math
from dataclasses import dataclass
from functools import cache

import pandas as pd

from leakgauge.data.adult import TARGET, read_part

CLASSES = ("<=50K", ">50K")
BOUNDS = {
    "age": (17, 90),
    "fnlwgt": (0, 1_500_000),
    "education-num": (1, 16),
    "capital-gain": (0, 99_999),
    "capital-loss": (0, 4356),
    "hours-per-week": (1, 99),
}
_LEVELS = {
    "workclass": "? Federal-gov Local-gov Never-worked Private Self-emp-inc Self-emp-not-inc State-gov Without-pay",
    # In the order of education-num.
    "education": """Preschool 1st-4th 5th-6th 7th-8th 9th 10th 11th 12th HS-grad Some-college Assoc-voc Assoc-acdm
        Bachelors Masters Prof-school Doctorate""",
    "marital-status": """Divorced Married-AF-spouse Married-civ-spouse Married-spouse-absent Never-married Separated
        Widowed""",
    "occupation": """? Adm-clerical Armed-Forces Craft-repair Exec-managerial Farming-fishing Handlers-cleaners
        Machine-op-inspct Other-service Priv-house-serv Prof-specialty Protective-serv Sales Tech-support
        Transport-moving""",
    "relationship": "Husband Not-in-family Other-relative Own-child Unmarried Wife",
    "race": "Amer-Indian-Eskimo Asian-Pac-Islander Black Other White",
    "sex": "Female Male",
    "native-country": """? Cambodia Canada China Columbia Cuba Dominican-Republic Ecuador El-Salvador England France
        Germany Greece Guatemala Haiti Holand-Netherlands Honduras Hong Hungary India Iran Ireland Italy Jamaica Japan
        Laos Mexico Nicaragua Outlying-US(Guam-USVI-etc) Peru Philippines Poland Portugal Puerto-Rico Scotland South
        Taiwan Thailand Trinadad&Tobago United-States Vietnam Yugoslavia""",
}
LEVELS = {name: tuple(levels.split()) for name, levels in _LEVELS.items()}


@dataclass(frozen=True)
class AdultParts:
    train: pd.DataFrame
    """The private table."""
    validation: pd.DataFrame
    test: pd.DataFrame


@cache
def split() -> AdultParts:
    """The three parts, shared by all callers: do not change them in place."""
    from sklearn.model_selection import train_test_split

    second = read_part("adult.test")
    rows = pd.concat([read_part("adult.data"), second[~second.isin(["?"]).any(axis=1)]], ignore_index=True)
    train, rest = train_test_split(rows, test_size=0.3, random_state=42, stratify=rows[TARGET])
    validation, test = train_test_split(rest, test_size=0.5, random_state=42, stratify=rest[TARGET])
    return AdultParts(*(part.reset_index(drop=True) for part in (train, validation, test)))


def study_delta(rows: int) -> float:
    """1 / (n ln n). It depends on the exact number of rows, which only a public benchmark can afford."""
    return 1 / (rows * math.log(rows))
