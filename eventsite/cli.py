"""The `eventsite` command."""

import gc
import io
import os
import signal
import sys

from detection.core.errors import UserError, printable

USAGE = """\
eventsite finds local events in social-media posts and explains them.

Usage: eventsite COMMAND [options]. Each command has --help.

Start here
  demo             Serve a simulated study, with a link that signs you in
  analyse          Import posts, find their events and print the strongest
  serve            Run the web site, the worker and the scheduler

Step by step
  import_posts     Store posts from tables, exports and archives
  collect          Collect live posts from Bluesky, Mastodon and X
  collectors       List, add, change or remove live collectors
  region           Show or set the region that is followed
  import_places    Store your own gazetteer of streets and landmarks
  import_keywords  Store keyword groups, and match the stored posts against them
  import_news      Store articles from CSV, RSS or Atom
  import_counts    Store an agency's own series of counts
  imports          List the imports
  undo_import      Take an import back
  feeds            List or change the feeds that are polled
  trusted          List or change the trusted sources
  build_areas      Make areas from where the posts are dense
  import_areas     Take areas from a boundary file
  detect           Bring counts, alarms, topics and summaries up to date
  train_filter     Retrain a filter from examples or corrections, or roll it back

Results
  briefing         A day's or a week's stories, as one HTML file
  export_events    Events as JSON, GeoJSON, CSV or XLSX
  export_posts     Posts as CSV
  export_keywords  Keyword groups as CSV, to edit and import again
  evaluate_alarms  Precision, recall and F1 for each threshold
  evaluate_topics  Precision@K and NDCG of the hourly ranking of topics
  evaluate_links   F0.5 of the links to news, on your team's marks

Without a database
  score_counts     Score a file of counts with EARS or the calibrated detector
  classify         Apply the illness or the event filter to a file of texts
  cluster          Sort a file of texts into topics
  geotag           Find the place that each text in a file names

Administration
  status           What is running, and how fresh each stage is
  check_sources    Try each collector, feed and the mail server, storing nothing
  stop             Stop the web site and the embedded servers
  create_token     Print a new API token for a user
  revoke_token     End a user's API tokens
  erase            Erase a post or an author everywhere, for good
  purge            Remove posts older than the retention period
  backup           Write everything stored to one file
  restore          Fill an empty installation from a backup
  createsuperuser  Add an admin
  changepassword   Set a user's password
"""

# Django's own commands that use the database. Ours prepare it themselves.
_NEED_SERVER = ("dbshell", "makemigrations", "migrate", "showmigrations", "sqlmigrate")
_NEED_TABLES = ("changepassword", "clearsessions", "createsuperuser", "dumpdata", "shell")


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command in ("help", "--help", "-h") and len(sys.argv) <= 2:
        print(USAGE, end="")
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "eventsite.settings"
    if command == "demo":
        os.environ["EVENTSITE_DEMO"] = "1"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # These unwind the stack as Ctrl-C does, so that every draft is removed. `nohup` is respected.
    for ending in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        _run(command)
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:  # As in `eventsite export_posts | head`.
        os._exit(128 + signal.SIGPIPE)
    except (UserError, OSError) as error:
        sys.exit(printable(f"eventsite: {error}"))


def _run(command: str) -> None:
    import django
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    # Readers make a list for every row; at the default threshold, collecting takes half their time.
    gc.set_threshold(200_000)
    # An import's writer needs the interpreter often and briefly, and must not queue for it.
    sys.setswitchinterval(0.0005)
    django.setup()
    try:
        if command in _NEED_SERVER + _NEED_TABLES:
            from eventsite.storage import database

            (database.prepare if command in _NEED_TABLES else database.start)()
        execute_from_command_line(["eventsite", *sys.argv[1:]])
    except OperationalError as error:
        from eventsite.storage import database

        raise UserError(database.explain(error)) from error
