"""`gatedrbm ui`: MLflow's pages, served on loopback."""

import socket
import sys
import time
import webbrowser
from argparse import Namespace

from gatedrbm.cli import display
from gatedrbm.pipeline import layout
from gatedrbm.tracking import follower
from gatedrbm.tracking.store import Store


def run(options: Namespace) -> int:
    store, port = Store(options.out), options.port
    if store.uri.startswith("http"):
        display.say(f"MLFLOW_TRACKING_URI names a server, which has its own pages: {store.uri}")
        return 0
    folders = [state.parent for state in options.out.glob(f"*/{layout.STATE}")]
    if not folders and not store.database.exists():
        raise ValueError(f"There are no results in {options.out}. Run `gatedrbm reproduce` first.")
    if not 0 < port < 65536 or _is_listening(port):
        raise ValueError(f"Port {port} is in use or out of range. Choose another with --port.")
    display.say("Starting MLflow.")
    for folder in folders:
        if not follower.is_following(folder):
            follower.catch_up(folder)
    _, experiment = store.open()
    with store.serve(port) as server:
        try:
            while not _is_listening(port):
                if server.poll() is not None:
                    raise ValueError(f"MLflow did not start. See {options.out / 'mlflow-ui.log'}.")
                time.sleep(0.2)
            address = f"http://127.0.0.1:{port}/#/experiments/{experiment}/runs?workflowType=machine_learning"
            display.say(f"MLflow is at {address}\nCtrl-C stops it.")
            if sys.stdout.isatty():
                webbrowser.open(address)
            return server.wait()
        except KeyboardInterrupt:
            return 0
        finally:
            store.stop(server)


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
