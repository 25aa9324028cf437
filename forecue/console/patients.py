"""One patient's record, their erasure and readmission, and the record of erasures."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from forecue.console.context import Context, SignedIn
from forecue.console.pages import page, redirect
from forecue.console.paging import PageNumber, Paging
from forecue.privacy import erasure
from forecue.records.allergies import allergies_in
from forecue.records.codes import describe
from forecue.store import erasure_record, patients

_ENTRIES_PER_PAGE = 100

router = APIRouter(prefix="/data")


@router.get("/patients")
def record(request: Request, console: Context, patient: str, number: PageNumber = 1) -> Response:
    person = patients.person(console.log.database, patient)
    if person is None:
        raise HTTPException(404, "There is no such patient. Their record may have been erased.")
    events, paging = (
        patients.events_of(console.log.database, patient),
        Paging(number, _ENTRIES_PER_PAGE),
    )
    return page(
        request,
        "patient.html",
        person=person,
        allergies=list(allergies_in(events)),
        entries=events[::-1][paging.offset :][: paging.size],
        total=len(events),
        describe=describe,
        pager=paging.links(request, len(events)),
    )


@router.post("/patients/erase")
def erase(console: Context, user: SignedIn, patient: Annotated[str, Form()]) -> Response:
    erased = erasure.erase_patient(console.log, console.settings, patient, by=user.name)
    return redirect("/data", " ".join(["The patient's record is erased.", *erased.notes]))


@router.post("/patients/readmit")
def readmit(console: Context, user: SignedIn, patient: Annotated[str, Form()]) -> Response:
    erasure.readmit_patient(console.log, patient.strip(), by=user.name)
    return redirect("/data", "The patient's record can be imported again.")


@router.get("/erasures")
def erasures(request: Request, console: Context, number: PageNumber = 1) -> Response:
    paging = Paging(number)
    made, total = erasure_record.newest(console.log.database, paging.size, paging.offset)
    return page(request, "erasures.html", erasures=made, pager=paging.links(request, total))
