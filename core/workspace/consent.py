"""Participant data leaves this machine only for a host that the workspace's user has confirmed.

The confirmation is kept in the workspace and not in a recipe, so that a recipe from someone else cannot give it.
"""

from filelock import FileLock

from ..support.errors import UserError
from ..support.options import Options
from ..support.saving import save
from . import Workspace

_HOSTS = "allowed-hosts.txt"


class UnconfirmedHostError(UserError):
    def __init__(self, host: str) -> None:
        super().__init__(
            f"This would send transcripts to {host}, which is not this machine; if your data agreement allows that, "
            "confirm that host first.",
            typed=f"ablatory allow-host {host}",
        )
        self.host = host


def confirmed_hosts(workspace: Workspace) -> set[str]:
    file = workspace.folder / _HOSTS
    return set(file.read_text(encoding="utf-8").split()) if file.exists() else set()


def confirm_host(workspace: Workspace, host: str, *, allowed: bool = True) -> None:
    with FileLock(workspace.subfolder("locks") / "hosts.lock"):
        hosts = confirmed_hosts(workspace) - {host.lower()} | ({host.lower()} if allowed else set())
        save(workspace.folder / _HOSTS, "".join(f"{name}\n" for name in sorted(hosts)))


def require_consent(workspace: Workspace, options: Options) -> None:
    for stage in options.stages():
        if (host := stage.remote_host()) and host.lower() not in confirmed_hosts(workspace):
            raise UnconfirmedHostError(host)
