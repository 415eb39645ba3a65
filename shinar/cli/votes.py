"""Commands for what the game's players have decided."""

from contextlib import closing
from typing import TYPE_CHECKING

import click

from shinar.cli.options import echo_json, echo_table, format_option, kb_option
from shinar.release.errors import InputError

if TYPE_CHECKING:
    from shinar.server.game.review import Proposal, Review


def _open(folder: str | None) -> "Review":
    from shinar.release.home import Home
    from shinar.release.settings import kb_folder
    from shinar.server.game.review import Review

    context = click.get_current_context()
    # --kb may come before the subcommand or after it.
    folder = folder or (context.parent.params.get("kb") if context.parent else None)
    return context.with_resource(closing(Review(Home(kb_folder(folder)))))


def _row(proposal: "Proposal") -> list[str]:
    item, tally = proposal.item, proposal.tally
    subject = f"{item['label']} ({item['lang']})" if item["lang"] else item["label"]
    concept = f"{item['concept_label']}, {item['concept']}: {item['gloss']}"
    return [str(proposal.number), proposal.table, f"{tally.agree}:{tally.disagree}", subject, concept]


def _report(accepted: int) -> None:
    click.echo(f"Accepted {accepted:,}." + (" Run `shinar build` to apply corrections.toml." if accepted else ""))


@click.group(invoke_without_command=True)
@kb_option
@format_option
def votes(kb: str | None, output: str) -> None:
    """List the corrections that the game's players propose."""
    if click.get_current_context().invoked_subcommand:
        return
    found = _open(kb)
    summary, proposals = found.summary(), found.proposals()
    if output == "json":
        echo_json({**summary, "proposals": [each.to_dict() for each in proposals]})
        return
    click.echo(
        "{players:,} players, {reliable:,} of them reliable, gave {votes:,} votes. "
        "Items: {decided:,} decided, {open:,} open, {contested:,} contested.".format(**summary)
    )
    if proposals:
        echo_table([["number", "correction", "votes", "fact", "concept"], *map(_row, proposals)])
    click.echo("Next: `shinar votes review`, `accept` or `reject`." if proposals else "No proposal is waiting.")


@votes.command()
@click.argument("numbers", nargs=-1, type=int)
@click.option("--all", "everything", is_flag=True, help="Every proposal that is waiting.")
@kb_option
def accept(numbers: tuple[int, ...], everything: bool, kb: str | None) -> None:
    """Add proposals to corrections.toml, for the next build."""
    if bool(numbers) == everything:
        raise InputError("Give the proposals' numbers, or --all.")
    found = _open(kb)
    chosen = found.proposals() if everything else found.choose(numbers)
    found.settle(chosen, accept=True)
    _report(len(chosen))


@votes.command()
@click.argument("numbers", nargs=-1, type=int, required=True)
@kb_option
def reject(numbers: tuple[int, ...], kb: str | None) -> None:
    """Turn proposals down for good."""
    found = _open(kb)
    found.settle(chosen := found.choose(numbers), accept=False)
    click.echo(f"Rejected {len(chosen):,}.")


@votes.command()
@kb_option
def review(kb: str | None) -> None:
    """Go through the proposals one by one. Each choice is saved at once."""
    found, accepted = _open(kb), 0
    for proposal in found.proposals():
        _, table, count, subject, concept = _row(proposal)
        click.echo(f"\n{concept}\n  {table}: {subject}, by {count}")
        choice = click.prompt("Accept, reject, skip or quit", "s", type=click.Choice(list("arsq"), False))
        if choice == "q":
            break
        if choice != "s":
            found.settle([proposal], accept=choice == "a")
            accepted += choice == "a"
    _report(accepted)


@votes.command()
@click.argument("nickname")
@click.option("--undo", is_flag=True, help="Count their votes again.")
@kb_option
def ban(nickname: str, undo: bool, kb: str | None) -> None:
    """Discount the players who have a nickname, and take them off the high scores."""
    count = _open(kb).ban(nickname, banned=not undo)
    click.echo(f"Players {'restored' if undo else 'banned'}: {count:,}.")


@votes.command()
@kb_option
def corpus(kb: str | None) -> None:
    """Print the sentences that players have tagged, as JSON Lines."""
    for sentence in _open(kb).corpus():
        echo_json(sentence, indent=0)
