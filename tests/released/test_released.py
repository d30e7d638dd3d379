"""Files that ontobn 0.1.0 wrote open, and answer as they did. A script of that time can be run again over them."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from tests.released.make import COMMANDS, HERE
from tests.released.questions import QUESTIONS

_TIE = "60 (25%); 20 (25%); 66 (25%)", "20 (25%); 60 (25%); 66 (25%)"
"""Equally likely values now keep the order of their states, where 0.1.0 left it to rounding."""
ANSWERS = json.loads((HERE / "answers.json").read_text(encoding="utf-8").replace(*_TIE))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "files", tmp_path / "files"))


def nearly(answer):
    if isinstance(answer, dict):
        return {key: nearly(value) for key, value in answer.items()}
    if isinstance(answer, list):
        return list(map(nearly, answer))
    return pytest.approx(answer, rel=1e-9, abs=1e-12) if isinstance(answer, float) else answer


def test_every_answer_has_its_question():
    assert list(ANSWERS) == list(QUESTIONS)


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_stored_file_answers_as_it_did(name):
    assert json.loads(json.dumps(QUESTIONS[name]())) == nearly(ANSWERS[name])


@pytest.mark.parametrize("command", [one.replace(" --beliefs beliefs.json", "") for one in COMMANDS])
def test_the_command_that_wrote_a_file_replaces_it(run, command):
    outcome = run(*shlex.split(command))
    assert outcome.code == 0, outcome.err


@pytest.mark.parametrize(
    "command",
    [
        "extract hub.ttl -s Stage -s Fractions -o skeleton.json -o skeleton.net -o skeleton.csv -o skeleton.svg",
        "fit skeleton.json plans.csv --mapping plans.toml --prior 1 -o static.json -o static.bif -o static.xdsl",
        "fit static.json plans.csv --mapping plans.toml --prior 1 -o static.json",
        "flag static.json plans.csv --id Plan -o flags.csv -o flags.html",
        "predict static.json plans.csv --target Stage -o intent.csv -o intent.xlsx -o intent.parquet",
        "elicit skeleton.json -o blank.csv -o blank.xlsx -o blank.html",
        "voi static.json --target Stage -o voi.json -o voi.svg",
        "monitor dynamic.json next-day.csv --id id --time time --target Fever --beliefs beliefs.json -o courses.csv",
    ],
)
def test_other_options_replace_an_output_that_its_layout_tells(run, command):
    last = Path(command.split()[-1])
    before = last.read_bytes()
    outcome = run(*command.split())
    assert outcome.code == 0, outcome.err
    assert last.read_bytes() != before


@pytest.mark.parametrize(
    "command",
    [
        "fit skeleton.json plans.csv --mapping plans.toml -o skeleton.json",
        "fit skeleton.json plans.csv --mapping plans.toml -o elicited.json",
        "extract hub.ttl -s Stage -s Fractions -o static.json",
        "extract hub.ttl -s Stage -s Fractions -o static.net",
        "extract hub.ttl -s Stage -s Fractions -o sheet.csv",
        "elicit over-time.json -o filled.csv",
        "elicit over-time.json -o filled.xlsx",
        "import skeleton.json -o hub.owl",
        "sheet -o sheet.xlsx",
        "sample static.json -n 5 -o plans.csv",
    ],
)
def test_another_kind_of_stored_file_is_kept(run, command):
    target = Path(command.split()[-1])
    before = target.read_bytes()
    assert "with --force" in run(*command.split()).err
    assert target.read_bytes() == before


def test_numbers_typed_into_a_skeleton_are_kept(run):
    target = Path("skeleton.net")
    typed = target.read_text().replace("(0.5 0.5)", "(0.9 0.1)", 1)
    target.write_text(typed)
    for command in ("extract hub.ttl -s Stage -s Fractions", "convert static.json", "convert elicited.json"):
        assert "has been changed" in run(*command.split(), "-o", target).err
    assert target.read_text() == typed


def test_an_intervention_needs_a_new_fit(run):
    query = "--do Intent=curative --target Fractions".split()
    assert "Fit it again" in run("query", "static.json", *query).err
    assert run("fit", "static.json", "plans.csv", "-o", "anew.json").code == 0
    assert run("query", "anew.json", *query).code == 0
