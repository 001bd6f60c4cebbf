from broquel.cli.source import Commands


def add_commands(commands: Commands) -> None:
    pass
