"""`Authorization: Token ...`, against hashed tokens."""

from django.contrib.auth.models import User
from django.utils import timezone
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from eventsite.models import Token, digest


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        tokens = Token.objects.live().select_related("user").filter(user__is_active=True)
        if not (token := tokens.filter(digest=digest(key)).first()):
            raise AuthenticationFailed("Invalid token.")
        token.note_use(timezone.now())
        return token.user, token
