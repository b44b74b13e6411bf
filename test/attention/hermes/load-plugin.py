"""Loads the installed plugin as Hermes does, with a stand-in context, and runs a command line through it."""

import argparse
import importlib.util
import os
import sys

parser = argparse.ArgumentParser(prog="hermes")
commands = parser.add_subparsers()
skills = []


class Context:
    def register_cli_command(self, name, help, setup_fn, handler_fn):
        command = commands.add_parser(name, help=help)
        setup_fn(command)
        command.set_defaults(func=handler_fn)

    def register_skill(self, name, path):
        assert f"name: {name}\n" in path.read_text(encoding="utf-8")
        skills.append(name)


spec = importlib.util.spec_from_file_location("keryx", os.path.join(sys.argv[1], "__init__.py"))
plugin = importlib.util.module_from_spec(spec)
spec.loader.exec_module(plugin)
plugin.register(Context())
assert sorted(skills) == ["keryx-collector", "keryx-collector-creator", "keryx-worker"]
args = parser.parse_args(sys.argv[2:])
args.func(args)
