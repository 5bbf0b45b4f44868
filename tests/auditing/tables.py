import numpy as np
import pandas as pd

from leakgauge import audit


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


def fitted(frame, **options):
    """With the fewest splits for target encoding, which is only a note."""
    return audit(frame, "y", splits=3, progress=False, **options)


def alarms(report):
    return {(finding.kind, *sorted(finding.columns)) for finding in report.findings if finding.severity != "note"}


def noise(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcd")).assign(y=rng.integers(2, size=rows))


def tripled(frame):
    return pd.concat([frame] * 3).sample(frac=1, random_state=0, ignore_index=True)


def speakers(people=60, takes=6):
    """Each has a voice and a label of their own, and is named only by the stem of `take`."""
    rng, person = np.random.default_rng(0), np.arange(people).repeat(takes)
    voices = rng.normal(size=(people, 3))[person] + rng.normal(size=(len(person), 3)) / 2
    names = [f"S{number:02}_{row % takes}" for row, number in enumerate(person)]
    return pd.DataFrame(voices, columns=list("abc")).assign(take=names, y=rng.integers(2, size=people)[person])


def weeks(rows=900):
    """Each week has its own level of the target, which earlier weeks do not foretell."""
    rng = np.random.default_rng(0)
    days, price = rng.integers(420, size=rows), rng.normal(size=rows)
    y = price + rng.normal(size=60)[days // 7] + rng.normal(size=rows) / 2
    return pd.DataFrame({"price": price, "day": pd.Timestamp("2023-01-02") + pd.to_timedelta(days, "D"), "y": y})


def in_parts(frame):
    day = frame["day"].dt
    return frame.drop(columns="day").assign(p=day.year, q=day.month, r=day.day)
