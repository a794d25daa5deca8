"""The list of commands, grouped by what the user has in hand."""

import click

from birdbell.cli.terminal import Commands

# What the README runs with make, and so people try here.
_MAKE_TARGETS = ("deploy", "demo")


class Menu(Commands):
    _sections: dict[str, tuple[click.Command, ...]]

    def offer(self, sections: dict[str, tuple[click.Command, ...]]) -> None:
        self._sections = sections
        for commands in sections.values():
            for command in commands:
                self.add_command(command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for title, commands in self._sections.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(str(each.name).ljust(width), each.get_short_help_str(limit=200)) for each in commands]
                )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in _MAKE_TARGETS and not ctx.resilient_parsing:
            ctx.fail(f"That is not part of this command. In a clone of Birdbell, run: make {args[0]}")
        return super().resolve_command(ctx, args)
