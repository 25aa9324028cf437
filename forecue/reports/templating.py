"""How every page's templates are read: users' text is escaped, and a missing value is an error."""

from jinja2 import BaseLoader, Environment, StrictUndefined


def html_templates(loader: BaseLoader | None = None) -> Environment:
    return Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
