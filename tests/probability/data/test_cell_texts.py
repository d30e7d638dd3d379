"""Cells keep their meaning, whatever a library would guess."""

import openpyxl
import pytest

from ontobn.cells.numbers import numbers
from ontobn.decoding import decoded
from ontobn.translators.tables.case_files import read_case_file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["µ\x1f1\x1f≥5", "≥5", "# coding: cp1252\nµ", "\x01\x02é", "a", ""])
def test_unicode_is_never_taken_for_windows_1252(text, encoding):
    assert decoded(text.encode(encoding), "file") == text


def test_windows_1252_is_still_read():
    assert decoded("Größe;5 µg".encode("cp1252"), "file") == "Größe;5 µg"


def test_decimal_commas_apply_to_text_cells_and_not_to_number_cells(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Dose"], [2.125], ["2.125"], ["1,8"]):
        book.active.append(row)
    book.save(tmp_path / "cases.xlsx")
    table = read_case_file(tmp_path / "cases.xlsx", ["Dose"])
    table.fetch(["Dose"])
    column = table.columns["Dose"]
    found = numbers(column.values, "Dose", decimal=",")
    assert [found[code] for code in column.codes] == [2.125, 2125, 1.8]
