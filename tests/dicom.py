"""Synthetic DICOM files, written by pydicom. The people in them are made up."""

import io

import pydicom
from pydicom import uid
from pydicom.dataset import Dataset, FileMetaDataset


def item(**attributes):
    made = Dataset()
    for keyword, value in attributes.items():
        if value is not None:
            setattr(made, keyword, value)
    return made


def beam(points=2, turns="NONE", kind="PHOTON", leaves=True, energy=6, **more):
    first = item(ControlPointIndex=0, NominalBeamEnergy=energy, GantryRotationDirection=turns)
    devices = [item(RTBeamLimitingDeviceType=name) for name in ["X", "Y", "MLCX"][: 2 + leaves]]
    attributes = {"BeamType": "STATIC", "TreatmentDeliveryType": "TREATMENT", **more}
    return item(
        RadiationType=kind,
        NumberOfControlPoints=points,
        BeamLimitingDeviceSequence=devices,
        ControlPointSequence=[first, *(item(ControlPointIndex=index) for index in range(1, points))],
        **attributes,
    )


def target(dose, where="SITE", role="TARGET"):
    return item(DoseReferenceStructureType=where, DoseReferenceType=role, TargetPrescriptionDose=dose)


def group(fractions, beams=(1,), doses=None, meterset=lambda number: 100):
    return item(
        NumberOfFractionsPlanned=fractions,
        ReferencedBeamSequence=[
            item(ReferencedBeamNumber=one, BeamMeterset=meterset(one), BeamDose=0.3) for one in beams
        ],
        ReferencedDoseReferenceSequence=doses
        and [
            item(ReferencedDoseReferenceNumber=one, TargetPrescriptionDose=dose)
            for one, dose in doses.items()
        ],
    )


def plan(patient="007", dose=60, fractions=30, *, beams=None, targets=None, groups=None, ions=False, **more):
    beams = [beam()] if beams is None else beams
    targets = [target(dose)] if targets is None else targets
    for number, one in enumerate(beams, 1):
        one.BeamNumber = number
    for number, one in enumerate(targets, 1):
        one.DoseReferenceNumber = number
    attributes = {
        "SOPClassUID": uid.RTIonPlanStorage if ions else uid.RTPlanStorage,
        "SOPInstanceUID": uid.generate_uid(entropy_srcs=[repr((patient, dose, fractions))]),
        "Modality": "RTPLAN",
        "PatientName": "Roe^Jemima",
        "PatientID": patient,
        "PatientBirthDate": "19500131",
        "RTPlanLabel": "A",
        "DoseReferenceSequence": targets or None,
        "FractionGroupSequence": groups or [group(fractions, range(1, len(beams) + 1))],
        "IonBeamSequence" if ions else "BeamSequence": beams or None,
        "ApprovalStatus": "APPROVED",
    }
    return item(**attributes | more)


def image(**more):
    own = {"PatientName": "Poe^Quentin", "PatientBirthDate": "19400229", "Modality": "CT", **more}
    made = item(SOPClassUID=uid.CTImageStorage, SOPInstanceUID="1.2.3", **own)
    made.add_new("PixelData", "OW", bytes(40_000))
    return made


def stored(dataset, syntax=uid.ImplicitVRLittleEndian, *, bare=False, delimited=False):
    """A `bare` file has no preamble. In a `delimited` one, no sequence or item states its length."""
    for element in dataset.iterall():
        if element.VR == "SQ":
            element.is_undefined_length = delimited
            for one in element.value:
                one.is_undefined_length_sequence_item = delimited
    if not bare:
        dataset.file_meta = FileMetaDataset()
        dataset.file_meta.TransferSyntaxUID = syntax
    encoding = {"implicit_vr": syntax.is_implicit_VR, "little_endian": syntax.is_little_endian}
    pydicom.dcmwrite(stream := io.BytesIO(), dataset, enforce_file_format=not bare, **encoding)
    return stream.getvalue()
