"""The few attributes of a DICOM file that are used, by their keywords in the standard (PS3.6).

Control points are most of a plan, and only the first of each beam is needed. pydicom builds an object for each as soon
as one is asked for, and at once if their sequence states no length. So the two usual encodings (PS3.5, section 7) are
stepped through here, and pydicom reads the others.
"""

import io
import struct
import warnings
from collections.abc import Mapping
from typing import Any

Item = dict[str, Any]
"""By keyword, the bytes of a value or the items of a sequence. Of control points it has only the first."""

TAGS = {
    "MediaStorageSOPClassUID": 0x0002_0002,
    "TransferSyntaxUID": 0x0002_0010,
    "SpecificCharacterSet": 0x0008_0005,
    "SOPClassUID": 0x0008_0016,
    "SOPInstanceUID": 0x0008_0018,
    "Modality": 0x0008_0060,
    "PatientName": 0x0010_0010,
    "PatientID": 0x0010_0020,
    "PatientBirthDate": 0x0010_0030,
    "EnhancedRTBeamLimitingDeviceDefinitionFlag": 0x3008_00A3,
    "RTPlanLabel": 0x300A_0002,
    "PlanIntent": 0x300A_000A,
    "DoseReferenceSequence": 0x300A_0010,
    "DoseReferenceNumber": 0x300A_0012,
    "DoseReferenceStructureType": 0x300A_0014,
    "DoseReferenceType": 0x300A_0020,
    "TargetPrescriptionDose": 0x300A_0026,
    "FractionGroupSequence": 0x300A_0070,
    "NumberOfFractionsPlanned": 0x300A_0078,
    "NumberOfBrachyApplicationSetups": 0x300A_00A0,
    "BeamMeterset": 0x300A_0086,
    "BeamSequence": 0x300A_00B0,
    "BeamLimitingDeviceSequence": 0x300A_00B6,
    "RTBeamLimitingDeviceType": 0x300A_00B8,
    "BeamNumber": 0x300A_00C0,
    "BeamType": 0x300A_00C4,
    "RadiationType": 0x300A_00C6,
    "TreatmentDeliveryType": 0x300A_00CE,
    "NumberOfWedges": 0x300A_00D0,
    "NumberOfControlPoints": 0x300A_0110,
    "ControlPointSequence": 0x300A_0111,
    "NominalBeamEnergy": 0x300A_0114,
    "GantryRotationDirection": 0x300A_011F,
    "BrachyTreatmentType": 0x300A_0202,
    "RadiationAtomicNumber": 0x300A_0304,
    "ScanMode": 0x300A_0308,
    "IonBeamSequence": 0x300A_03A2,
    "ReferencedBeamSequence": 0x300C_0004,
    "ReferencedBeamNumber": 0x300C_0006,
    "ReferencedDoseReferenceSequence": 0x300C_0050,
    "ReferencedDoseReferenceNumber": 0x300C_0051,
    "ApprovalStatus": 0x300E_0002,
}


def _stored(tag: int) -> int:
    """A tag's four bytes as one little-endian number."""
    return tag >> 16 | (tag & 0xFFFF) << 16


class _Wanted:
    """What to take from an item: some values, and what to take from the items of some sequences."""

    def __init__(self, values: str = "", *, first_only: bool = False, **sequences: "_Wanted") -> None:
        inner = {**dict.fromkeys(values.split()), **sequences}
        self.by_tag: Mapping[int, tuple[str, _Wanted | None]] = {
            _stored(TAGS[keyword]): (keyword, own) for keyword, own in inner.items()
        }
        self.last = _stored(max(map(TAGS.__getitem__, inner), default=0))
        self.first_only = first_only


_NOTHING = _Wanted(first_only=True)
_META = _Wanted("MediaStorageSOPClassUID TransferSyntaxUID")
_ANY_FILE = "SpecificCharacterSet SOPClassUID Modality PatientName PatientID PatientBirthDate"
_ANY_BEAM = "BeamNumber RadiationType TreatmentDeliveryType"
_HEAD = _Wanted(_ANY_FILE)
_PLAN = _Wanted(
    f"{_ANY_FILE} SOPInstanceUID RTPlanLabel PlanIntent BrachyTreatmentType ApprovalStatus",
    DoseReferenceSequence=_Wanted(
        "DoseReferenceNumber DoseReferenceStructureType DoseReferenceType TargetPrescriptionDose"
    ),
    FractionGroupSequence=_Wanted(
        "NumberOfFractionsPlanned NumberOfBrachyApplicationSetups",
        ReferencedBeamSequence=_Wanted("BeamMeterset ReferencedBeamNumber"),
        ReferencedDoseReferenceSequence=_Wanted("TargetPrescriptionDose ReferencedDoseReferenceNumber"),
    ),
    BeamSequence=_Wanted(
        f"{_ANY_BEAM} EnhancedRTBeamLimitingDeviceDefinitionFlag BeamType NumberOfWedges NumberOfControlPoints",
        BeamLimitingDeviceSequence=_Wanted("RTBeamLimitingDeviceType"),
        ControlPointSequence=_Wanted("NominalBeamEnergy GantryRotationDirection", first_only=True),
    ),
    IonBeamSequence=_Wanted(f"{_ANY_BEAM} RadiationAtomicNumber ScanMode"),
)

_ITEM, _ITEM_END, _SEQUENCE_END = map(_stored, (0xFFFE_E000, 0xFFFE_E00D, 0xFFFE_E0DD))
_UNDEFINED = 0xFFFF_FFFF
_LONG_VRS = {int.from_bytes(vr, "little") for vr in b"OB OD OF OL OV OW SQ SV UC UN UR UT UV".split()}
_BIG_ENDIAN, _DEFLATED = "1.2.840.10008.1.2.2", "1.2.840.10008.1.2.1.99"
_header, _long_length = struct.Struct("<II").unpack_from, struct.Struct("<I").unpack_from


class DamagedError(Exception):
    """A file ends too soon, or its structure is broken. It holds nothing of the file."""


def is_dicom(head: bytes) -> bool:
    """With a preamble, or beginning with an element of one of the first groups."""
    return head[128:132] == b"DICM" or (head[:2] in (b"\2\0", b"\x08\0") and head[3:4] == b"\0")


def read_attributes(data: bytes, found: Item, *, whole: bool) -> None:
    """Put those of a `whole` plan into `found`, or else those that open any file. An error leaves the first there."""
    wanted, at = _PLAN if whole else _HEAD, 132 if data[128:132] == b"DICM" else 0
    try:
        at = _read_meta(data, at, found)
        if code(found, "TransferSyntaxUID") in (_BIG_ENDIAN, _DEFLATED):
            _read_by_pydicom(data, wanted, found)
        else:
            _read_item(data, at, len(data), True, wanted, found)
    except (struct.error, RecursionError):
        raise DamagedError from None


def code(item: Item, keyword: str) -> str:
    """A value from a fixed set of terms, a number or a UID; "" if there is none."""
    return item[keyword].strip(b" \0").decode("latin_1") if keyword in item else ""


def text(item: Item, keyword: str) -> str:
    """Free text, in the file's character set."""
    value: bytes = item.get(keyword, b"").strip(b" \0")
    if value.isascii() and b"\x1b" not in value:
        return value.decode()
    from pydicom.charset import convert_encodings, decode_bytes

    with warnings.catch_warnings(action="ignore"):
        return decode_bytes(value, convert_encodings(code(item, "SpecificCharacterSet").split("\\")), set())


def _read_meta(data: bytes, at: int, found: Item) -> int:
    """The elements of group 2, which are always explicit. Gives the place after them."""
    while True:
        tag, length = _header(data, at)
        if tag & 0xFFFF != 2:
            return at
        start, length = (
            (at + 12, *_long_length(data, at + 8)) if length & 0xFFFF in _LONG_VRS else (at + 8, length >> 16)
        )
        at = start + length
        if tag in _META.by_tag and at <= len(data):
            found[_META.by_tag[tag][0]] = data[start:at]


def _read_item(data: bytes, at: int, end: int | None, explicit: bool, wanted: _Wanted, found: Item) -> int:
    """Gives the place after the item. With no `end`, a delimiter closes it.

    Its first element shows whether it is still `explicit`. It is not within the VR "UN", nor where a system names
    one encoding and writes the other.
    """
    by_tag, limit = wanted.by_tag, len(data) if end is None else end
    explicit = explicit and data[at + 4 : at + 6].isalpha() and data[at + 4 : at + 6].isupper()
    while at < limit:
        tag, length = _header(data, at)
        at += 8
        if end is None and tag == _ITEM_END:
            return at
        if explicit:
            if length & 0xFFFF in _LONG_VRS:
                (length,), at = _long_length(data, at), at + 4
            else:
                length >>= 16
        if tag not in by_tag:
            at = (
                at + length if length != _UNDEFINED else _read_items(data, at, length, explicit, _NOTHING, [])
            )
            continue
        keyword, inner = by_tag[tag]
        if length != _UNDEFINED and at + length > limit:
            raise DamagedError
        if inner:
            at = _read_items(data, at, length, explicit, inner, found.setdefault(keyword, []))
        else:
            found[keyword] = data[at : (at := at + length)]
        if tag == wanted.last and end is not None and at <= end:
            return end
    if at != end:
        raise DamagedError
    return at


def _read_items(data: bytes, at: int, length: int, explicit: bool, wanted: _Wanted, items: list[Item]) -> int:
    """Gives the place after the sequence."""
    end = None if length == _UNDEFINED else at + length
    while at != end:
        tag, size = _header(data, at)
        at += 8
        if tag == _SEQUENCE_END and end is None:
            break
        if tag != _ITEM:
            raise DamagedError
        item: Item = {}
        if wanted is not _NOTHING:
            items.append(item)
        at = _read_item(data, at, None if size == _UNDEFINED else at + size, explicit, wanted, item)
        if wanted.first_only:
            if end is not None:
                return end
            wanted = _NOTHING
    return at


def _read_by_pydicom(data: bytes, wanted: _Wanted, found: Item) -> None:
    import pydicom

    with warnings.catch_warnings(action="ignore"):  # They may quote a value.
        try:
            _take(pydicom.dcmread(io.BytesIO(data), force=True, stop_before_pixels=True), wanted, found)
        except Exception:  # What it raises for a damaged file is of many kinds.
            raise DamagedError from None


def _take(dataset: Any, wanted: _Wanted, found: Item) -> None:
    for keyword, inner in wanted.by_tag.values():
        if (element := dataset.get_item(TAGS[keyword], keep_deferred=True)) is None:
            continue
        if element.is_raw and element.length != _UNDEFINED and len(element.value or b"") < element.length:
            raise DamagedError
        if inner:
            items = dataset[TAGS[keyword]].value[: 1 if inner.first_only else None]
            found[keyword] = [{} for _ in items]
            for item, own in zip(items, found[keyword], strict=True):
                _take(item, inner, own)
        elif element.is_raw:
            found[keyword] = element.value or b""
        else:  # It has decoded the character set already.
            found[keyword] = "\\".join(element.value if element.VM > 1 else [element.value or ""]).encode()
