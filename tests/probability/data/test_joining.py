"""Several inputs, stacked or joined."""

import numpy as np
import pandas as pd
import pytest

import ontobn
from ontobn.api.cases import open_table
from ontobn.files import MemoryFile
from ontobn.probability.data.mapping import DataMapping


def files(*texts):
    return [
        MemoryFile(f"{name}.csv", text.replace("|", "\n").encode())
        for name, text in zip("abc", texts, strict=False)
    ]


def seen(*texts, id=None, ids=(), expected=()):
    table = open_table(files(*texts), expected, DataMapping(id=ids), id=id)
    table.fetch(table.names)
    rows = zip(*([values[code] for code in codes] for values, codes in table.columns.values()), strict=True)
    return "|".join(map(",".join, [table.names, *rows])), " ".join(table.omissions.notes()), table


@pytest.mark.parametrize(
    ("texts", "options", "rows", "note"),
    [
        (["x,y|1,a", "Y,X|b,2|c,3"], {}, "x,y|1,a|2,b|3,c", "b.csv (rows 2 to 3)"),
        (["x,y|2.125,a", "x;y|7.000;b|6.000,5;c"], {}, "x,y|2.1250,a|7000,b|6.000,5,c", "Stacked"),
        (
            ["MRN,x|1,a|1,b|2,c", "mrn,y|1,p|3,q"],
            {},
            "MRN,x,y|1,a,p|1,b,p|2,c,",
            "'2' in row 3 (line 4)",
        ),
        (["MRN,x|1,a", "MRN,y|1,p|3,q"], {}, "MRN,x,y|1,a,p", "1 row of b.csv ('3' in row 2 (line 3))"),
        (["MRN,x|007,a|8,b", "MRN,y|7,p|8,q"], {}, "MRN,x,y|007,a,|8,b,q", "Not joined: '007' and '7'"),
        (["MRN,x|,a|NA,b|8,c", "MRN,y|,p|NA,q|8,r"], {}, "MRN,x,y|,a,|NA,b,|8,c,r", "a blank in row 1"),
        (["MRN,x|1,a", "MRN,y,z|1,p,|1,p,5"], {}, "MRN,x,y,z|1,a,p,5", "1 of 1"),
        (["MRN,y|1,p", "MRN,x|1,a|1,b|1,c"], {}, "MRN,y,x|1,p,a|1,p,b|1,p,c", "3 rows of b.csv"),
        (["MRN,x|1,70|2,", "MRN,x,y|1,70.0,p|2,60,q"], {}, "MRN,x,y|1,70,p|2,60,q", "fills 1 blank"),
        (["MRN,x|1,70|2,", "MRN,x,y|1,50,p|2,60,q"], {}, "MRN,x,y|1,70,p|2,,q", "'70', and its partner '50'"),
        (["who,x|1,a", "who,y|1,p"], {}, "who,x,y|1,a,p", "Joined by who"),
        (["u,x|1,a|2,b", "v,y|1,p"], {"ids": ("u", "v")}, "u,x,v,y|1,a,1,p|2,b,2,", "Joined by u = v"),
        (["Plan,MRN|a,1", "MRN,y|1,p"], {"id": "Plan"}, "Plan,MRN,y|a,1,p", "Joined by MRN"),
        (
            ["MRN,Plan,x|1,a,5|1,b,6", "MRN,Plan,y|1,b,q|1,a,p"],
            {"id": "MRN"},
            "MRN,Plan,x,y|1,a,5,p|1,b,6,q",
            "MRN and Plan",
        ),
        (["MRN,x|1,a", "MRN,y|1,p|2,q", "MRN,x|2,b"], {}, "MRN,x,y|1,a,p|2,b,q", "2 of 2"),
    ],
)
def test_what_is_seen_and_said(texts, options, rows, note):
    found, notes, _ = seen(*texts, **options)
    assert found == rows
    assert note in notes


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        (["MRN,x|1,a|2,b", "MRN,y|1,p|1,q|2,r"], {}, "'1' disagree on y: 'p' in row 1 .* and 'q' in row 2"),
        (["MRN,x|007,a", "MRN,y|7,p"], {}, "Not joined: '007' and '7'"),
        (["MRN,x|1,a", "u,y|1,p"], {}, "share none"),
        (["MRN,Plan,x|1,a,5", "MRN,Plan,y|1,a,p"], {}, "'MRN', 'Plan' could each"),
        (["Site,x|lung,a", "Site,y|lung,p"], {"expected": ["Site"]}, "evidently"),
        (["MRN,x|1,a", "MRN,y|1,p"], {"id": "MNR"}, "no column 'MNR'"),
        (["MRN,x,y|1,a,b|2,a,b|3,a,b", "MRN,x,y,z|3,a,b,c|4,a,b,c|5,a,b,c"], {}, "Only one has z"),
    ],
)
def test_what_is_refused(texts, options, cause):
    with pytest.raises(ontobn.OntobnError, match=cause):
        seen(*texts, **options)


def test_a_row_is_found_in_its_own_file():
    assert seen("x,y|1,a", "Title|x,y|2,b|3,c", expected=["x"])[2].place_of(2) == "row 2 (line 4) of b.csv"


def test_fit_flag_and_predict_agree_with_a_merge_by_pandas():
    import networkx as nx

    random = np.random.default_rng(0)
    findings = pd.DataFrame(
        {"MRN": [f"{n:04}" for n in range(200)], "Site": random.choice(["lung", "skin"], 200)}
    )
    plans = pd.DataFrame(
        {"MRN": random.choice(findings.MRN, 300), "Energy": random.choice(["low", "high"], 300)}
    )
    merged, graph = plans.merge(findings, how="left"), nx.DiGraph([("Site", "Energy")])
    model = ontobn.fit(graph, [plans, findings], id="MRN")
    assert np.array_equal(model.by_id["Energy"].table, ontobn.fit(graph, merged).by_id["Energy"].table)
    for call in (
        lambda data: ontobn.flag(model, data, id="MRN", threshold=0.5),
        lambda data: ontobn.predict(model, data, "Energy"),
    ):
        pd.testing.assert_frame_equal(call([plans, findings]), call(merged), check_categorical=False)
    with pytest.raises(ontobn.OntobnError, match="no values for MRN"):
        ontobn.fit(nx.DiGraph([("MRN", "Energy")]), [plans, findings])


def test_each_file_keeps_its_decimal_mark():
    table = seen("MRN,x|1,2.125", "MRN;y|1;7.000")[2]
    assert (table.usual_in("x"), table.usual_in("y")) == (".", ",")


def test_ids_that_a_spreadsheet_has_rounded_join_nothing():
    first, second = (
        pd.DataFrame({"MRN": ["1.23457E+11"] * 2, "a": ["x", "y"]}),
        pd.DataFrame({"MRN": ["1.23457E+11"], "b": "u"}),
    )
    with pytest.raises(ontobn.OntobnError, match="a spreadsheet has rounded"):
        ontobn.cases(first, second)


def test_partners_that_count_once_are_told_of():
    frame = ontobn.cases(pd.DataFrame({"MRN": [1, 2], "a": "x"}), pd.DataFrame({"MRN": [1, 1, 2], "b": "u"}))
    assert len(frame) == 2 and "same identifier: 1 row" in frame.attrs["notes"][-1]
