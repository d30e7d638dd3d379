"""Every command that writes, and `save`, against every kind of existing file: nothing that a person made is lost."""

from contextlib import suppress
from pathlib import Path

import pytest
from typer.main import get_command

import ontobn
from ontobn.cli import app, main
from tests.outputs import JOBS, edited, made_by_people, write_inputs

CELLS = [(name, suffix) for name, job in JOBS.items() for suffix in job.suffixes.split()]
PEOPLES = made_by_people()
ALIKE = [{"audit", "audit --data"}, {"evaluate", "evaluate cohort", "voi"}, {"add", "remove", "cite"}]
"""Jobs with one kind of result."""
EVERY_CELL = pytest.mark.parametrize(("name", "suffix"), CELLS)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    write_inputs(folder)
    return folder


@pytest.fixture(scope="module")
def earlier(inputs, tmp_path_factory):
    """The content that each job writes in each format."""
    contents = {}
    with pytest.MonkeyPatch.context() as patch:
        for name, suffix in CELLS:
            patch.chdir(tmp_path_factory.mktemp("earlier"))
            with suppress(SystemExit):
                main(list(map(str, JOBS[name].arguments(inputs, f"out{suffix}"))))
            contents[name, suffix] = Path(f"out{suffix}").read_bytes()
    return contents


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def others(name, suffix, earlier):
    """All that a job must leave alone, by name: people's files, of any suffix if need be, and other jobs' results."""
    same = next((group for group in ALIKE if name in group), {name})
    if suffix == ".csv" and name in ("extract", "paths"):
        same = {"extract", "paths"}  # An arc list that was moved may be either's.
    found = {key: content for key, content in PEOPLES.items() if key.endswith(suffix) or key == "notes.txt"}
    return found | {
        job: content for (job, own), content in earlier.items() if own == suffix and job not in same
    }


def folder_contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_every_option_that_names_an_output_is_in_the_table_and_has_force():
    listed = {(job.line.split()[0], job.line.split()[-1]) for job in JOBS.values()}
    found = set()
    for name, command in get_command(app).commands.items():
        writing = [
            one for one in command.params if "-o" in one.opts or (one.help or "").startswith("Write what")
        ]
        found |= {(name, one.opts[-1]) for one in writing}
        assert bool(writing) == any("--force" in one.opts for one in command.params), name
    assert found == listed | {("workspace", "--output")}  # That one replaces no file at all unless forced.


@EVERY_CELL
def test_a_command_replaces_nothing_else_unless_forced(name, suffix, run, inputs, earlier):
    target = Path(f"out{suffix}")
    arguments = JOBS[name].arguments(inputs, target)
    for other, content in others(name, suffix, earlier).items():
        target.write_bytes(content)
        outcome = run(*arguments)
        assert (outcome.code, folder_contents()) == (2, {target.name: content}), other
        assert f"Error: {target}: " in outcome.err
        assert "with --force." in outcome.err
    assert run(*arguments, "--force").code == 0
    assert target.read_bytes() == earlier[name, suffix]


@EVERY_CELL
def test_a_command_replaces_its_own_output_until_that_is_edited(name, suffix, run, inputs, earlier):
    target = Path(f"out{suffix}")
    target.touch()
    for varied in (True, False):
        outcome = run(*JOBS[name].arguments(inputs, target, varied=varied))
        assert outcome.code == 0, outcome.err
        assert (target.read_bytes() != earlier[name, suffix]) == varied
    target.write_bytes(content := edited(target))
    assert run(*JOBS[name].arguments(inputs, target)).code == 2
    assert target.read_bytes() == content


@EVERY_CELL
def test_the_same_command_replaces_an_output_from_another_computer(name, suffix, run, inputs, earlier):
    Path(f"out{suffix}").write_bytes(earlier[name, suffix])
    outcome = run(*JOBS[name].arguments(inputs, f"out{suffix}"))
    assert outcome.code == 0, outcome.err


@pytest.mark.parametrize(("name", "suffix"), [cell for cell in CELLS if JOBS[cell[0]].result])
def test_save_follows_the_same_rule(name, suffix, run, inputs, earlier, monkeypatch):
    with monkeypatch.context() as patch:
        patch.chdir(inputs)
        result = JOBS[name].result()
    target = Path(f"out{suffix}")
    for other, content in others(name, suffix, earlier).items():
        target.write_bytes(content)
        with pytest.raises(ontobn.OverwriteError, match=r"with force=True\.$") as refused:
            ontobn.save(result, target)
        assert [one.path for one in refused.value.refusals] == [target]
        assert folder_contents() == {target.name: content}, other
    ontobn.save(result, target, force=True)
    saved = target.read_bytes()
    assert run(*JOBS[name].arguments(inputs, target)).code == 0
    assert target.read_bytes() != saved
    ontobn.save(result, target)
    assert target.read_bytes() == saved
