"""Short ways to write FHIR and HL7."""

import json

RXNORM, SNOMED, LOINC = (
    "http://www.nlm.nih.gov/research/umls/rxnorm",
    "http://snomed.info/sct",
    "http://loinc.org",
)


def concept(code, display=None, system=RXNORM):
    return {"coding": [{"system": system, "code": code, "display": display}]}


ATROPINE = concept("1223", "Atropine")


def fhir(type_, patient="Patient/p", **fields):
    return {"resourceType": type_, "subject": {"reference": patient}, **fields}


def allergy(id_="x", status="active", patient="Patient/p", **fields):
    about = {"id": id_, "code": ATROPINE, "clinicalStatus": concept(status, system="")}
    return fhir("AllergyIntolerance", patient, **about | fields)


def bundle(*resources, **fields):
    entries = [each if "resource" in each else {"resource": each} for each in resources]
    return json.dumps({"resourceType": "Bundle", "entry": entries, **fields})


def hl7(pid, *segments, day=1, trigger="A08", born="19620304|F", facility="F"):
    header = f"MSH|^~\\&|App|{facility}|||202203{day:02}||ADT^{trigger}|1|P|2.5"
    return "\r".join([header, f"PID|1||{pid}||Roe^R||{born}", *segments, ""])
