"""A job's time is estimated, and a long one is refused, before any of it is run."""

import logging

import numpy as np
import pytest

import ontobn
from ontobn.probability import limits
from ontobn.probability.inference import batching, costs
from ontobn.probability.inference.costs import Estimator
from ontobn.probability.inference.engine import Engine
from ontobn.probability.inference.factors import Tables
from ontobn.probability.sampling import sampled
from tests.networks import grid, with_blanks


class StartedError(Exception):
    pass


@pytest.fixture
def no_inference(monkeypatch):
    def forward(*_, **__):
        raise StartedError

    monkeypatch.setattr(Tables, "forward", forward)


@pytest.mark.parametrize("job", [ontobn.fit, ontobn.flag, ontobn.evaluate])
def test_a_grid_with_many_blanks_is_refused_before_the_work(no_inference, job):
    network = grid(15)
    with pytest.raises(ontobn.LimitError, match=r"estimated [\d,]+ seconds.* the most blanks") as caught:
        job(network, with_blanks(network, 1000, 0.6))
    assert caught.value.limit == limits.MAX_SECONDS


@pytest.mark.parametrize("name", ["pathfinder", "munin"])
@pytest.mark.parametrize("job", [ontobn.fit, ontobn.flag])
def test_public_networks_with_blanks_are_not_refused(no_inference, data, name, job):
    model = ontobn.load_network(data / "networks" / f"{name}.bif.gz")
    with pytest.raises(StartedError):
        job(model, with_blanks(model, 100 if name == "munin" else 5000, 0.2))


def estimate(monkeypatch, job, *arguments, **options):
    found = []

    def check_time(_, seconds, *__):
        found.append(seconds)
        raise StartedError

    with monkeypatch.context() as patch, pytest.raises(StartedError):
        patch.setattr(limits, "check_time", check_time)
        patch.setattr("ontobn.probability.inference.engine.check_time", check_time)
        job(*arguments, **options)
    return found[0]


def test_the_estimate_is_that_of_the_whole_job(monkeypatch):
    network = grid(5)
    cases = with_blanks(network, 300, 0.3)

    def seconds(job, table=cases, **options):
        return estimate(monkeypatch, job, network, table, **options)

    assert seconds(ontobn.predict, targets="V0") < seconds(ontobn.probabilities)
    assert seconds(ontobn.probabilities) < seconds(ontobn.flag, threshold=0.1) < seconds(ontobn.flag)
    assert seconds(ontobn.flag, threshold=0.1) < seconds(ontobn.flag, held_out=cases)
    assert seconds(ontobn.evaluate, kinds="value") < seconds(ontobn.evaluate)
    assert seconds(ontobn.fit, cases.drop(columns="V7"), hidden="V7") > 5 * seconds(ontobn.fit)


def test_a_long_table_may_take_longer():
    limits.check_time("A job", 1000, 10_000_000, "")
    with pytest.raises(ontobn.LimitError, match="estimated 1,000 seconds, is past the limit of 300 seconds"):
        limits.check_time("A job", 1000, 1000, "")


def test_a_sample_of_the_batches_is_near_their_sum(monkeypatch):
    monkeypatch.setattr(batching, "_STEP_WORK", 20)
    engine = Engine(grid(6))
    codes = sampled(engine, 400)
    codes[np.random.default_rng(0).random(codes.shape) < np.linspace(0, 0.7, 400)] = -1
    groups = list(engine.groups(codes, ()))
    whole = sum(costs._forwards(schedule, len(cases)) for schedule, cases in groups)
    assert len(groups) > 20
    assert 0.5 < Estimator(engine).of_cases(codes, (), None).running / whole < 2


def test_a_job_within_the_limit_shows_progress(monkeypatch, caplog):
    monkeypatch.setattr(batching, "_QUIET_SECONDS", -1)
    network = grid(4)
    with caplog.at_level(logging.INFO, "ontobn.progress"):
        ontobn.predict(network, with_blanks(network, 50, 0.3), "V0")
    assert "Inference: 50 of 50 cases" in caplog.text


def test_progress_names_its_stage_and_a_long_job_says_its_estimate_once(monkeypatch, caplog):
    monkeypatch.setattr(batching, "_QUIET_SECONDS", -1)
    monkeypatch.setattr("ontobn.probability.limits.LONG_SECONDS", 0)
    network = grid(3)
    cases = with_blanks(network, 50, 0.3)
    for job, stages in (
        (ontobn.fit, ["Learning from the rows with blanks: pass "]),
        (ontobn.flag, ["Setting the thresholds: ", "Checking 50 plans: ", "Explaining the flags: "]),
    ):
        caplog.clear()
        with caplog.at_level(logging.INFO, "ontobn.progress"):
            job(network, cases)
        counts = [text for text in caplog.messages if "variable " in text or "cases or groups" in text]
        assert counts and all(text.startswith(tuple(stages)) for text in counts)
        assert sum("may take about" in text for text in caplog.messages) == 1


def test_the_limit_can_be_raised(monkeypatch):
    with pytest.raises(ontobn.LimitError, match="set ONTOBN_MAX_SECONDS"):
        limits.check_time("A job", 1000, 0, "")
    monkeypatch.setenv("ONTOBN_MAX_SECONDS", "2000")
    limits.check_time("A job", 1000, 0, "")
    monkeypatch.setenv("ONTOBN_MAX_SECONDS", "long")
    with pytest.raises(ontobn.OntobnError, match="whole number of seconds"):
        limits.check_time("A job", 1000, 0, "")
