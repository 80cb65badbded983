from django.db.models import QuerySet
from rest_framework import generics, serializers

from accounts.access import signed_in
from accounts.models import Token
from accounts.tokens import create_token


class TokenSerializer(serializers.ModelSerializer):
    secret = serializers.CharField(read_only=True, default=None, allow_null=True, help_text="Only when new.")

    class Meta:
        model = Token
        fields = ["id", "name", "created", "secret"]
        read_only_fields = ["created"]


class OwnTokens(generics.GenericAPIView):
    serializer_class = TokenSerializer
    queryset = Token.objects.none()

    def get_queryset(self) -> QuerySet[Token]:
        return signed_in(self.request.user).tokens.order_by("pk")


class Tokens(OwnTokens, generics.ListCreateAPIView):
    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        token, secret = create_token(signed_in(self.request.user), serializer.validated_data["name"])
        serializer.instance = {**vars(token), "secret": secret}


class OneToken(OwnTokens, generics.DestroyAPIView):
    lookup_url_kwarg = "token_id"
