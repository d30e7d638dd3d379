"""Reading 1,000 RT Plans: the six public ones in turn, each copy with a UID of its own."""

import io
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pydicom

import ontobn
from benchmarks.harness import DATA, Cost, Row

PLANS = 1000


def rows(folder: Path) -> Iterator[Row]:
    for delimited in False, True:
        (own := folder / str(delimited)).mkdir()
        yield from _rows_for(own, delimited=delimited)


def _rows_for(folder: Path, *, delimited: bool) -> Iterator[Row]:
    originals = [_stored(file, delimited=delimited) for file in sorted((DATA / "plans").iterdir())]
    files = [folder / f"{number:04}.dcm" for number in range(PLANS // 10 if delimited else PLANS)]
    for number, file in enumerate(files):
        content, uid = originals[number % len(originals)]
        file.write_bytes(content.replace(uid, uid[:-4] + b"%d" % (1000 + number)))
    assert len(ontobn.cases(folder)) == len(files)
    # In turns, so that both meet the same load on the machine.
    turns = [
        (_cpu(lambda: ontobn.cases(folder)), _cpu(lambda: all(map(pydicom.dcmread, files))))
        for _ in range(2 if delimited else 15)
    ]
    ours, alone = map(min, zip(*turns, strict=True))
    job = f"{len(files):,} plans{', with no lengths stated' if delimited else ''}"
    yield Row(job, ours, "dcmread and the same values", _cpu(lambda: list(map(_values, files))), 2)
    yield Row(job, ours, "dcmread alone", alone, 2)


def _stored(file: Path, *, delimited: bool) -> tuple[bytes, bytes]:
    """With its UID. Some systems close sequences with delimiters, so that no reader can jump over control points."""
    plan = pydicom.dcmread(file)
    if not delimited:
        return file.read_bytes(), plan.SOPInstanceUID.encode()
    for element in plan.iterall():
        for item in element.value if element.VR == "SQ" else ():
            element.is_undefined_length = item.is_undefined_length_sequence_item = True
    plan.save_as(stream := io.BytesIO())
    return stream.getvalue(), plan.SOPInstanceUID.encode()


def _values(file: Path) -> list[Any]:
    """What the columns are made of, with no rule applied."""
    plan = pydicom.dcmread(file)
    found = [
        plan.PatientID,
        plan.RTPlanLabel,
        plan.SOPInstanceUID,
        plan.get("PlanIntent"),
        plan.ApprovalStatus,
    ]
    for one in plan.get("DoseReferenceSequence", ()):
        found += [one.DoseReferenceStructureType, one.DoseReferenceType, one.get("TargetPrescriptionDose")]
    found += [group.NumberOfFractionsPlanned for group in plan.FractionGroupSequence]
    for beam in plan.get("BeamSequence") or plan.IonBeamSequence:
        found += [
            beam.TreatmentDeliveryType,
            beam.RadiationType,
            beam.NumberOfControlPoints,
            beam.get("ScanMode"),
        ]
        for first in beam.get("ControlPointSequence", ())[:1]:
            found += [first.NominalBeamEnergy, first.GantryRotationDirection]
    return found


def _cpu(function: Callable[[], object]) -> Cost:
    start = time.process_time()
    function()
    return Cost(time.process_time() - start)
