"""Forms that have been answered."""

from django.db import models


class Submission(models.Model):
    """The answer to one sending of a form, kept for when the browser sends it again."""

    key = models.TextField(primary_key=True, help_text="A hash of the request.")
    browser = models.TextField(db_index=True, help_text="A hash of its CSRF cookie.")
    at = models.DateTimeField(db_index=True)
    is_page = models.BooleanField(help_text="Whether the answer is a page that can be reloaded.")
    answer = models.BinaryField(help_text="Encrypted with a key that only the request gives.")
