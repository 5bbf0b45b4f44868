"""The declared interface, and the names inside the package."""

import ast
import doctest
import inspect
from collections import Counter
from importlib import metadata
from pathlib import Path

import pytest

import leakgauge
from leakgauge import encoders, testing

PUBLIC = {
    name: value
    for module in (leakgauge, encoders, testing)
    for name in module.__all__
    if callable(value := getattr(module, name))
}


def test_the_package_lists_its_names():
    assert {"InputError", "__version__", "audit", "check", "evaluate", "synthesize"} <= set(dir(leakgauge))
    assert dir(leakgauge) == sorted(leakgauge.__all__)
    assert leakgauge.__version__ == metadata.version("leakgauge")


@pytest.mark.parametrize("name", PUBLIC)
def test_the_docstring_gives_each_parameter_and_an_example_that_runs(name):
    value, text = PUBLIC[name], inspect.getdoc(PUBLIC[name])
    if inspect.isfunction(value) or name.endswith("Encoder"):
        described = {
            parameter.strip("* "): kind
            for names, _, kind in (line.partition(" : ") for line in text.splitlines() if not line.startswith(" "))
            for parameter in names.split(",")
        }
        for parameter in inspect.signature(value).parameters.values():
            assert described.get(parameter.name), parameter.name
            if parameter.default is not parameter.empty:
                assert "default" in described[parameter.name] or "optional" in described[parameter.name]
        assert "Returns\n" in (text if inspect.isfunction(value) else inspect.getdoc(value.fit))
    example = doctest.DocTestParser().get_doctest(text, {name: value}, name, None, 0)
    assert example.examples
    assert not doctest.DocTestRunner().run(example).failed


def test_no_two_classes_share_a_name():
    trees = [ast.parse(path.read_bytes()) for path in Path(leakgauge.__file__).parent.rglob("*.py")]
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
