"""What a target column asks a model to do."""

from typing import Literal

Task = Literal["binary", "multiclass", "regression"]
