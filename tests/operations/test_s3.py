import json
import shutil
import subprocess

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.operations.steps import Annotator, leaderboard, open_study
from tests.support.site import Site, free_port, wait_until

pytestmark = pytest.mark.slow
KEYS = {"AWS_ACCESS_KEY_ID": "tests", "AWS_SECRET_ACCESS_KEY": "only-for-tests"}


@pytest.fixture
def s3(tmp_path):
    """A SeaweedFS server with the bucket `clips`."""
    if not shutil.which("weed"):
        pytest.skip("SeaweedFS (`weed`) is not on PATH")
    (folder := tmp_path / "s3").mkdir()
    credentials = dict(zip(("accessKey", "secretKey"), KEYS.values(), strict=True))
    identity = {"name": "tests", "credentials": [credentials], "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "users.json").write_text(json.dumps({"identities": [identity]}))
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
    command = [
        "weed",
        "server",
        "-s3",
        "-ip=127.0.0.1",
        "-dir=.",
        "-s3.config=users.json",
        "-s3.port.iceberg=0",
    ]
    command += ["-master.telemetry=false", "-master.volumeSizeLimitMB=16", "-volume.max=32"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    client = boto3.client(
        "s3",
        endpoint_url=f"http://127.0.0.1:{ports['s3.port']}",
        config=Config(retries={"total_max_attempts": 1}),
        **{name.lower(): value for name, value in KEYS.items()},
    )

    def make_bucket():
        try:
            return client.create_bucket(Bucket="clips")
        except (BotoCoreError, ClientError):
            return None

    with subprocess.Popen(command, cwd=folder) as server:
        try:
            wait_until(make_bucket)
            yield client
        finally:
            server.kill()


def test_machines_that_share_no_folder_share_clips_through_s3(s3, postgres_url, clips_folder, tmp_path):
    shared = {
        "VIDJURY_DATABASE_URL": postgres_url,
        "VIDJURY_SECRET_KEY": "the same on every machine",
        "VIDJURY_S3_BUCKET": "clips",
        "VIDJURY_S3_ENDPOINT": s3.meta.endpoint_url,
        **KEYS,
    }
    importer, web, worker, keeper = (Site(tmp_path / name, **shared) for name in "abcd")
    token = open_study(importer, clips_folder)["token"]
    assert s3.list_objects_v2(Bucket="clips")["KeyCount"] >= 24

    with web, Annotator(web, token) as annotator:
        web.serve()
        assert annotator.vote() == 18
    worker.run("judge", "add", "pixels", "--model", "baseline:pixels")
    worker.run("judge", "run", "lab", "--judge", "pixels")
    assert len(worker.json("leaderboard", "lab", "--judge", "pixels")["models"]) == 4

    assert keeper.json("backup", tmp_path / "lab.zip")["files"] >= 24
    plain = Site(tmp_path / "plain")
    plain.run("restore", tmp_path / "lab.zip")
    assert leaderboard(plain) == leaderboard(web)
