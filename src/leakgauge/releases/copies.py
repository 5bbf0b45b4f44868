"""Real rows that a release repeats exactly."""

import numpy as np
import pandas as pd
from scipy import stats

from leakgauge.findings.finding import Finding

FALSE_ALARMS = 0.001


def find_copies(real: pd.DataFrame, release: pd.DataFrame) -> list[Finding]:
    """A fresh person equals some real row as often as a real row equals another, so only more than that counts."""
    rows = pd.concat([real, release], ignore_index=True).groupby(list(real), dropna=False, sort=False).ngroup()
    of_real, of_release = np.split(rows.to_numpy(), [len(real)])
    holders = np.bincount(of_real, minlength=rows.max() + 1)
    copies, twins = int(np.count_nonzero(holders[of_release])), int(np.count_nonzero(holders[of_real] > 1))
    # Twins come in pairs, so they are half as many independent observations.
    counts = [[copies, len(release) - copies], [-(-twins // 2), (len(real) - twins) // 2]]
    if stats.fisher_exact(counts, "greater").pvalue >= FALSE_ALARMS:
        return []
    share, chance = copies / len(release), twins / len(real)
    low, high = stats.binomtest(copies, len(release)).proportion_ci()
    evidence = (
        f"{copies:,} of the {len(release):,} released rows ({share:.1%}) equal a real row in every column; "
        f"fresh people would give about {chance:.1%}."
    )
    remedy = "Do not publish this table. Make the release with a private generator, such as `leakgauge synth`."
    return [Finding("copies", "leak", evidence, remedy, (), share - chance, float(low - chance), float(high - chance))]
