from typing import Annotated

import typer

from accounts.errors import UserError
from vidjury.cli.output import Format, FormatOption, note, print_result
from vidjury.startup import start

commands = typer.Typer()
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]


@commands.command()
def demo(
    port: Port = 8000,
    browser: Annotated[bool, typer.Option(help="Open the demo in your browser.")] = True,
) -> None:
    """Start the web app with a simulated project to look around in."""
    start()
    import threading
    import webbrowser

    from accounts.invitations import invite_to_sign_in, server_owner
    from accounts.links import absolute_link
    from accounts.models import User
    from annotation.people import link_of
    from vidjury import serving
    from vidjury.demo.building import build_demo

    # Built first, so that the port does not open before it can answer.
    seat = build_demo(note)
    listener = serving.listen("127.0.0.1", port)
    link = absolute_link(invite_to_sign_in(server_owner() or User.objects.create_superuser("owner")))
    print(f"Look around, signed in as the owner: {link}", flush=True)
    print(f"Vote on blind pairs:                 {link_of(seat)}", flush=True)
    note("The demo's clips and finished study are simulated. Stop with Ctrl+C.")
    if browser:
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    serving.serve(listener)


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Port = 8000,
    worker: Annotated[bool, typer.Option(help="Do background work in this process too.")] = True,
) -> None:
    """Start the web app."""
    start()
    from django.conf import settings
    from django.urls import reverse

    from accounts.invitations import invite_server_owner, invite_to_sign_in, server_owner
    from accounts.links import absolute_link
    from vidjury import serving

    listener = serving.listen(host, port)
    note(f"Data is in {settings.HOME}. Stop with Ctrl+C.")
    if not (owner := server_owner()):
        print(f"Create the owner at this one-time link: {absolute_link(invite_server_owner())}", flush=True)
    elif not owner.has_usable_password():
        print(f"Sign in and set a password: {absolute_link(invite_to_sign_in(owner))}", flush=True)
    else:
        print(f"VidJury is at {absolute_link(reverse('accounts:projects'))}", flush=True)
    serving.serve(listener, with_worker=worker)


@commands.command()
def worker() -> None:
    """Do background work for a server that shares this database."""
    start()
    from vidjury.worker import run_worker

    note("The worker is running. Stop with Ctrl+C.")
    run_worker()


@commands.command()
def sign_in(username: str, format: FormatOption = Format.TEXT) -> None:
    """Print a link that signs a user in for the next hour, to set a new password."""
    start()
    from accounts.invitations import invite_to_sign_in
    from accounts.links import absolute_link
    from accounts.models import User

    if not (user := User.objects.filter(username=username).first()):
        raise UserError(f"There is no user called {username!r}.")
    link = absolute_link(invite_to_sign_in(user))
    print_result(format, {"link": link}, link)
