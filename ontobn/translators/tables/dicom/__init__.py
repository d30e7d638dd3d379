"""DICOM RT Plans and RT Ion Plans as a table of cases. docs/dicom.md states the rules."""
