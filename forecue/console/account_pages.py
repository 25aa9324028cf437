"""The Accounts page, on which an administrator says who can sign in."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from forecue.console.accounts import User
from forecue.console.context import Context, SignedIn
from forecue.console.login import signed_in
from forecue.console.pages import page, redirect
from forecue.console.passwords import SHORTEST
from forecue.store.accounts import Role
from forecue.store.listings import folded

router = APIRouter(prefix="/accounts")

Typed = Annotated[str, Form()]


@router.get("")
def listing(request: Request, console: Context) -> Response:
    accounts = console.access.accounts
    return page(
        request,
        "accounts.html",
        accounts=accounts.listing(),
        has_first_password=accounts.has_first_password,
        shortest=SHORTEST,
    )


@router.post("")
def add(
    request: Request,
    console: Context,
    user: SignedIn,
    name: Typed,
    role: Annotated[Role, Form()],
    password: Typed,
) -> Response:
    console.access.accounts.add(name, role, password)
    done = redirect("/accounts", f"{name.strip()} can now sign in.")
    # The first account turns the login on, and must not shut out whoever made it.
    return signed_in(request, console, name, done) if _is_own(user, name) else done


@router.post("/role")
def set_role(
    console: Context, user: SignedIn, name: Typed, role: Annotated[Role, Form()]
) -> Response:
    console.access.accounts.change(name, role=role)
    return redirect("/" if _is_own(user, name) else "/accounts", f"{name} is now: {role}.")


@router.post("/password")
def set_password(console: Context, name: Typed, password: Typed) -> Response:
    console.access.accounts.change(name, password=password)
    return redirect("/accounts", f"{name} has a new password, and is signed out everywhere.")


@router.post("/sign-out")
def sign_out(console: Context, name: Typed) -> Response:
    console.access.accounts.end_logins_of(name)
    return redirect("/accounts", f"{name} is signed out everywhere.")


@router.post("/remove")
def remove(console: Context, name: Typed) -> Response:
    console.access.accounts.remove(name)
    return redirect("/accounts", f"The account of {name} is removed.")


def _is_own(user: User, name: str) -> bool:
    return user.name is None or folded(user.name) == folded(name)
