from samekind.cli import app

app(prog_name="samekind")
