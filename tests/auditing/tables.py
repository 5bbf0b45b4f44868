import numpy as np
import pandas as pd


def orders(rows=400, task="binary", seed=0):
    """`plan` and `price` carry signal, `region` is noise of few levels, and `ticket` noise of three rows a level."""
    rng = np.random.default_rng(seed)
    plan, price = rng.integers(3, size=rows), rng.normal(size=rows)
    value = plan + price / 2 + rng.normal(size=rows)
    targets = {
        "binary": np.where(value > 1.2, "yes", "no"),
        "multiclass": np.array(["low", "mid", "high"])[np.digitize(value, [0.4, 1.6])],
        "regression": value,
    }
    return pd.DataFrame(
        {
            "plan": np.array(["basic", "plus", "pro"])[plan],
            "region": rng.choice(["north", "south"], rows),
            "ticket": rng.integers(rows // 3, size=rows),
            "price": price,
            "y": targets[task],
        }
    )
