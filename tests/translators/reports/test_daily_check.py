import pandas as pd

import ontobn
from ontobn.translators.reports.flags import flag_lines
from tests.dicom import plan, stored


def test_the_report_on_one_plan_has_no_other_patients_id(tmp_path):
    (file := tmp_path / "plan.dcm").write_bytes(stored(plan("00417")))
    findings = pd.DataFrame({"MRN": ["00417", "90210"], "Intent": "curative"})
    (report,) = ontobn.save(ontobn.flag("example:clinic", [file, findings]), tmp_path / "report.html")
    text = report.read_text()
    assert "partner: 1 row" in text and "90210" not in text


def test_the_flags_of_a_plan_stand_together():
    plans = pd.DataFrame({"Total Dose": [42, 42], "Dose per Fraction": [3, 3], "Fractions": [41, 4100]})
    flags = ontobn.flag("example:clinic", plans, threshold=1)
    flags["probability"] = [0.2, 0.4, 0.6, 0.1, 0.3, 0.5]
    rows = [line.split(":")[0].strip() for line in flag_lines(flags) if line.startswith("  row")]
    assert rows == ["row 2"] * 3 + ["row 1"] * 3
