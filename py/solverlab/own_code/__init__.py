"""Running a reader's code. Only the sandbox's interpreter starts from `own_code.bridge`."""
