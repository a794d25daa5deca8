"""Photos, backgrounds and models on S3."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from botocore.exceptions import ClientError

from birdbell.photos.files import check_size
from birdbell.storage.interface import ConflictError, Stamp, StoredBackground, StoredPhoto

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_s3.type_defs import GetObjectOutputTypeDef, HeadObjectOutputTypeDef

URL_LIFETIME_S = 300
MOST_DELETES = 1000  # in one request
_LOST_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"}


class S3Objects:
    def __init__(self, client: "S3Client", bucket: str) -> None:
        self.client, self.bucket = client, bucket
        client.meta.events.register("before-sign.s3.PutObject", _metadata_into_query, "birdbell-metadata")

    def upload_url(self, key: str, size: int, stamp: Stamp) -> str:
        """Good for exactly `size` bytes, once. The stamp becomes the photo's metadata."""
        metadata = {"at": f"{stamp.at:.3f}", "age": f"{stamp.age_s:.0f}", "reduced": str(int(stamp.reduced))}
        request = {
            "Bucket": self.bucket,
            "Key": key,
            "ContentLength": size,
            "IfNoneMatch": "*",
            "Metadata": metadata,
        }
        return self.client.generate_presigned_url("put_object", request, ExpiresIn=URL_LIFETIME_S)

    def read_photo(self, key: str) -> StoredPhoto | None:
        if not (reply := self._get(key)):
            return None
        with reply["Body"] as _:
            check_size(reply["ContentLength"])
            data = reply["Body"].read()
        metadata = reply["Metadata"]  # none on a photo that was put in the bucket by hand
        at = float(metadata.get("at", reply["LastModified"].timestamp()))
        return StoredPhoto(data, Stamp(at, float(metadata.get("age", 0)), metadata.get("reduced") == "1"))

    def has_photo(self, key: str) -> bool:
        return self.head(key) is not None

    def head(self, key: str) -> "HeadObjectOutputTypeDef | None":
        """The ETag of an object that was stored by one PUT, under S3's own encryption, is its MD5."""
        try:
            return self.client.head_object(Bucket=self.bucket, Key=key)
        except ClientError as error:
            if error.response["Error"].get("Code") == "404":
                return None
            raise

    def release_photos(self, keys: Sequence[str]) -> None:
        for start in range(0, len(keys), MOST_DELETES):
            doomed: Any = [{"Key": key} for key in keys[start : start + MOST_DELETES]]
            reply = self.client.delete_objects(Bucket=self.bucket, Delete={"Objects": doomed, "Quiet": True})
            if errors := reply.get("Errors"):
                raise OSError(f"S3 kept {len(errors)} expired photos: {errors[0].get('Code')}")

    @contextmanager
    def model_file(self, key: str) -> Iterator[Path]:
        if not (reply := self._get(key)):
            raise FileNotFoundError(f"{key} is not in the bucket")
        with tempfile.TemporaryDirectory() as scratch:
            with reply["Body"] as _, (path := Path(scratch, "model.onnx")).open("wb") as file:
                shutil.copyfileobj(reply["Body"], file, 2**20)
            yield path

    def read_background(self, camera: str) -> StoredBackground | None:
        reply = self._get(background_key(camera))
        return StoredBackground(reply["Body"].read(), reply["ETag"]) if reply else None

    def write_background(self, camera: str, data: bytes, expected: str | None) -> None:
        condition: Any = {"IfMatch": expected} if expected else {"IfNoneMatch": "*"}
        try:
            self.client.put_object(Bucket=self.bucket, Key=background_key(camera), Body=data, **condition)
        except ClientError as error:
            if error.response["Error"].get("Code") in _LOST_RACE:
                raise ConflictError from error
            raise

    def _get(self, key: str) -> "GetObjectOutputTypeDef | None":
        try:
            return self.client.get_object(Bucket=self.bucket, Key=key)
        except self.client.exceptions.NoSuchKey:
            return None


def background_key(camera: str) -> str:
    return f"state/{camera}"


def _metadata_into_query(request: Any, **_: object) -> None:
    """S3 takes x-amz-meta-* from a signed query too, so the uploader need not repeat them as headers."""
    names = [name for name in request.headers if name.startswith("x-amz-meta-")]
    if names and request.context.get("is_presign_request"):
        request.url += "?" + urlencode({name: request.headers[name] for name in names})
        for name in names:
            del request.headers[name]
