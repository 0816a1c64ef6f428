"""The list of trusted sources, and which mentions are theirs."""

import re
from collections.abc import Iterable

import polars as pl

from detection.core import fingerprints
from detection.core.errors import UserError, printable
from detection.models import TrustedSource
from detection.pipelines.posts import barring

MAX_CHARACTERS = 200
_HOST = r"^[\w-]+(?:\.[\w-]+)+$"


def outlet_of(url: pl.Expr) -> pl.Expr:
    """Return the host that stands for the outlet of an article at this address."""
    return url.str.to_lowercase().str.extract(r"^(?:https?://)?(?:[^/]*@)?(?:www\.)?([^/:?#]+)")


def trust(address: str, *, name: str = "", link: str = "", kind: str = "news") -> TrustedSource:
    """List a website or an @account, or change its entry."""
    address, name, link = _address(address), name.strip(), link.strip()
    if kind not in TrustedSource.Kind.values:
        raise UserError("a source is either news or official")
    if link and not re.match(r"(?i)https?://\S+$", link):
        raise UserError("a source's link must be an http(s) address")
    if any(len(each) > MAX_CHARACTERS or printable(each) != each for each in (address, name, link)):
        raise UserError(f"a source's details are single lines of up to {MAX_CHARACTERS} characters")
    link = link or ("" if address.startswith("@") else f"https://{address}/")
    entry = {"name": name or address, "link": link, "kind": kind, "import_id": None}
    return TrustedSource.objects.update_or_create(address=address, defaults=entry)[0]


def trust_outlets(hosts: Iterable[str], import_id: int | None) -> None:
    """List these outlets as news, unless they are listed."""
    TrustedSource.objects.bulk_create(
        [
            TrustedSource(address=host, name=host, link=f"https://{host}/", import_id=import_id)
            for host in sorted(hosts)
        ],
        ignore_conflicts=True,
    )


def distrust(address: str) -> None:
    if not TrustedSource.objects.filter(address__in=[address, _address(address)]).delete()[0]:
        raise UserError(printable(f"{address}: not a trusted source"))


def with_trust(mentions: pl.DataFrame) -> pl.DataFrame:
    """Add `trusted_id` by `source` and `outlet`. A website's entry covers its subdomains."""
    sites = dict(TrustedSource.objects.values_list("address", "id"))
    by_outlet = {}
    for outlet in mentions["outlet"].drop_nulls().unique():
        parts = outlet.split(".")
        domains = (".".join(parts[start:]) for start in range(len(parts)))
        by_outlet[outlet] = next((sites[each] for each in domains if each in sites), None)
    return mentions.with_columns(
        trusted_id=pl.coalesce(
            pl.col(column).replace_strict(ids, default=None, return_dtype=pl.Int64)
            for column, ids in (("source", by_author()), ("outlet", by_outlet))
        )
    )


def by_author() -> dict[int, int]:
    """Map each hash that a trusted account may be stored under to its entry's id."""
    listed = TrustedSource.objects.filter(address__startswith="@").values_list("address", "id")
    ids = dict(listed)
    spelt = fingerprints.spellings(pl.Series(list(ids), dtype=pl.String), barring.hashing_key())
    return {author: ids[name] for name, author in spelt.select("name", "author").rows()}


def _address(typed: str) -> str:
    typed = typed.strip()
    if typed.startswith("@") and typed[1:]:
        return typed
    host = pl.select(outlet_of(pl.lit(typed))).item()
    if not (host and re.match(_HOST, host)):
        raise UserError(printable(f'"{typed[:60]}" is neither a website nor an @account'))
    return str(host)
