"""The columns that the honest score rests on most. A noisy copy of the target looks just like a good feature."""

from collections.abc import Iterator

from leakgauge.auditing.case import Case
from leakgauge.auditing.detectors.proxy import suspect
from leakgauge.auditing.leads import CLEAR, LARGE, SMALL, Lead, sized
from leakgauge.auditing.measurements import Measurements
from leakgauge.auditing.scenario import without
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import number, quoted

TRIED = 2
NEARLY_PERFECT = 0.99


def detect(case: Case, measured: Measurements) -> Iterator[Finding | Lead]:
    """A note, unless the model is all but perfect with the column: then it gives the target away with others' help."""
    if (board := measured.board) is None:
        return
    honest = board[measured.honest]
    if honest.usual[0] < (0 if case.task == "regression" else 0.5):  # worse than chance, so nothing to lean on
        return
    columns = [column for column in case.suspects if column.name not in measured.honest.unused]
    alone = {column.name: case.tally.explained_by(column) for column in columns}
    by_count = sorted((name for name in alone if alone[name].is_clear), key=lambda name: -alone[name].share)
    by_gain = sorted((name for name in alone if name in honest.gains), key=lambda name: -honest.gains[name])
    is_perfect = honest.usual[0] >= NEARLY_PERFECT
    names = list(dict.fromkeys([*by_count[:1], *by_gain, *by_count]))[: TRIED + 1 if is_perfect else TRIED]
    rests = board.measure([measured.honest | without(name) for name in names])
    # A game or a simulation is decided by all its columns together, and a leak by one or two.
    rests_on_few = is_perfect and not all((honest - rest).exceeds(SMALL, 1) for rest in rests)
    for name, rest in zip(names[:TRIED], rests, strict=False):
        effect, shown = honest - rest, quoted([name])
        if rests_on_few and effect.exceeds(LARGE, 2) and name not in measured.named:
            evidence = f"With other columns, {shown} gives {quoted([case.options.target])} away almost exactly."
            yield suspect([name], evidence, least_effect=LARGE)
        elif effect.exceeds(CLEAR, 1):
            evidence = (
                f"The score leans on {shown}: it is {number(honest.score)} with it and {number(rest.score)} without."
            )
            remedy = f"Make sure that {shown} is known when you predict. No statistic can show that."
            yield sized(Finding("proxy", "note", evidence, remedy, (name,)), effect)
