"""The command's exit statuses."""

DONE, BAD_INPUT, WRONG_CALL, INTERRUPTED = 0, 1, 2, 130
