import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_core_modules_leave_django_unloaded():
    modules = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for app in ("detection", "summaries")
        for path in (ROOT / app / "core").rglob("[a-z]*.py")
    ]
    program = f"import sys, {', '.join(modules)}; print('django' in sys.modules)"
    assert len(modules) > 20
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT) == b"False\n"


def test_the_help_lists_every_command():
    from eventsite.cli import USAGE

    commands = [path.stem for path in (ROOT / "eventsite/management/commands").glob("[a-z]*.py")]
    assert commands
    assert [name for name in commands if f"\n  {name} " not in USAGE] == []
