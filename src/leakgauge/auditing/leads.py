"""A lead is a finding that counting suggests and that has no size yet. Fits settle which leads the score rests on."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from leakgauge.auditing.estimate import Estimate
from leakgauge.auditing.scenario import Scenario
from leakgauge.findings.finding import Finding
from leakgauge.findings.wording import number

if TYPE_CHECKING:
    from leakgauge.auditing.scores import Scoreboard

SMALL, CLEAR, LARGE = 0.01, 0.025, 0.05
"""Effects in AUC or R². The likelier a pattern is in an honest table, the more it must be worth to raise an alarm."""


@dataclass(frozen=True, eq=False)
class Lead:
    finding: Finding
    remedy: Scenario
    contrast: tuple[str, str]
    """How the score was taken before the remedy and after it, as in ("with it", "without")."""
    least_effect: float = SMALL
    least_errors: float = 1.0
    """Standard errors that the effect must reach. Few are needed where the counts already rule chance out."""
    is_telling: bool = False
    """Whether it deserves a note even when it costs nothing."""
    alarms_unmeasured: bool = True
    """Whether, being telling, it is a suspect when no model is fitted."""
    is_counted: bool = True
    """False if the counts show nothing, and only a fit can."""
    is_given: bool = False
    """Whether the user asked for this remedy, so that the honest score has it whatever it costs."""

    @property
    def cuts_folds(self) -> bool:
        return bool(self.remedy.entity or self.remedy.timeline)

    def matters(self, effect: Estimate) -> bool:
        return effect.exceeds(self.least_effect, self.least_errors)

    def unmeasured(self) -> Finding:
        """For an audit that fits no model."""
        alarms = self.is_telling and self.alarms_unmeasured
        evidence = f"{self.finding.evidence} A full audit measures what it is worth."
        return replace(self.finding, severity="suspect" if alarms else "note", evidence=evidence)


@dataclass(frozen=True)
class Settlement:
    honest: Scenario
    adopted: Sequence[Lead]
    findings: Sequence[Finding]


def settle(leads: Sequence[Lead], board: "Scoreboard") -> Settlement:
    """Apply every remedy, and then let each leak back in alone. Taken out one at a time, they would hide each other."""
    removals = [lead for lead in leads if not lead.cuts_folds]
    cuts = _cuts_that_matter([lead for lead in leads if lead.cuts_folds], removals, board)
    standing = [*removals, *cuts]
    effects: dict[Lead, tuple[Estimate, Estimate]] = {}
    while True:
        remedied, *undone = board.measure([_all(standing), *(_all(standing, but=lead) for lead in standing)])
        effects |= {lead: (before, remedied) for lead, before in zip(standing, undone, strict=True)}
        # Two cuts can each cover for the other, and the user may want only one, so a cut is judged alone.
        kept = [lead for lead in standing if lead in cuts or lead.is_given or lead.matters(effects[lead][0] - remedied)]
        if len(kept) == len(standing):
            break
        standing = kept
    honest = _all(standing)
    for lead in leads:
        if lead.cuts_folds and (lead in cuts or lead.is_telling):
            rest = _all(other for other in (standing if lead in cuts else removals) if not other.cuts_folds)
            effects[lead] = board[rest], board[rest | lead.remedy]
    alarms = [lead for lead in standing if lead.matters(effects[lead][0] - effects[lead][1])]
    adopted = [lead for lead in standing if lead in alarms or lead.is_given]
    if len(adopted) < len(standing):
        return settle([lead for lead in leads if lead in adopted or lead not in standing], board)
    # Leaks overlap, so each gets its share of the whole distance between the two scores.
    alone = sum(max((effects[lead][0] - effects[lead][1]).score, 0) for lead in alarms)
    scale = max((board[Scenario()] - board[honest]).score, 0) / alone if len(alarms) > 1 and alone else 1
    findings = [_sized(lead, *effects[lead], scale or 1) for lead in alarms]
    for lead in leads:
        if lead not in alarms and lead.is_telling and lead in effects:
            findings.append(replace(_sized(lead, *effects[lead]), severity="note", remedy=_NO_COST))
    return Settlement(honest, adopted, findings)


_NO_COST = "The score does not clearly depend on it, so nothing need change."


def sized(finding: Finding, effect: Estimate, scale: float = 1) -> Finding:
    if math.isnan(effect.score):
        return finding
    low, high = effect.interval()
    return replace(finding, effect=scale * effect.score, effect_low=scale * low, effect_high=scale * high)


def _sized(lead: Lead, before: Estimate, after: Estimate, scale: float = 1) -> Finding:
    scores = f"The score is {number(before.score)} {lead.contrast[0]} and {number(after.score)} {lead.contrast[1]}."
    if math.isnan(after.score):
        scores = f"No score could be measured {lead.contrast[1]}, since the target does not vary in those folds."
    return sized(replace(lead.finding, evidence=f"{lead.finding.evidence} {scores}"), before - after, scale)


def _all(leads: Iterable[Lead], but: Lead | None = None) -> Scenario:
    return reduce(or_, (lead.remedy for lead in leads if lead is not but), Scenario())


def _cuts_that_matter(leads: Sequence[Lead], removals: Sequence[Lead], board: "Scoreboard") -> list[Lead]:
    """At most one entity and one timeline: the first of each that lowers the score."""
    rest, chosen = _all(removals), {}
    for lead in leads:
        if lead.finding.kind not in chosen:
            before, after = board.measure([rest, rest | lead.remedy])
            if not math.isnan(after.score) and (lead.is_given or lead.matters(before - after)):
                chosen[lead.finding.kind] = lead
    cuts = list(chosen.values())
    return cuts[:1] if cuts[1:] and math.isnan(board[rest | _all(cuts)].score) else cuts
