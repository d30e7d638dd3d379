"""A statement's sign, probability, count and origin in a sheet, and the curator's own columns."""

import random

import pytest

import ontobn
from ontobn import Concept, Hub, MemoryFile, Statement


def built(*lines):
    return ontobn.build(MemoryFile("hub.csv", "\n".join(lines).encode()))


def column(heading, *cells):
    return built(f"cause;effect;{heading}", *(f"Cause {at};Effect;{cell}" for at, cell in enumerate(cells)))


def through_sheet(hub, path):
    return ontobn.load(ontobn.save(hub, path, force=True)[0])


@pytest.mark.parametrize(
    ("heading", "cells", "value"),
    [
        ("sign", ["+", "'+", "+1", "1", "1,0", "Increases", "positive", "up-regulates"], "+"),
        ("Sign", ["-", "'-", "−", "–", "−1", "-1.0", "NEGATIVE", "decreases", "inhibits"], "-"),
        ("probability", ["0.25", "0,25", ".25", "25%", "25,0 %", "2.5E-01", "0.250"], 0.25),
        ("Probability (%)", ["0.5", "0,5%"], 0.005),
        (
            "Count (n)",
            ["1200", "1,200", "1.200", "1\u202f200", "1'200", "1200.0", "1,200.00", "1.2E+03"],
            1200,
        ),
        ("count", ["0"], 0),
        ("origin", ['"a.owl; b.ttl"'], ("a.owl", "b.ttl")),
    ],
)
def test_values_as_people_type_them(heading, cells, value):
    hub = column(heading, *cells, "")
    field = heading.split()[0].lower().replace("origin", "origins")
    assert [getattr(one, field) or None for one in hub.statements] == [value or None] * len(cells) + [None]
    assert getattr(hub.statements[0], field) == value
    assert not any(one.remarks for one in hub.statements)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("sign", ["+", "fever"]),
        ("probability", ["0.5", "50"]),
        ("count", ["3", "2.5"]),
        ("count", ["-1"]),
        ("count", ["12.000", "3.000"]),
        ("country", ["12"]),
        ("Probabilty", ["0.5"]),
        ("origin", ["textbook; Dr Lee | ward", "n.a."]),
        ("origin", ["b.owl;a.owl"]),
    ],
)
def test_a_column_that_does_not_fit_stays_the_curators_own(tmp_path, heading, cells):
    hub = column(heading, *(f'"{cell}"' for cell in cells))
    assert [one[8:] for one in hub.statements] == [
        ((f"{heading}: {cell}",), None, None, None, ()) for cell in cells
    ]
    assert any(f"'{heading}' is kept as one of your own" in note for note in hub.doubts)
    assert through_sheet(hub, tmp_path / "back.csv").statements == hub.statements
    assert hub.to_csv().splitlines()[0].endswith(f"stated_on,{heading}")


def test_two_columns_that_could_be_the_count_are_both_kept():
    (one,) = built("cause,effect,Count (men),Count (women)", "A,B,1,2").statements
    assert (one.count, one.remarks) == (None, ("Count (men): 1", "Count (women): 2"))


@pytest.mark.parametrize(
    ("counts", "kept"),
    [(["", "", ""], [None]), ("55", [10]), ("51", [1, 5]), ("00", [0]), ("1124", [8]), ("112233", [2, 4, 6])],
)
def test_equal_rows_are_one_statement_and_their_counts_add_up(counts, kept):
    hub = built("cause,effect,count", *(f"A,B,{count}" for count in counts))
    assert [one.count for one in hub.statements] == kept
    assert len(hub.statements) + len(hub.report.repeats) == hub.report.rows == len(counts)


def test_the_summary_accounts_for_every_row():
    said = str(built("cause,effect,count", "A,B,2", "", "B,C,1", "A,B,2").report)
    assert said == (
        "3 rows read: 2 statements, and 1 repeat of an earlier row (row 5 = 2). "
        "The counts of equal rows are added up. Passed over: 1 empty row."
    )


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_any_hub_survives_a_sheet(tmp_path, suffix):
    remarks = [
        "count: 5",
        "Sign: +",
        "level: 9",
        "Levle: x",
        "citation 2: y",
        "origin: a.owl",
        "n: -",
        "Effect: z",
    ]
    concepts = {f"x:{at}": Concept(f"x:{at}", f"Concept {at}", remarks=("Name: n",)) for at in range(4)}
    for seed in range(20):
        pick = random.Random(seed)
        options = [
            pick.sample(values, 2)
            for values in (
                [None, None, "+", "-"],
                [None, None, 0.0, 1.0, 1 / 3, 1e-9],
                [None, None, 0, 1000, 10**17 + 1],
                [(), (), ("a.owl", "b.ttl"), ("a; b", "lab")],
            )
        ]
        statements = tuple(
            Statement("x:0", f"x:{at}", 1, (), None, 0, "effect", True, own, *map(pick.choice, options))
            for at in range(1, 4)
            for own in [tuple(sorted(pick.sample(remarks, 2)))]
        )
        back = through_sheet(Hub(concepts=concepts, statements=statements), tmp_path / f"s{suffix}")
        assert (back.concepts, back.statements) == (concepts, statements)


def test_a_sheet_comes_back_from_an_ontology_as_it_was(tmp_path):
    text = "cause,effect,level,citation,year,lag,stated_on,sign,probability,count,origin,Note\n"
    text += "A,B,2,PMID:1,,,,-,0.25,0,a.owl,n.a.\nB,C,1,,,,,+,,1200,,\n"
    hub = through_sheet(built(text), tmp_path / "hub.owl")
    assert hub.to_csv() == text


def test_faults_far_apart_are_reported_with_their_lines():
    rows = [f"Cause {at % 50},Effect {at % 7},{1 + at % 4}" for at in range(3000)]
    faulty = {2: "A,B,9", 700: ",B,1", 701: "A,B,1,2", 1500: "#N/A,B,1", 2000: "A,A,1", 3001: "A,B,9"}
    for line, row in (faulty | {900: "", 1000: "cause,effect,level", 1100: 'A,"B\nand C",1'}).items():
        rows[line - 2] = row
    with pytest.raises(ontobn.SheetError) as refusal:
        built("cause,effect,level", *rows)
    assert [fault.row for fault in refusal.value.faults] == list(faulty)
