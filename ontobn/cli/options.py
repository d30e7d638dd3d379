"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

import ontobn
from ontobn.cli.console import note, note_written
from ontobn.files import as_path
from ontobn.translators.networks import formats

if TYPE_CHECKING:
    from ontobn import Hub

NETWORK_SUFFIXES = " ".join(formats.main_suffixes(formats.writable()))
MODEL_SUFFIXES = " ".join(formats.main_suffixes(formats.with_tables()))
_PROBLEMS_SHOWN = 3
_DOUBTS_SHOWN = 20


def outputs_option(suffixes: str) -> Any:
    text = f"Write a file; repeat for more. The suffix picks the format: {suffixes}"
    return Option("--output", "-o", metavar="FILE", help=text)


HubSource = Annotated[
    str,
    Argument(
        metavar="HUB", help="An ontology file, a statement sheet, a SPARQL endpoint's URL, or example:NAME."
    ),
]
Name = Annotated[
    str, Argument(metavar="NAME", help="A concept's label, synonym, IRI, CURIE or cross-reference.")
]
Outputs = Annotated[
    list[Path] | None,
    outputs_option(NETWORK_SUFFIXES),
]
HubOutput = Annotated[
    Path,
    Option(
        "--output",
        "-o",
        metavar="HUB",
        help="The suffix picks the syntax: .owl .ttl .nt .jsonld .owx .ofn .omn",
    ),
]
Selected = Annotated[
    list[str] | None, Option("--select", "-s", metavar="NAME", help="Select a concept; repeat for each.")
]
Recipes = Annotated[
    list[Path] | None,
    Option(
        "--recipe", metavar="SKELETON.json", help="Run a saved skeleton's recipe; repeat to merge several."
    ),
]
MinLevel = Annotated[
    int | None,
    Option(
        metavar="N",
        help="Leave out statements weaker than this evidence level. "
        "Level 4 is the strongest, unless the hub declares the reverse.",
    ),
]
Until = Annotated[
    int | None, Option(metavar="YEAR", help="Leave out statements dated after this year. Undated ones stay.")
]
Where = Annotated[
    str | None,
    Option(
        metavar="CONDITION",
        help="Use only statements whose columns meet this, as in \"count >= 100 and predicate = 'CAUSES'\".",
    ),
]
Avoid = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Leave out statements on this concept or its subclasses; repeat for more."),
]
MaxSteps = Annotated[int | None, Option(metavar="N", help="Count only paths of up to this many statements.")]
Force = Annotated[
    bool, Option("--force", help="Replace an existing file even if it is an input or somebody's work.")
]
FetchImports = Annotated[bool, Option("--fetch-imports", help="Download imports that have no local copy.")]
SkipImports = Annotated[bool, Option("--skip-imports", help="Go on without imports that have no local copy.")]


def import_policy(fetch: bool, skip: bool) -> Literal["local", "fetch", "skip"]:
    if fetch and skip:
        raise ontobn.OntobnError("Give either --fetch-imports or --skip-imports, not both.")
    return "fetch" if fetch else "skip" if skip else "local"


def note_skipped(imports: Iterable[str]) -> None:
    for iri in imports:
        note(f"Note: the import {iri} was skipped, with any statements that it holds.")


def note_doubts(hub: "Hub") -> None:
    for doubt in hub.doubts[:_DOUBTS_SHOWN]:
        note(f"Note: {doubt}")
    if len(hub.doubts) > _DOUBTS_SHOWN:
        note(f"Note: {len(hub.doubts) - _DOUBTS_SHOWN:,} more pairs of names look alike.")


def _open_hub(
    source: str,
    *,
    fetch_imports: FetchImports = False,
    skip_imports: SkipImports = False,
    vocabulary: Annotated[
        Path | None,
        Option(metavar="FILE", help="A sheet that gives further properties a direction, level and sign."),
    ] = None,
    query: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="A CONSTRUCT query for dependencies of other shapes, and their concepts."
        ),
    ] = None,
    reason: Annotated[
        bool, Option("--reason", help="Check consistency and infer subclasses with HermiT. Needs Java.")
    ] = False,
    graph: Annotated[
        list[str] | None, Option(metavar="IRI", help="A named graph of the endpoint; repeat for more.")
    ] = None,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="The longest wait for an endpoint's reply.")
    ] = 60,
) -> "Hub":
    return ontobn.load(
        source,
        imports=import_policy(fetch_imports, skip_imports),
        vocabulary=vocabulary,
        query=query,
        reason=reason,
        graphs=graph or (),
        timeout=timeout,
    )


class Loader:
    """Loads hubs with a command's options, and tells of all in them that gave no statement."""

    def __init__(self, **options: Any) -> None:
        self._open: Callable[[str], Hub] = partial(_open_hub, **options)

    def __call__(self, source: str) -> "Hub":
        hub = self._open(source)
        _note_left_out(hub, [one.message for one in hub.problems])
        return hub

    def several(self, sources: Sequence[str]) -> list["Hub"]:
        """They share the vocabulary, so a rule is unused only if none of them uses it."""
        from ontobn.api.merging import origin_name

        hubs = list(map(self._open, sources))
        for source, hub in zip(sources, hubs, strict=True):
            name = origin_name(source)
            _note_left_out(hub, [f"In {name}: {one.message}" for one in hub.problems if not one.rule])
        unused = [{one.rule for one in hub.problems if one.rule} for hub in hubs]
        for rule in sorted(set.intersection(*unused)):
            note(f"Note: The vocabulary's '{rule}' is used in none of these hubs.")
        return hubs


def _note_left_out(hub: "Hub", problems: Sequence[str]) -> None:
    note_skipped(hub.skipped_imports)
    note_doubts(hub)
    for problem in problems[:_PROBLEMS_SHOWN]:
        note(f"Note: {problem}")
    if len(problems) > _PROBLEMS_SHOWN:
        note(f"Note: {len(problems) - _PROBLEMS_SHOWN:,} more such problems; 'ontobn check' lists them.")


def loads_hubs(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of loading, and pass it a `Loader` as its first argument."""
    _, *loading = inspect.signature(_open_hub).parameters.values()
    _, *own = inspect.signature(command).parameters.values()

    def with_loader(**arguments: Any) -> None:
        command(Loader(**{option.name: arguments.pop(option.name) for option in loading}), **arguments)

    with_loader.__name__, with_loader.__doc__ = command.__name__, command.__doc__
    with_loader.__signature__ = inspect.Signature([*own, *loading])  # type: ignore[attr-defined]
    with_loader.__annotations__ = {each.name: each.annotation for each in (*own, *loading)}
    return with_loader


def check_outputs(
    outputs: Iterable[Path] | None, suffixes: Collection[str], kind: str, *, force: bool
) -> None:
    """Before long work, so that a slip in a file's name does not waste it."""
    if outputs:
        from ontobn.translators.outputs import replacing

        replacing.check_outputs(outputs, suffixes, kind, force=force)


def check_review(review: Path | None, outputs: Iterable[Path] | None, *, force: bool) -> None:
    """As `check_outputs`, for the sheet of `--review`."""
    if review:
        from ontobn.translators.outputs import kinds

        if as_path(review).resolve() in [as_path(one).resolve() for one in outputs or ()]:
            raise ontobn.OntobnError("--review and -o name the same file. Give each its own.")
        check_outputs([review], ontobn.Review.SUFFIXES, kinds.REVIEW, force=force)


def write(result: Any, outputs: list[Path] | None, *, force: bool) -> None:
    if outputs:
        from ontobn.translators.networks.losses import collected_losses

        with collected_losses() as losses:
            written = ontobn.save(result, *outputs, force=force)
        for loss in losses:
            note(f"Note: {loss}")
        note_written(*written)
