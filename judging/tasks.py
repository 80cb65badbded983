from huey.contrib.djhuey import HUEY

from judging.ledger.background import crew

HUEY.on_startup("judging")(crew.start)
