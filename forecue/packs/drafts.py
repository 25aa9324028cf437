"""Starting a pack of one's own, checking it against the library, and saving it."""

import json
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from forecue.errors import FileError, ForecueError
from forecue.packs.documents import CONTENT, MAX_BYTES, read_pack_text
from forecue.packs.library import PackLibrary, spelled
from forecue.packs.review import Review, review
from forecue.packs.schema import SCHEMA_FILE, SCHEMA_LINE, pack_schema
from forecue.private_files import private_folder, writing
from forecue.procedure.scenario import SCENARIO_ID

# Latin letters that Unicode does not take apart into a plain one and its accent.
_PLAIN_LETTERS = {
    ord(letter): plain
    for letter, plain in zip("æœøđðłþ\u0131", "ae oe o d d l th i".split(), strict=True)
}


def new_pack(
    library: PackLibrary, name: str, model: str | None = None, path: Path | None = None
) -> Path:
    """Write a working pack, by default into the library. ``model`` is the text to start from."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN_LETTERS)
    unaccented = "".join(each for each in letters if not unicodedata.combining(each))
    pack_id = spelled(re.sub(r"[^\w\s-]", " ", unaccented))
    if not re.fullmatch(SCENARIO_ID, pack_id):
        raise ForecueError(
            f"{name[:100]!r} cannot name a pack. Use up to 60 Latin letters, digits, spaces and -."
        )
    path = path or library.folder / f"{pack_id}.yaml"
    if path.exists() or path.is_symlink():
        raise FileError(path, "this pack is there already. Edit it, or choose another name.")
    if clash := library.clash(pack_id, "", path):
        raise ForecueError(f"The name is taken: {clash.cause.removeprefix('id: ')}")
    title = " ".join(name.split()) if " " in name else name.replace("-", " ").replace("_", " ")
    text = model or read_pack_text(CONTENT / "template.yaml")
    text = _with(_with(text, "id", pack_id), "title", title[0].upper() + title[1:])
    private_folder(path.parent)
    path.touch(exist_ok=False)  # claims the name, should two commands race for it
    try:
        save_pack(path, text if SCHEMA_LINE in text else f"{SCHEMA_LINE}\n{text}")
    except BaseException:
        path.unlink()
        raise
    return path


def review_in(library: PackLibrary, text: str, path: Path) -> Review:
    """Review a pack. In the library, its id must also be its own."""
    found = review(text, path)
    in_library = path.resolve().parent == library.folder.resolve()
    if found.scenario and in_library:
        clash = library.clash(found.scenario.id, text, library.folder / path.name)
        return replace(found, scenario=None, errors=(clash,)) if clash else found
    return found


def save_pack(path: Path, text: str) -> None:
    """Replace the file whole or not at all, and keep today's schema beside it."""
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise FileError(path, f"not saved, as a pack may hold at most {MAX_BYTES:,} bytes.")
    for target, content in ((path.with_name(SCHEMA_FILE), pack_schema()), (path, text)):
        with writing(target) as stream:
            stream.write(content)


def _with(text: str, key: str, value: str) -> str:
    """Set a top-level value, and keep the comments, which a YAML library would drop."""
    bare = re.fullmatch(r"[^\W\d][\w -]*", value) and value.lower() != "null"
    line = f"{key}: {value if bare else json.dumps(value, ensure_ascii=False)}"
    return re.sub(rf"^{key}:.*(\n[ \t]+[^#\s].*)*", lambda _: line, text, count=1, flags=re.M)
