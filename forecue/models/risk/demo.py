"""The demo's synthetic patient, and the model of synthetic patients that scores them."""

from datetime import datetime, timedelta
from pathlib import Path

from forecue.records.events import HealthEvent, usual_kind

DEMO_PATIENT = "demo"
DEMO_MODEL = Path(__file__).parent / "synthetic.safetensors"

_NAMES = {
    "ICD10:I10": "Essential hypertension",
    "ICD10:E11.9": "Type 2 diabetes",
    "ICD10:I25.10": "Coronary artery disease",
    "ICD10:I25.2": "Old myocardial infarction",
    "ICD10:I48.91": "Atrial fibrillation",
    "ICD10:J06.9": "Upper respiratory infection",
    "ICD10:M17.9": "Osteoarthritis of the knee",
    "ICD10:R06.02": "Shortness of breath",
    "DRUG:lisinopril": "Lisinopril",
    "DRUG:metformin": "Metformin",
    "DRUG:metoprolol": "Metoprolol",
}
_VISITS = {  # by days ago
    1460: "ICD10:I10 DRUG:lisinopril",
    1130: "ICD10:J06.9",
    900: "ICD10:E11.9 ICD10:I10 DRUG:metformin",
    610: "ICD10:M17.9 ICD10:I25.10",
    380: "ICD10:I25.2 ICD10:I25.10 DRUG:metoprolol",
    150: "ICD10:I48.91 ICD10:E11.9 ICD10:I10",
    21: "ICD10:R06.02",
}


def demo_events(now: datetime) -> list[HealthEvent]:
    """Return a record that ends three weeks before ``now``, so that its score never drifts."""
    events = [
        HealthEvent(DEMO_PATIENT, code, usual_kind(code), now - timedelta(days), name=_NAMES[code])
        for days, codes in _VISITS.items()
        for code in codes.split()
    ]
    first = events[0].time
    return [
        HealthEvent(DEMO_PATIENT, "DRUG:penicillin", "allergy", first, name="Penicillin"),
        *events,
    ]
