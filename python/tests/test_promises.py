"""Every name and argument of a released API is still there. Run as a script, this prints today's, for a new release."""

import inspect
from pathlib import Path

import semsweep


def arguments(name, function):
    yield name
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        by = "keyword" if argument.kind is argument.KEYWORD_ONLY else f"place {place}"
        default = "" if argument.default is argument.empty else f" = {argument.default!r}"
        yield f"{name}: {argument.name}{default}, by {by}"


def interface(owner=semsweep, prefix="semsweep"):
    names = getattr(owner, "__all__", None) or [name for name in vars(owner) if not name.startswith("_")]
    for name in names:
        member = vars(owner).get(name)
        if inspect.isfunction(member):
            yield from arguments(f"{prefix}.{name}", member)
        else:
            yield f"{prefix}.{name}"
        if inspect.isclass(member) or inspect.ismodule(member):
            yield from interface(member, f"{prefix}.{name}")


def test_nothing_of_a_release_is_gone():
    releases = list(Path(__file__).parent.glob("releases/*.txt"))
    assert releases
    for release in releases:
        assert set(release.read_text().splitlines()) - set(interface()) == set()


if __name__ == "__main__":
    print(*sorted(interface()), sep="\n")
