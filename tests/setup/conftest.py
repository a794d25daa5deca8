import pytest

from birdbell.live import cameras
from birdbell.live.records import Camera, CameraSettings
from birdbell.storage.store import UnreadableRecordError


@pytest.fixture
def old_stack(monkeypatch):
    """Its presign function is from before visits had settings."""

    def camera_with_token(transaction, token):
        camera = transaction.get(Camera, token.partition(".")[0])
        if camera and camera.config.visits != CameraSettings().visits:
            raise UnreadableRecordError("unknown field `visits`")
        return cameras.camera_with_token(transaction, token)

    monkeypatch.setattr("birdbell.live.uploads.camera_with_token", camera_with_token)
