"""Mail to a server that wants STARTTLS and a password, as a real provider's does."""

import ssl
from contextlib import ExitStack
from urllib.parse import quote

import pytest
from aiosmtpd.smtp import AuthResult

from eventsite.models import Subscription
from eventsite.settings import environment
from tests import mail_server
from tests.programs import self_signed

# A spelling of 127.0.0.1 that the settings take for another machine, and so insist on STARTTLS.
HOST, PASSWORD = "127.1", "p@ss:w/rd"


@pytest.fixture
def send_a_test(admin_client, admin_user, settings, monkeypatch, tmp_path):
    """Return what the page said, the mail that came, and each password that the server saw."""
    certificate, key = self_signed(tmp_path, HOST)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    own = Subscription.objects.create(user=admin_user, channel="email", address="a@example.org")
    seen = []

    def check(server, session, envelope, mechanism, given):
        seen.append(given.password.decode())
        return AuthResult(success=given == (b"duty", PASSWORD.encode()), handled=False)

    def send(password=PASSWORD, is_trusted=True, has_tls=True):
        secure = {"tls_context": tls, "require_starttls": True, "auth_required": True}
        options = secure if has_tls else {"auth_require_tls": False}
        inbox = stack.enter_context(mail_server.receiving(authenticator=check, **options))
        url = f"smtp://duty:{quote(password, safe='')}@{HOST}:{inbox.port}"
        monkeypatch.setenv("EVENTSITE_SMTP_URL", url)
        if is_trusted:
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        server = environment.mail_server()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.host, server.port
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = server.user, server.password
        settings.EMAIL_USE_TLS = server.starttls
        page = admin_client.post(f"/subscriptions/{own.id}/test/", follow=True)
        return page.text, [message["To"] for message in inbox.messages], set(seen)

    with ExitStack() as stack:
        yield send


def test_mail_goes_by_starttls_with_the_password(send_a_test):
    page, delivered, passwords = send_a_test()
    assert ("The test was sent" in page, delivered, passwords) == (
        True,
        ["a@example.org"],
        {PASSWORD},
    )


def test_a_wrong_password_is_reported_but_not_shown(send_a_test):
    page, delivered, _ = send_a_test(password="not this one")
    assert ("535" in page, "not this one" in page, delivered) == (True, False, [])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"is_trusted": False}, "CERTIFICATE_VERIFY_FAILED"), ({"has_tls": False}, "STARTTLS")],
)
def test_the_password_is_never_sent_without_trusted_encryption(send_a_test, fault, cause):
    page, delivered, passwords = send_a_test(**fault)
    assert (cause in page, delivered, passwords) == (True, [], set())
