"""The chapter on the seven questions that the published study leaves open."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import Formatter

from leakgauge.findings.blocks import Grid
from leakgauge.findings.wording import number, p_value
from leakgauge.studies.chapters import general, grids
from leakgauge.studies.chapters.general import dot_chart, shown_conditions, sweep_chart
from leakgauge.studies.chapters.parts import Chapter, Chart, Item, Row, Tables, one, ranged, where
from leakgauge.studies.grid import Study


@dataclass(frozen=True)
class Experiment:
    """An experiment that could refute a cause: the sign that it predicts for one gap minus another."""

    prediction: str
    first: str
    second: str
    sign: int
    encoder: str = "naive"


@dataclass(frozen=True)
class Question:
    chart: str
    title: str
    method: str
    answer: str
    """`{condition:encoder}` stands for a gap, and `{condition:encoder harm}` for harm. The default is naive."""
    experiments: tuple[Experiment, ...] = ()


QUESTIONS = (
    Question(
        "signal",
        "An informative column with many levels",
        "Each level shifts the label's log odds. Harm is the holdout score lost against the best encoder; naive has a "
        "small head start there, since it reads a quarter more rows. A tree can learn from cross-fitted values that "
        "a level's high value marks a fold with few positives. A linear model cannot, so it should lose less.",
        "With real signal the naive gap is {signal_100} at 100 levels and {signal_2000} at 2,000. Out-of-fold encoding "
        "costs a tree {signal_100:oof harm} and {signal_2000:oof harm} of holdout AUC there, and a linear model "
        "{signal_linear_100:oof harm} and {signal_linear_2000:oof harm}.",
    ),
    Question(
        "smoothing",
        "Skewed counts and strong smoothing",
        "With equal counts, smoothing cannot change the order of the levels. If kept ranks cause the plateau, the gap "
        "must not move there at all. With unequal counts, smoothing breaks ties and reorders levels of different size.",
        "From m = 1 to m = 10,000 the gap goes from {uniform_1} to {uniform_10000}, and with Zipf counts from {zipf_1} "
        "to {zipf_10000}.",
        (
            Experiment("Where ranks are kept, smoothing does nothing", "equal_10000", "equal_0", 0),
            Experiment("If that is all, reordering levels lowers the gap", "zipf_10000", "zipf_1", -1),
        ),
    ),
    Question(
        "learners",
        "Linear and nearest-neighbour learners",
        "A level's total of positives is fixed, so the more its training rows hold, the fewer its validation rows do. "
        "A learner that tells levels apart picks up that reversal, which cancels the leak. A monotone tree cannot.",
        "At 50 levels the naive gap is {tree_50} for LightGBM, {neighbours_50} for nearest neighbours and {linear_50} "
        "for logistic regression.",
        (
            Experiment("A tree that must keep the order shows the leak", "monotone_20", "tree_20", +1),
            Experiment("A tree that must keep the order shows the leak", "monotone_50", "tree_50", +1),
        ),
    ),
    Question(
        "tasks",
        "Regression and multiclass targets",
        "The scores are R² and one-vs-rest AUC over three classes, with a column of shares for each class.",
        "At 1,000 levels the naive gap is {regression_1000} in R² and {multiclass_1000} in one-vs-rest AUC. Out of "
        "fold it is {regression_1000:oof} and {multiclass_1000:oof}.",
    ),
    Question(
        "early",
        "Other encoders, applied before the split",
        "Each encoder here sees all development rows before the folds are cut, as naive does.",
        "Before the split, at 100 levels, the gap is {early_100:early_leave_one_out} for leave-one-out, "
        "{early_100:early_oof} for five folds, {early_100:early_ordered} for ordered statistics, "
        "{early_100:early_onehot} for one-hot and {early_100:early_count} for counts.",
    ),
    Question(
        "country",
        "Why native-country does not inflate",
        "Nine rows in ten share one of its 42 levels. “shuffled” keeps those counts and cuts the tie to the label; "
        "“even” is noise with 42 levels of equal size.",
        "native-country's gap is {country}. Noise with its counts gives {shuffled}, and with even counts {even}. Under "
        "a linear model those two give {shuffled_linear} and {even_linear}.",
        (
            Experiment("The dominant level holds the leak down", "even_linear", "shuffled_linear", +1),
            Experiment("The tree hides what is left", "shuffled_linear", "shuffled", +1),
            Experiment("So under the tree, the counts do not matter", "even", "shuffled", 0),
        ),
    ),
    Question(
        "same_ratio",
        "Why Adult's noise inflates more at the same rows a level",
        "Every condition has about 80 rows a level. The more levels there are, the more of them share a value or one "
        "of LightGBM's 255 bins, and a tree cannot cancel the leak of levels that it cannot tell apart. “untied” "
        "gives each level its own value; “fine” has 1,023 bins and 512 leaves, “coarse” 51 bins.",
        "At 80 rows a level the gap is {made_100} with 100 levels, {made_500} with 500 and {adult_500} with 500 on "
        "Adult. A tree that can tell all 500 apart gives {made_500_fine:untied}.",
        (
            Experiment("It is not Adult", "adult_500", "made_500", 0),
            Experiment("A linear model's gap depends on rows a level alone", "made_500_linear", "made_100_linear", 0),
            Experiment("Telling levels apart lowers the gap", "made_500_fine", "made_500", -1, "untied"),
            Experiment("Fewer bins raise it", "made_100_coarse", "made_100", +1),
            Experiment("So do more ties, from equal counts", "made_100_equal", "made_100", +1),
        ),
    ),
)
INTRODUCTION = (
    "The published study used one learner, binary labels and evenly filled levels. These cells ask what it leaves "
    "open. Unless a question says otherwise the column is noise, with 4,000 rows. Where a cause is named, a table "
    "gives the experiments that could refute it.",
)
FORECAST = Chart(
    "forecast",
    "forecast",
    "The CV score of naively encoded noise against its forecast. On the line they agree. " + general.BARS,
)


def charts(study: Study) -> list[Chart]:
    return general.with_the_rest(study, _own_charts(study))


def _own_charts(study: Study) -> list[Chart]:
    def named(*starts: str) -> list[str]:
        return [condition for condition in study.conditions if condition.startswith(starts)]

    signal = {"signal": "LightGBM", "signal_linear": "Logistic regression"}
    counts = {"uniform": "Uniform counts", "zipf": "Zipf counts", "equal": "Equal counts"}
    learners = {"tree": "LightGBM", "linear": "Logistic regression", "neighbours": "25 nearest neighbours"}
    tasks = {
        **{"regression": "Regression, LightGBM", "regression_linear": "Regression, linear"},
        **{"multiclass": "Three classes, LightGBM", "multiclass_linear": "Three classes, linear"},
    }
    gaps = {"metrics": ["gap"]}
    return [
        *sweep_chart(study, "signal", signal, "Inflation and harm with real signal.", metrics=["gap", "harm"]),
        *sweep_chart(study, "smoothing", counts, "The naive gap at 200 levels, by smoothing."),
        *sweep_chart(study, "learners", learners | {"monotone": "Monotone LightGBM"}, "The gap by learner."),
        *sweep_chart(study, "tasks", tasks, "The gap by task."),
        *sweep_chart(study, "early", ["early"], "The gap of encoders that are applied before the split."),
        *dot_chart(study, "country", named("country", "shuffled", "even"), "The naive gap on Adult.", **gaps),
        *dot_chart(study, "same_ratio", named("made_", "adult_"), "The gap at about 80 rows a level.", **gaps),
        *([FORECAST] if general.has_table(study, "forecast") else []),
    ]


def write(study: Study, tables: Tables) -> Chapter:
    own = {chart.name: chart for chart in _own_charts(study)}
    findings, items = [], []
    for position, question in enumerate(QUESTIONS, 1):
        if question.chart in own:
            answer = _fill(question.answer, tables("summary"))
            scores = grids.scores(tables, shown_conditions(study, [own[question.chart]]), "The scores")
            shown = [_experiments(question, tables("matched")), scores]
            findings.append(f"{question.title}. {answer}")
            items.append(Item(f"{position}. {question.title}", [question.method, answer], [question.chart], shown))
    if "forecast" in own:
        text = (
            "The forecast needs only the level counts and the class shares. It is the CV score of any learner that "
            "keeps the order of the encoded values."
        )
        accuracy = list(_forecast_errors(tables("forecast")))
        findings += accuracy
        items.append(Item("A forecast without fitting anything", [text, *accuracy], ["forecast"]))
    items += [*general.other_items(study, tables, list(own.values())), grids.paired_item(tables, folded=True)]
    return Chapter(findings, INTRODUCTION, items, grids.TERMS)


def _fill(template: str, summary: list[Row]) -> str:
    text = ""
    for literal, condition, what, _ in Formatter().parse(template):
        text += literal
        if condition:
            encoder, _, harm = (what or "naive").partition(" ")
            row = one(summary, condition=condition, encoder=encoder)
            text += ranged(row, "harm", ".3f") if harm else ranged(row, "gap")
    return text


def _experiments(question: Question, matched: list[Row]) -> Grid:
    from leakgauge.evaluation.statistics import CONFIDENCE  # the planner imports this module, and must not load SciPy

    body = []
    for experiment in question.experiments:
        if row := one(matched, encoder=experiment.encoder, first=experiment.first, second=experiment.second):
            if not row["p_holm"] < 1 - CONFIDENCE:
                outcome = "undecided" if experiment.sign else "not refuted"
            else:
                outcome = "holds" if row["difference"] * experiment.sign > 0 else "refuted"
            predicted = {0: "0", 1: "above 0", -1: "below 0"}[experiment.sign]
            measured = [ranged(row, "difference"), p_value(row["p_holm"])]
            body.append(
                [experiment.prediction, f"{experiment.first} − {experiment.second}", predicted, *measured, outcome]
            )
    return Grid(["prediction", "difference in gap", "predicted", "measured", "p (Holm)", "outcome"], body)


def _forecast_errors(rows: list[Row]) -> Iterator[str]:
    linear, tree = (
        [row["forecast"] - row["cv_score"] for row in where(rows, is_noise=True, learner=learner)]
        for learner in ["linear", "lightgbm"]
    )
    if linear and tree:
        yield (
            f"The closed-form forecast is within {number(max(map(abs, linear)))} of a linear model's CV score in "
            f"{len(linear)} conditions. The forecast minus LightGBM's score runs from "
            f"{number(min(tree), '+.3f')} to {number(max(tree), '+.3f')}."
        )
