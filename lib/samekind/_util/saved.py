"""The base class of the records in a study file."""

import msgspec


class Saved(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A record of the study file. Its fields are its schema, and are checked when it is read."""
