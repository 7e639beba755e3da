"""The service's settings. Each is read from QELENS_ and its name in capitals."""

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Limits(BaseSettings):
    """Work is a segment's characters, times the passes that the method makes over it."""

    model_config = SettingsConfigDict(env_prefix="QELENS_")

    max_body_bytes: PositiveInt = 2_000_000
    max_body_seconds: PositiveFloat = 30
    max_segments: PositiveInt = 1000
    max_request_work: PositiveInt = 250_000
    max_upload_work: PositiveInt = 500_000
    max_queued_work: PositiveInt = 750_000
    max_requests: PositiveInt = 128
    max_uploads: PositiveInt = 2
    batch_work: PositiveInt = 40_000


class Settings(Limits):
    model: str | None = None
    # An empty Secret must stop the service, not open it.
    api_key: SecretStr | None = Field(default=None, min_length=1)
