"""Runs as `python3 -c`. The first line of input has the other modules and the tokenizer's facts."""

import sys

# A file in the working directory must not pass for a library.
sys.path = [folder for folder in sys.path if folder]


def start() -> None:
    import json
    import os
    import types

    os.closerange(3, os.sysconf("SC_OPEN_MAX"))
    setup = json.loads(sys.stdin.buffer.readline())
    try:
        for name, source in setup["modules"].items():
            sys.modules[name] = module = types.ModuleType(name)
            exec(compile(source, name, "exec"), vars(module))
    except ImportError:
        sys.stdin.buffer.readline()
        advice = "install python3-jinja2, or name another Python in OTRO_PYTHON"
        print(json.dumps({"error": f"chats need Jinja2, which {sys.executable} lacks; {advice}"}))
        return
    module.serve(setup["config"], setup["control_tokens"])


start()
