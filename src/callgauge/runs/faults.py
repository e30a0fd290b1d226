"""What goes wrong with one item, as a value that a worker can send back."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from callgauge.errors import CallgaugeError, InputError, MissingExtraError, UsageError
from callgauge.messages import msg
from callgauge.runs.run import Failure

Item = TypeVar("Item")
Result = TypeVar("Result")

# Given an item's result, its `Fault`, or an error that ends the run; from another thread.
Deliver = Callable[[Any], None]


class Fault(NamedTuple):
    """Why an item has no result, and the file at fault if the error named one."""

    cause: str
    source: str | None = None

    @classmethod
    def of(cls, error: InputError) -> "Fault":
        """The error, with its line number moved into the cause."""
        cause = (
            error.cause
            if error.line is None
            else msg("line {line}: {cause}", line=error.line, cause=error.cause)
        )
        return cls(cause, error.source)

    def failure(self, name: str = "") -> Failure:
        """As a run lists it: under the file at fault, or else under the item's `name`."""
        return Failure(self.source or name, self.cause)


def attempt(task: Callable[[Item], Result], item: Item) -> Result | Fault:
    """Run the task; what goes wrong with one item must not stop the others."""
    try:
        return task(item)
    except (UsageError, MissingExtraError):
        raise
    except InputError as error:
        return Fault.of(error)
    except CallgaugeError as error:
        return Fault(str(error))
    except Exception as error:
        return Fault(msg("unexpected {kind}: {error}", kind=type(error).__name__, error=error))
