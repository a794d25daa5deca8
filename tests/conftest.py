import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = [
    "tests.browser_fixtures",
    "tests.garden_fixtures",
    "tests.sandbox_fixtures",
    "tests.tiny_models",
    "tests.user_fixtures",
]

settings.register_profile(
    "birdbell", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("birdbell")


@pytest.fixture(autouse=True, scope="session")
def _no_real_accounts(tmp_path_factory):
    """Whatever a test forgets to point at a stand-in meets dummy credentials and a closed loopback port."""
    home = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(("AWS_", "BIRDBELL_"))]:
        if name != "BIRDBELL_SHARED":
            del os.environ[name]
    os.environ.update(
        AWS_ACCESS_KEY_ID="testing",
        AWS_SECRET_ACCESS_KEY="testing",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_ENDPOINT_URL="http://127.0.0.1:9",
        AWS_EC2_METADATA_DISABLED="true",
        AWS_CONFIG_FILE=str(home / "aws-config"),
        AWS_SHARED_CREDENTIALS_FILE=str(home / "aws-credentials"),
        BIRDBELL_TELEGRAM_API="http://127.0.0.1:9",
        BIRDBELL_HOME=str(home / "birdbell"),
        SAM_CLI_TELEMETRY="0",
    )
