"""The time and memory of every command, beside a floor. docs/timings.md has the method and the results."""
