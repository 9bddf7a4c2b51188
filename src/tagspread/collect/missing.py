"""Why an account could not be collected."""

OPTED_OUT = "opted out of public view"
DEACTIVATED = "deactivated"
TAKEN_DOWN = "taken down"
DELETED = "deleted"
NOT_SHOWN = "not shown by the AppView"
NO_SERVER = "no server is named in its DID document"
NOT_PUBLIC = "its server is not at a public HTTPS address"
TOO_LARGE = "the reply is past the limit on size"
OLDER_COPY = "its server has an older copy than before"
REFUSED = "the server refused"
NO_ANSWER = "the server did not answer"
DAMAGED = "the reply was cut off or corrupt"
RATE_LIMITED = "the server's rate limit was used up"
NO_ROOM = "no room under max_accounts"

# Asking again may well mend these.
PASSING = (NO_ANSWER, DAMAGED, RATE_LIMITED, OLDER_COPY)


class MissingError(Exception):
    """A request has failed for good, for one of the reasons above.

    `status` is the reply's HTTP status, and `name` the protocol's name for the error.
    """

    def __init__(self, reason: str, detail: str = "", status: int = 0, name: str = "") -> None:
        super().__init__(f"{reason} ({detail})" if detail else reason)
        self.reason, self.detail, self.status, self.name = reason, detail, status, name
