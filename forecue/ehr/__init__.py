"""Health records in files: plain tables, MIMIC, MEDS, OMOP, FHIR R4 and HL7 v2."""

from forecue.ehr.builder import RecordOptions
from forecue.ehr.records import Records, read_records

__all__ = ["RecordOptions", "Records", "read_records"]
