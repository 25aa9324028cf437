"""A reply that the browser saves as a file."""

from starlette.responses import Response


def download(content: bytes, name: str, media_type: str) -> Response:
    """``name`` goes into a header, so it must hold none of the users' text."""
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=media_type)
