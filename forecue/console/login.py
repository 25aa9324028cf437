"""Signing in and out, and changing one's own password."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import JSONResponse

from forecue.console.accounts import LONGEST_NAME, SIGNED_IN_S
from forecue.console.context import Console, Context, SignedIn
from forecue.console.guard import COOKIE
from forecue.console.pages import own_path, page, redirect, sign_in_page, wants_json
from forecue.console.passwords import SHORTEST, TooManyAttemptsError
from forecue.errors import ForecueError

router = APIRouter()


@router.get("/login")
def login_form(request: Request, to: str = "/") -> Response:
    return redirect(own_path(to)) if request.state.user else sign_in_page(request, to)


@router.post("/login")
def log_in(
    request: Request,
    console: Context,
    name: Annotated[str, Form(max_length=LONGEST_NAME)],
    password: Annotated[str, Form()],
    to: Annotated[str, Form()] = "/",
) -> Response:
    name = name.strip() or "Administrator"
    try:
        if not _is_password_of(request, console, name, password):
            return sign_in_page(request, to, "That name and password do not match.", 401, name)
    except TooManyAttemptsError as error:
        return sign_in_page(request, to, str(error), 429, name)
    response = JSONResponse({}) if wants_json(request) else redirect(own_path(to))
    return signed_in(request, console, name, response)


@router.post("/logout")
def log_out(request: Request, console: Context) -> Response:
    console.access.accounts.end_login(request.cookies.get(COOKIE, ""))
    response = redirect("/login")
    response.delete_cookie(COOKIE)
    return response


@router.get("/account/login")
async def still_signed_in(user: SignedIn) -> dict[str, str]:
    """Each open page asks, so that it can hide what it shows once its login has ended."""
    return {"name": user.name or "", "role": user.role}


@router.get("/account")
def own_account(request: Request) -> Response:
    return page(request, "account.html", shortest=SHORTEST)


@router.post("/account")
def change_password(
    request: Request,
    console: Context,
    user: SignedIn,
    current_password: Annotated[str, Form()],
    new_password: Annotated[str, Form()],
) -> Response:
    if not (user.name and user.has_account):
        raise ForecueError("You have no account of your own. Add one under Accounts.")
    if not _is_password_of(request, console, user.name, current_password):
        raise ForecueError("That is not your current password.")
    console.access.accounts.change(user.name, password=new_password)
    done = redirect("/account", "Your password is changed, and your other logins are ended.")
    return signed_in(request, console, user.name, done)


def signed_in(request: Request, console: Console, name: str, response: Response) -> Response:
    """Begin a login with this reply, in place of any that the browser had."""
    accounts = console.access.accounts
    if earlier := request.cookies.get(COOKIE):
        accounts.end_login(earlier)
    cookie = accounts.begin_login(name)
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, cookie, SIGNED_IN_S, secure=secure, httponly=True, samesite="lax")
    return response


def _is_password_of(request: Request, console: Console, name: str, password: str) -> bool:
    access, address = console.access, request.client.host if request.client else ""
    return access.attempts.make(address, lambda: access.accounts.is_password_of(name, password))
