import json

from typer.testing import CliRunner

from forecue.cli.app import app


def test_importing_twice_adds_nothing(tmp_path):
    def run(*words):
        database = f"sqlite:///{tmp_path}/a.db"
        result = CliRunner().invoke(app, ["ehr", *words, "--json", "--database", database])
        return json.loads(result.stdout)

    path = tmp_path / "a.csv"
    path.write_text("patient,visit,code,system,allergy\np,1,4280,I9,Latex\n,1,4280,I9,\n")
    first, second = run("import", str(path)), run("import", str(path))
    assert (first["patients"], first["events"], first["skipped"]) == (1, 2, 1)
    assert (second["patients"], second["events"], second["already_stored"]) == (0, 0, 2)
    assert run("list")["total"] == 1
    assert run("show", "p")["allergies"] == ["Latex"]
