"""What an RT Plan says of its prescription and its fields (PS3.3, sections C.8.8.10 and C.8.8.13 to C.8.8.25)."""

import math
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ontobn.translators.tables.dicom.attributes import DamagedError, Item, code

_SCANNING = {"MODULATED": "PBS", "MODULATED_SPEC": "PBS", "UNIFORM": "uniform scanning", "NONE": "scattering"}


class Remark(Enum):
    """Why a plan's values need a second look."""

    NO_DOSE = auto()
    SEVERAL_TARGETS = auto()
    AT_A_POINT = auto()
    POINTS_DIFFER = auto()
    SEVERAL_GROUPS = auto()
    NO_FIELDS = auto()


class Plan(NamedTuple):
    """Doses are in Gy. What the file does not state is None or empty."""

    total_dose: float | None
    fractions: float | None
    dose_per_fraction: float | None
    fields: int | None
    modality: str
    technique: str
    energy: str
    remarks: tuple[Remark, ...]


def plan_of(file: Item) -> Plan:
    beams, groups = _treatment(file)
    remarks: list[Remark] = []
    if (
        len(groups) > 1
    ):  # The file does not say whether they follow each other, or are given on the same days.
        targets, _ = _targets(file, groups)
        total, fractions = targets[0][0] or None if len(targets) == 1 else None, None
        remarks.append(Remark.SEVERAL_GROUPS)
    else:
        total = _dose(file, groups, remarks)
        fractions = _number(groups[0], "NumberOfFractionsPlanned") or None if groups else None
    modalities, techniques = list(map(_modality, beams)), list(map(_technique, beams))
    if rate := code(file, "BrachyTreatmentType"):
        modalities, techniques = [*modalities, "brachytherapy"], [*techniques, rate]
    elif not beams:
        remarks.append(Remark.NO_FIELDS)
    energy = _energy(beams, modalities)
    return Plan(
        total,
        fractions,
        total / fractions if total and fractions else None,
        len(beams) or None,
        _all(modalities),
        _all(techniques),
        energy,
        tuple(remarks),
    )


def _number(item: Item, keyword: str) -> float | None:
    if keyword not in item or not (value := item[keyword].strip(b" \0")):
        return None
    try:
        number = float(value)
    except ValueError:
        raise DamagedError from None
    if not math.isfinite(number):
        raise DamagedError
    return number


def _treatment(file: Item) -> tuple[list[Item], list[Item]]:
    """The beams that treat, and the fraction groups that are more than set-up."""
    beams = [*file.get("BeamSequence", ()), *file.get("IonBeamSequence", ())]
    numbers = [_number(beam, "BeamNumber") for beam in beams]
    groups = file.get("FractionGroupSequence", [])
    metersets = [
        {
            _number(one, "ReferencedBeamNumber"): _number(one, "BeamMeterset")
            for one in group.get("ReferencedBeamSequence", ())
        }
        for group in groups
    ]
    listed = set().union(*metersets)
    if ("RTPlanLabel" not in file and not beams and not groups) or not listed.issubset(numbers):
        raise DamagedError  # It was cut off between two elements.
    delivered = (
        {number for own in metersets for number, meterset in own.items() if meterset} or listed or numbers
    )
    fields = [
        (number, beam)
        for number, beam in zip(numbers, beams, strict=True)
        if number in delivered and code(beam, "TreatmentDeliveryType") in ("TREATMENT", "")
    ]
    treating = [
        group
        for group, own in zip(groups, metersets, strict=True)
        if not own
        or any(number in own for number, _ in fields)
        or _number(group, "NumberOfBrachyApplicationSetups")
    ]
    return [beam for _, beam in fields], treating


def _group_doses(group: Item) -> dict[float | None, float | None]:
    """By the number of each dose reference that it names."""
    return {
        _number(one, "ReferencedDoseReferenceNumber"): _number(one, "TargetPrescriptionDose")
        for one in group.get("ReferencedDoseReferenceSequence", ())
    }


def _targets(
    file: Item, groups: Sequence[Item]
) -> tuple[list[tuple[float | None, list[float | None]]], bool]:
    """For each target, its dose in the plan and in each group; and whether they are points, for want of volumes."""
    by_group = list(map(_group_doses, groups))
    volumes: list[tuple[float | None, list[float | None]]] = []
    points = volumes.copy()
    for one in file.get("DoseReferenceSequence", ()):
        number, whole = _number(one, "DoseReferenceNumber"), _number(one, "TargetPrescriptionDose")
        parts = [own.get(number) for own in by_group]
        if code(one, "DoseReferenceType") in ("TARGET", "") and (whole or any(parts)):
            is_point = code(one, "DoseReferenceStructureType") in ("POINT", "COORDINATES")
            (points if is_point else volumes).append((whole, parts))
    return volumes or points, not volumes


def _dose(file: Item, groups: Sequence[Item], remarks: list[Remark]) -> float | None:
    """Of a plan with one fraction group or none. The doses of beams do not add up to it, and are not used."""
    targets, are_points = _targets(file, groups)
    doses = {dose for whole, parts in targets if (dose := next(filter(None, [*parts, whole])))}
    if not doses:
        remarks.append(Remark.NO_DOSE)
    elif are_points and len(doses) > 1:
        remarks.append(Remark.POINTS_DIFFER)
        return None
    elif are_points or len(doses) > 1:
        remarks.append(Remark.AT_A_POINT if are_points else Remark.SEVERAL_TARGETS)
    return max(doses, default=None)


def _modality(beam: Item) -> str:
    kind = code(beam, "RadiationType").lower()
    return "carbon" if kind == "ion" and _number(beam, "RadiationAtomicNumber") == 6 else kind


def _technique(beam: Item) -> str:
    if "ScanMode" in beam:
        return _SCANNING.get(code(beam, "ScanMode"), "")
    if not (points := _number(beam, "NumberOfControlPoints")) or not beam.get("ControlPointSequence"):
        return ""
    if code(beam["ControlPointSequence"][0], "GantryRotationDirection") in ("CW", "CC"):
        return "VMAT" if points > 2 and _has_leaves(beam) else "arc"
    if code(beam, "RadiationType") == "ELECTRON":
        return "en face"
    if _number(
        beam, "NumberOfWedges"
    ):  # A motorised one takes two control points in the beam, and two out of it.
        return "IMRT" if points > 4 else "3D-CRT"
    return "IMRT" if points > 2 or (code(beam, "BeamType") == "DYNAMIC" and _has_leaves(beam)) else "3D-CRT"


def _has_leaves(beam: Item) -> bool:
    for device in beam.get("BeamLimitingDeviceSequence", ()):
        if b"MLC" in device.get("RTBeamLimitingDeviceType", b""):
            return True
    return code(beam, "EnhancedRTBeamLimitingDeviceDefinitionFlag") == "YES"


def _energy(beams: Sequence[Item], modalities: Sequence[str]) -> str:
    energies = {
        (energy, "MV" if modality == "photon" else "MeV")
        for beam, modality in zip(beams, modalities, strict=False)
        for first in beam.get("ControlPointSequence", ())
        if (energy := _number(first, "NominalBeamEnergy"))
    }
    return "+".join([f"{energy:g}{unit}" for energy, unit in sorted(energies)])


def _all(kinds: Iterable[str]) -> str:
    """Blank if one is not known, since the rest would pass for the whole.

    >>> _all(["photon", "electron", "photon"]), _all(["VMAT", ""])
    ('electron+photon', '')
    """
    different = set(kinds)
    return "" if "" in different else "+".join(sorted(different))
