"""The `data` commands."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fsttta_nav.benchmarks.download import fetching, sources
from fsttta_nav.errors import InputError

app = typer.Typer(help="Fetch the public data, or check a data folder.", rich_markup_mode=None)
Folder = Annotated[Path, typer.Argument(help="The data folder, which `--data` then names.")]


@app.command()
def get(
    folder: Folder,
    yes: Annotated[bool, typer.Option("--yes", help="Accept the terms without asking.")] = False,
    mirror: Annotated[
        str, typer.Option(help="A URL or a folder with OWNER/NAME/archive/COMMIT.tar.gz.")
    ] = fetching.GITHUB,
) -> None:
    """Fetch the annotations, graphs and captions. No file that is there already is replaced."""
    for source in sources.SOURCES:
        print(f"{source.credit}: github.com/{source.repository}")
    print(sources.TERMS, flush=True)
    if not yes and not (
        sys.stdin.isatty() and input("Accept? [y/N] ").strip().lower() in ("y", "yes")
    ):
        raise InputError("the terms were not accepted; pass --yes to accept them")
    folder.expanduser().mkdir(parents=True, exist_ok=True)
    for source in sources.SOURCES:
        fetching.fetch(source, folder.expanduser(), mirror)


@app.command()
def check(folder: Folder) -> None:
    """Say what is there, what can be run, and where to get the rest."""
    from fsttta_nav.benchmarks.download.inventory import describe

    if not folder.expanduser().is_dir():
        raise InputError(f"{folder} is not a folder; `fsttta-nav data get {folder}` makes it")
    print("\n".join(describe(folder.expanduser())))
