"""The serve command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from ontobn.cli import console
from ontobn.cli.models import open_model
from ontobn.cli.options import Loader, loads_hubs

app = Typer()


@app.command()
@loads_hubs
def serve(
    load: Loader,
    sources: Annotated[
        list[str] | None, Argument(metavar="[HUB]...", help="Hubs to offer beside the examples.")
    ] = None,
    models: Annotated[
        list[Path] | None, Option("--model", metavar="MODEL", help="A model to offer; repeat for more.")
    ] = None,
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8080,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but a loopback address needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(
            "--token",
            metavar="TEXT",
            envvar="ONTOBN_TOKEN",
            help="A secret that visitors must give; or set ONTOBN_TOKEN.",
        ),
    ] = None,
) -> None:
    """Open the explorer and the JSON API."""
    from ontobn.explorer import server

    with server.listening(host, port, token) as (listener, address):
        offer = server.offered(
            {source: load(source) for source in sources or ()},
            {path: open_model(path) for path in models or ()},
        )
        console.show(f"The explorer is at {address}  (stop it with Ctrl+C)")
        server.run(listener, offer, token)
