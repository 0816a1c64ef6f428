"""Reading a page's forms as a browser would send them."""

from html.parser import HTMLParser
from urllib.parse import urlsplit


class _Forms(HTMLParser):
    def __init__(self, text, path):
        super().__init__()
        self.path, self.found, self.fields, self.name = path, [], {}, None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, value = given.get("name"), given.get("value")
        if tag == "form":
            self.fields = {}
            if given.get("method") == "post":
                self.found.append((urlsplit(given.get("action") or self.path).path, self.fields))
        elif tag in ("select", "textarea"):
            self.name = name
        elif tag == "option" and self.name:
            if "selected" in given or self.name not in self.fields:
                self.fields[self.name] = value
        elif tag == "input" and name and "disabled" not in given:
            if given.get("type") not in ("checkbox", "radio"):
                self.fields[name] = value or ""
            elif "checked" in given:
                self.fields.setdefault(name, []).append(value or "on")

    def handle_data(self, data):
        if self.name and self.lasttag == "textarea":
            self.fields[self.name] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.name = None


def forms_on(page):
    """Return the address and the fields of each POST form, from Django's client or httpx."""
    path = page.wsgi_request.path if hasattr(page, "wsgi_request") else page.url.path
    return _Forms(page.text, path).found


def form_on(page, address):
    return next(fields for path, fields in forms_on(page) if path == address)
