"""Signing in and out."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from forecue.console.access import SIGNED_IN_S, TooManyAttemptsError
from forecue.console.context import Context
from forecue.console.guard import COOKIE
from forecue.console.pages import own_path, page, redirect

router = APIRouter()


@router.get("/login")
def login_form(request: Request, to: str = "/") -> Response:
    if request.state.instructor:
        return redirect(own_path(to))
    return page(request, "login.html", error=None, name="", to=to)


@router.post("/login")
def log_in(
    request: Request,
    console: Context,
    name: Annotated[str, Form(max_length=200)],
    password: Annotated[str, Form()],
    to: Annotated[str, Form()] = "/",
) -> Response:
    address = request.client.host if request.client else ""
    try:
        cookie = console.access.sign_in(name.strip() or "Instructor", password, address)
    except TooManyAttemptsError as error:
        return page(request, "login.html", status=429, error=str(error), name=name, to=to)
    if cookie is None:
        wrong = "That is not the password."
        return page(request, "login.html", status=401, error=wrong, name=name, to=to)
    response = redirect(own_path(to))
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, cookie, SIGNED_IN_S, secure=secure, httponly=True, samesite="lax")
    return response


@router.post("/logout")
def log_out() -> Response:
    response = redirect("/login")
    response.delete_cookie(COOKIE)
    return response
